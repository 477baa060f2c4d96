#include <atomic>
#include <utility>

#include "core/frontier.hpp"
#include "merklize/error.hpp"
#include "merklize/stream.hpp"

namespace merklize {

Shard build_shard(const Scheme& scheme, Device& device, LeafRange range, const Input& input,
                  const StreamOptions& options) {
  check_splits(scheme);
  StreamOptions local{.leaf_bytes = options.leaf_bytes};
  for (const u64 position : options.positions) {
    if (position - range.first < range.count) local.positions.push_back(position - range.first);
  }
  Stream stream(scheme.unsealed(), device, std::move(local));
  std::atomic<u64> bytes = 0;
  stream.write(input.counted([&](u64 more) { bytes += more; }));
  Committed done = stream.finish();
  const u64 leaves = done.commitment.shape[0].rows;
  if (leaves != range.count) refuse("the shard is of ", range.count, " leaves, but its input has ", leaves);
  return {scheme, range, std::move(done.commitment.root), std::move(done.proof), bytes % options.leaf_bytes != 0};
}

}  // namespace merklize
