#include <algorithm>
#include <utility>

#include "core/batch_proof.hpp"
#include "core/checks.hpp"
#include "core/climb.hpp"
#include "merklize/error.hpp"
#include "merklize/plan.hpp"

namespace merklize {
namespace {

/// A known node, and a query whose path runs through it.
struct Queried {
  u64 index;
  std::size_t query;
};

}  // namespace

Proof make_proof(const Plan& plan, std::span<const u64> positions, ByteView rows, ByteView paths) {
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

Proof make_proof(const Plan& plan, std::span<const u64> positions, std::vector<Bytes> leaves, ByteView paths) {
  check_positions(plan, positions);
  if (leaves.size() != positions.size())
    refuse(positions.size(), " positions need as many leaves, not ", leaves.size());
  check_size("the paths", paths.size(), positions.size(), plan.path_bytes());

  std::vector<Queried> known;
  known.reserve(positions.size());
  for (const u64 position : positions) known.push_back({position, known.size()});
  std::ranges::sort(known, {}, &Queried::index);
  known.erase(std::ranges::unique(known, {}, &Queried::index).begin(), known.end());

  const Scheme& scheme = plan.scheme();
  Proof proof{.format = scheme.format, .hash = scheme.hash.id, .leaf_count = plan.leaves()};
  for (const Queried& leaf : known) {
    proof.indices.push_back(leaf.index);
    proof.leaves.push_back(std::move(leaves[leaf.query]));
  }
  const u64 size = plan.digest_bytes();
  std::vector<bool> flags;
  for (unsigned layer = 0; layer < plan.geometry().top; ++layer) {
    climb(plan.geometry(), layer, known, [&](const Queried& node, const Meeting& meeting) {
      if (meeting.partner != Partner::none) flags.push_back(meeting.partner == Partner::known);
      if (meeting.partner != Partner::sibling) return;
      const ByteView sibling = paths.subspan(node.query * plan.path_bytes() + layer * size, size);
      proof.siblings.insert(proof.siblings.end(), sibling.begin(), sibling.end());
    });
  }
  if (scheme.rules().has_proof_flags) proof.proof_flags = std::move(flags);
  if (scheme.rules().has_batch_proof) {
    proof.batch_proof = serialise_batch_proof(plan.geometry(), proof.indices, proof.siblings, plan.digest_bytes());
  }
  return proof;
}

}  // namespace merklize
