// Single digests, on the calling thread.
#include "c/convert.hpp"
#include "merklize/provers.hpp"

using namespace merklize;
using namespace merklize::c;

merklize_status merklize_digest_bytes(const merklize_scheme* scheme, uint64_t* bytes) {
  return guarded([&] { given(bytes, "the place for the size") = to_scheme(scheme, nullptr).digest_bytes(); });
}

merklize_status merklize_leaf_digest(const merklize_scheme* scheme, const merklize_options* options, const void* leaf,
                                     uint64_t leaf_bytes, merklize_buffer digest) {
  return guarded([&] {
    copy_out(leaf_digest(to_scheme(scheme, options), to_host_bytes(leaf, leaf_bytes, "the leaf")), digest,
             "the digest");
  });
}

merklize_status merklize_node_digest(const merklize_scheme* scheme, const merklize_options* options,
                                     const uint8_t* left, const uint8_t* right, uint64_t child_bytes,
                                     merklize_buffer digest) {
  return guarded([&] {
    copy_out(node_digest(to_scheme(scheme, options), given(left, child_bytes, "the left child"),
                         given(right, child_bytes, "the right child")),
             digest, "the digest");
  });
}

merklize_status merklize_root_of_cap(const merklize_commitment* commitment, const merklize_options* options,
                                     merklize_buffer digest) {
  return guarded([&] { copy_out(root_of_cap(to_commitment(commitment, options)), digest, "the digest"); });
}

merklize_status merklize_sp1_commitment(const merklize_commitment* commitment, const merklize_options* options,
                                        merklize_buffer digest) {
  return guarded([&] { copy_out(sp1_commitment(to_commitment(commitment, options)), digest, "the digest"); });
}
