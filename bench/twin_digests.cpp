// Single digests, on one thread.
#include "merklize/provers.hpp"
#include "support/message.hpp"
#include "twins.hpp"

namespace merklize::bench {
namespace {

/// One call is too short for the clock, so a case is this many.
constexpr int digest_calls = 100;

void time_digest(const Run& run, const Scheme& scheme, std::string_view what, const Twins::Call& in_cpp,
                 const std::function<merklize_status(merklize_buffer digest)>& in_c) {
  Twins(run, concat(scheme.hash.info().name, "/", what, "/", digest_calls, "-calls"))
      .time(
          [&] {
            Bytes digest;
            for (int call = 0; call < digest_calls; ++call) digest = in_cpp();
            return digest;
          },
          [&] {
            Bytes digest(scheme.digest_bytes());
            for (int call = 0; call < digest_calls; ++call) require_ok(in_c(c::describe(digest)));
            return digest;
          });
}

void time_leaves_and_a_node(const Run& run, const Scheme& scheme) {
  const c::Description described(scheme, {});
  for (const u64 bytes : {32, 16384}) {
    const Bytes leaf(bytes, 7);
    time_digest(
        run, scheme, concat("leaf-digest/", bytes), [&] { return leaf_digest(scheme, leaf); },
        [&](auto digest) { return merklize_leaf_digest(&described.scheme, nullptr, leaf.data(), bytes, digest); });
  }
  const Bytes child(32, 7);
  time_digest(
      run, scheme, "node-digest", [&] { return node_digest(scheme, child, child); },
      [&](auto digest) {
        return merklize_node_digest(&described.scheme, nullptr, child.data(), child.data(), 32, digest);
      });
}

/// Times a function of a commitment to that many matrices of 2^20 rows.
void time_transcript(const Run& run, const Scheme& scheme, std::string_view what, std::size_t matrices,
                     Bytes (*in_cpp)(const Commitment&), decltype(&merklize_root_of_cap) in_c) {
  const Commitment commitment{scheme, Shape(matrices, {two_to(20), 256}), Bytes(u64{32} << scheme.cap_height, 7)};
  c::Description described(scheme, {});
  described.shape.assign(matrices, {two_to(20), 256});
  const merklize_commitment c_commitment = described.commitment(commitment.root);
  time_digest(
      run, scheme, what, [&] { return in_cpp(commitment); },
      [&](auto digest) { return in_c(&c_commitment, nullptr, digest); });
}

}  // namespace

void time_digest_twins(const Run& run) {
  const Scheme sp1 = Scheme::plonky3(Hash::poseidon2_sp1);
  time_leaves_and_a_node(run, Scheme::plain());
  time_leaves_and_a_node(run, sp1);
  for (const unsigned height : {1, 8}) {
    time_transcript(run, Scheme::plonky3(Hash::poseidon2_risc0, height), concat("root-of-cap/2^", height), 1,
                    root_of_cap, merklize_root_of_cap);
  }
  for (const unsigned matrices : {1U, max_matrices}) {
    time_transcript(run, sp1, concat("sp1-commitment/", matrices, "-matrices"), matrices, sp1_commitment,
                    merklize_sp1_commitment);
  }
}

}  // namespace merklize::bench
