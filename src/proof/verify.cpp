// The three forms of proof, each checked for what only it has and then handed to the one Verifier.
#include "merklize/verify.hpp"

#include "proof/batch_proof.hpp"
#include "proof/verifier.hpp"
#include "rules/presets.hpp"

namespace merklize {
namespace {

/// Stands in for a count that is unknown: no power of two, and as deep as any tree.
constexpr u64 unknown_count = ~u64{0};

void check_root_length(const Commitment& commitment, u64 digests) {
  const u64 size = commitment.scheme.digest_bytes();
  if (commitment.root.size() % size != 0 || commitment.root.size() / size != digests) {
    refuse("the root must be ", digests, digests == 1 ? " digest" : " digests", " of ", size, " bytes, but it has ",
           commitment.root.size(), " bytes");
  }
}

/// What the caller must get right, whatever the proof says.
void check_call(const Commitment& commitment, bool needs_count) {
  check_scheme(commitment.scheme);
  const FormatInfo& rules = commitment.scheme.rules();
  const Shape& shape = commitment.shape;
  if (rules.needs == Needs::shape && (shape.empty() || shape[0].row_bytes == any_length)) {
    refuse("the ", rules.name,
           " root does not fix the shape, so the verifier must be given each matrix's rows and row size");
  }
  if (needs_count && shape.empty()) {
    refuse(rules.needs == Needs::count ? concat("the ", rules.name, " root does not fix") : "a path does not give",
           " the number of leaves, so the verifier must be given it");
  }
  if (commitment.scheme.cap_height == 0) check_root_length(commitment, 1);
}

/// Turns the faults that `check(shape, geometry)` throws into a verdict. `count` serves if the commitment has none.
template <class Check>
Verdict judge(const Commitment& commitment, u64 count, const Check& check) {
  const MatrixShape claimed{count};
  const auto shape = commitment.shape.empty() ? Span<const MatrixShape>(&claimed, 1) : commitment.shape;
  Geometry geometry;
  try {
    geometry = geometry_of(commitment.scheme, shape);
  } catch (const InvalidArgument& error) {
    return {Claim::nothing, concat("no tree has this shape: ", error.what())};
  }
  if (geometry.leaves == 0) return {Claim::nothing, "a tree of no leaves proves nothing"};
  check_root_length(commitment, geometry.padded_nodes(geometry.top));
  try {
    return {check(shape, geometry), {}};
  } catch (const InvalidArgument& fault) {
    return {Claim::nothing, fault.what()};
  }
}

void check_fields(const Scheme& scheme, const Geometry& geometry, const Proof& proof) {
  const Preset& rules = preset(scheme.format);
  if (proof.format != scheme.format)
    refuse("the proof is for the ", info(proof.format).name, " scheme, but the verifier's is ", rules.name);
  if (proof.hash != scheme.hash.id) {
    refuse("the proof is for ", proof.hash == Hash::user ? "a user's hash" : concat("the hash ", info(proof.hash).name),
           ", but the verifier's is ", scheme.hash.info().name);
  }
  if (proof.leaf_count != geometry.leaves)
    refuse("the proof is for ", proof.leaf_count, " leaves, but the tree has ", geometry.leaves);
  if (proof.leaves.size() != proof.indices.size())
    refuse("the proof has ", proof.indices.size(), " indices but ", proof.leaves.size(), " leaves");
  if (proof.proof_flags && rules.proof != ProofForm::flags) refuse("the ", rules.name, " proof has no proof_flags");
  if (proof.batch_proof.has_value() != (rules.proof == ProofForm::batch))
    refuse("the ", rules.name, " proof ", proof.batch_proof ? "has no" : "needs a", " batch_proof");
}

/// Whether any leaf has a path of this many siblings. Leaves that begin a perfect subtree have every depth there is.
bool has_depth(const Geometry& geometry, u64 siblings) {
  for (u64 end = geometry.leaves; end > 0; end &= end - 1) {
    for (const u64 position : {end & (end - 1), end - 1}) {
      u64 depth = 0;
      for (unsigned layer = 0; layer < geometry.top; ++layer)
        depth += geometry.sibling(position, layer) == Geometry::no_sibling ? 0 : 1;
      if (depth == siblings) return true;
    }
  }
  return false;
}

}  // namespace

void check_commitment(const Commitment& commitment) {
  check_call(commitment, false);
  // The length of a cap follows from the shape. A shape that no tree has is left for a verdict.
  if (!commitment.shape.empty()) static_cast<void>(judge(commitment, 0, [](auto, auto) { return Claim::nothing; }));
}

Verdict verify(const Commitment& commitment, const Proof& proof) {
  const Scheme& scheme = commitment.scheme;
  check_call(commitment, scheme.rules().needs == Needs::count);
  // Where the scheme needs no count, the proof's stands in: it is sealed in the root, or is only a hint.
  return judge(commitment, proof.leaf_count, [&](Span<const MatrixShape> shape, const Geometry& geometry) {
    check_fields(scheme, geometry, proof);
    Verifier verifier(commitment, shape, geometry, proof.indices.size());
    for (std::size_t i = 0; i < proof.indices.size(); ++i) verifier.add_leaf(proof.indices[i], proof.leaves[i]);
    verifier.check_digests(proof.siblings);
    if (scheme.rules().has_hints) {
      // The leaves count in the order listed, or else in the order hinted.
      if (verifier.flags_lead_to_root(proof.siblings, proof.proof_flags)) return verifier.claim();
      verifier.put_in_order();
      if (verifier.flags_lead_to_root(proof.siblings, proof.proof_flags)) return verifier.claim();
      refuse("the leaves, siblings and proof_flags do not lead to the root");
    }
    std::vector<u64> indices;
    for (const Known& leaf : verifier.put_in_order()) {
      if (proof.batch_proof) indices.push_back(leaf.index);
    }
    verifier.climb_to_root(PackedSiblings(proof.siblings, scheme.digest_bytes()));
    if (proof.batch_proof &&
        proof.batch_proof != serialise_batch_proof(geometry, indices, proof.siblings, scheme.digest_bytes()))
      refuse("batch_proof is not the serialisation of the siblings");
    return verifier.claim();
  });
}

Verdict verify_paths(const Commitment& commitment, Span<const u64> positions, ByteView rows, ByteView paths) {
  check_call(commitment, true);
  return judge(commitment, 0, [&](Span<const MatrixShape> shape, const Geometry& geometry) {
    Verifier verifier(commitment, shape, geometry, positions.size());
    const u64 size = commitment.scheme.digest_bytes();
    const u64 path_bytes = geometry.top * size;
    if (paths.size() != positions.size() * path_bytes)
      refuse("the paths have ", paths.size(), " bytes, not ", positions.size() * path_bytes);
    if (rows.size() % positions.size() != 0) refuse("the rows are not all equally long");
    const u64 row_bytes = rows.size() / positions.size();
    for (std::size_t query = 0; query < positions.size(); ++query) {
      const u64 missing = positions[query] + 1 == geometry.leaves ? std::min(shape[0].missing_bytes, row_bytes) : 0;
      const ByteView row = rows.subspan(query * row_bytes, row_bytes);
      if (std::ranges::any_of(row.last(missing), [](u8 byte) { return byte != 0; }))
        refuse("query ", query, " has other than zeros after its short row");
      verifier.add_leaf(positions[query], row.first(row_bytes - missing),
                        paths.subspan(query * path_bytes, path_bytes));
    }
    verifier.check_digests(paths);
    verifier.put_in_order();
    verifier.climb_to_root(WholePaths(size));
    return verifier.claim();
  });
}

Verdict verify_path(const Commitment& commitment, std::optional<u64> index, ByteView leaf, ByteView siblings) {
  const Scheme& scheme = commitment.scheme;
  const bool root_is_enough = scheme.sorts_pairs() && scheme.cap_height == 0;
  check_call(commitment, !root_is_enough);
  if (!index && !root_is_enough)
    refuse("a path does not say which leaf it is for, so the verifier must be given the index");
  return judge(commitment, unknown_count, [&](Span<const MatrixShape> shape, const Geometry& geometry) {
    Verifier verifier(commitment, shape, geometry, 1);
    const u64 size = scheme.digest_bytes();
    // With no index, a leaf that is shorter than the others can only be the last.
    verifier.add_leaf(
        index.value_or(leaf.size() < shape[0].row_bytes && shape[0].missing_bytes > 0 ? geometry.leaves - 1 : 0), leaf);
    verifier.check_digests(siblings);
    if (!root_is_enough) {
      verifier.climb_to_root(PackedSiblings(siblings, size));
      return verifier.claim();
    }
    const bool has_count = !commitment.shape.empty();
    if (siblings.size() / size > geometry.top || (has_count && !has_depth(geometry, siblings.size() / size)))
      refuse("no leaf of ", has_count ? concat("a tree of ", geometry.leaves) : "any tree", " has a path of ",
             siblings.size() / size, " siblings");
    if (!verifier.flags_lead_to_root(siblings, std::nullopt)) refuse("the leaf and its path do not lead to the root");
    const bool leaves_may_pose = !has_count && scheme.sorted_pairs && verifier.claim() == Claim::membership;
    return leaves_may_pose ? Claim::membership_unless_a_leaf_poses : verifier.claim();
  });
}

}  // namespace merklize
