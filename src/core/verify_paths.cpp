// Checks openings as builders write them, by making a proof of each.
#include <algorithm>

#include "core/agreement.hpp"
#include "core/batch_proof.hpp"
#include "merklize/verify.hpp"

namespace merklize {
namespace {

/// Nothing if the path has something where the tree has no sibling.
std::optional<Proof> single_proof(const Scheme& scheme, const Geometry& geometry, u64 position, ByteView row,
                                  ByteView path) {
  const u64 size = scheme.digest_bytes();
  Proof proof{.format = scheme.format,
              .hash = scheme.hash.id,
              .leaf_count = geometry.leaves,
              .indices = {position},
              .leaves = {{row.begin(), row.end()}}};
  if (position >= geometry.leaves) return proof;
  u64 index = position;
  for (unsigned layer = 0; layer < geometry.top; index = geometry.parent(layer++, index)) {
    const ByteView digest = path.subspan(layer * size, size);
    if (geometry.has_sibling(layer, index)) {
      proof.siblings.insert(proof.siblings.end(), digest.begin(), digest.end());
    } else if (std::ranges::any_of(digest, [](u8 byte) { return byte != 0; })) {
      return std::nullopt;
    }
  }
  if (scheme.rules().has_batch_proof)
    proof.batch_proof = serialise_batch_proof(geometry, proof.indices, proof.siblings, scheme.digest_bytes());
  return proof;
}

/// What no single query shows. The rows have been checked against the shape.
std::optional<std::string> disagreement(const Commitment& commitment, u64 leaves, std::span<const u64> positions,
                                        ByteView rows) try {
  struct Query {
    u64 index;
    ByteView leaf;
  };
  const u64 row_bytes = rows.size() / positions.size();
  std::vector<Query> queries;
  for (const u64 position : positions)
    queries.push_back({position, rows.subspan(queries.size() * row_bytes, row_bytes)});
  std::ranges::sort(queries, {}, &Query::index);
  if (!commitment.scheme.rules().has_proof_flags) check_repeats<Query>(queries);
  check_shared_rows<Query>(commitment.scheme.rules().matrices, leaves, commitment.shape, queries);
  return std::nullopt;
} catch (const InvalidArgument& fault) {
  return fault.what();
}

}  // namespace

Verdict verify_paths(const Commitment& commitment, std::span<const u64> positions, ByteView rows, ByteView paths) {
  if (commitment.shape.empty())
    refuse("paths do not say how many leaves there are, so the verifier must be given that");
  // This throws for a bad call, and says why if there is no such tree.
  Verdict verdict = verify(commitment, Proof{.format = commitment.scheme.format, .hash = commitment.scheme.hash.id});
  Geometry geometry;
  try {
    geometry = geometry_of(commitment.scheme, commitment.shape);
  } catch (const InvalidArgument&) {
    return verdict;
  }
  if (positions.empty()) return {Claim::nothing, "the proof opens no leaf"};
  const u64 path_bytes = u64{geometry.top} * commitment.scheme.digest_bytes();
  if (paths.size() != positions.size() * path_bytes) {
    return {Claim::nothing, concat("the paths have ", paths.size(), " bytes, not ", positions.size() * path_bytes)};
  }
  if (rows.size() % positions.size() != 0) return {Claim::nothing, "the rows are not all equally long"};

  const u64 row_bytes = rows.size() / positions.size();
  for (std::size_t query = 0; query < positions.size(); ++query) {
    const u64 missing =
        positions[query] + 1 == geometry.leaves ? std::min(commitment.shape[0].missing_bytes, row_bytes) : 0;
    const ByteView row = rows.subspan(query * row_bytes, row_bytes);
    const std::optional<Proof> proof =
        single_proof(commitment.scheme, geometry, positions[query], row.first(row_bytes - missing),
                     paths.subspan(query * path_bytes, path_bytes));
    if (!proof || std::ranges::any_of(row.last(missing), [](u8 byte) { return byte != 0; })) {
      return {Claim::nothing, concat("query ", query, " has other than zeros where the tree has nothing")};
    }
    verdict = verify(commitment, *proof);
    if (!verdict) return {Claim::nothing, concat("query ", query, ": ", verdict.reason)};
  }
  if (auto why = disagreement(commitment, geometry.leaves, positions, rows)) return {Claim::nothing, std::move(*why)};
  return verdict;
}

}  // namespace merklize
