#include <utility>

#include "merklize/plan.hpp"
#include "plan/checks.hpp"
#include "proof/pack.hpp"
#include "support/message.hpp"

namespace merklize {

Proof make_proof(const Plan& plan, Span<const u64> positions, ByteView rows, ByteView paths) {
  check_positions(plan, positions);
  const u64 row_bytes = plan.row_bytes();
  if (row_bytes == any_length) refuse("ragged rows cannot be cut from one buffer: pass the leaves");
  check_size("the rows", rows.size(), positions.size(), row_bytes);
  std::vector<Bytes> leaves;
  leaves.reserve(positions.size());
  for (const u64 position : positions) {
    const u64 missing = position + 1 == plan.leaves() ? plan.shape()[0].missing_bytes : 0;
    const ByteView row = rows.subspan(leaves.size() * row_bytes, row_bytes - missing);
    leaves.emplace_back(row.begin(), row.end());
  }
  return make_proof(plan, positions, std::move(leaves), paths);
}

Proof make_proof(const Plan& plan, Span<const u64> positions, std::vector<Bytes> leaves, ByteView paths) {
  check_positions(plan, positions);
  if (leaves.size() != positions.size())
    refuse(positions.size(), " positions need as many leaves, not ", leaves.size());
  check_size("the paths", paths.size(), positions.size(), plan.path_bytes());
  const auto sibling_of = [paths, path_bytes = plan.path_bytes(), size = u64{plan.digest_bytes()}](const Queried& node,
                                                                                                   unsigned layer) {
    return &paths[node.query * path_bytes + layer * size];
  };
  return pack_proof(plan.scheme(), plan.geometry(), positions, std::move(leaves), sibling_of);
}

}  // namespace merklize
