#include "merklize/gpu.hpp"
#include "open.hpp"

namespace merklize::gpu {

Tree::Tree(const Scheme& scheme, Sources sources, cuda::stream_ref stream, const PlanOptions& options)
    : plan_(scheme, shape_of(sources), options),
      sources_(sources.begin(), sources.end()),
      stream_(stream),
      nodes_(plan_.node_bytes(), stream) {
  const DeviceBuffer scratch(plan_.scratch_bytes(), stream);
  build_async(plan_, sources, nodes_, scratch, stream);
}

Commitment Tree::commitment(u64 tree) const { return plan_.commitment(download(cap(tree), stream_)); }

Proof Tree::open(std::span<const u64> positions, u64 tree) const {
  return prove(plan_, sources_, nodes_, positions, stream_, tree);
}

Opened Tree::open_async(const Queries& queries) const {
  return open_into_new_memory(plan_, sources_, nodes_, queries, stream_);
}

}  // namespace merklize::gpu
