#include <utility>

#include "merklize/stream.hpp"
#include "proof/shard.hpp"
#include "rules/leaves.hpp"
#include "support/message.hpp"

namespace merklize {

Shard build_shard(const Scheme& scheme, Device& device, LeafRange range, const Input& input,
                  const StreamOptions& options, std::optional<u64> tree_leaves) {
  check_streams(scheme);
  StreamOptions local{.leaf_bytes = options.leaf_bytes};
  for (const u64 position : options.positions) {
    if (position - range.first < range.count) local.positions.push_back(position - range.first);
  }
  Scheme rules = scheme.unsealed();
  if (tree_leaves) rules.is_subtree = may_confuse_pairs(scheme, *tree_leaves);
  Stream stream(rules, device, std::move(local));
  stream.write(input);
  const MatrixShape shape = stream.shape();
  if (shape.rows != range.count) refuse("the shard is of ", range.count, " leaves, but its input has ", shape.rows);
  Committed done = stream.finish();
  return {scheme, range, std::move(done.commitment.root), std::move(done.proof), shape.missing_bytes > 0};
}

}  // namespace merklize
