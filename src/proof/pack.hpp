// Makes a proof of opened leaves, with no repeated position or sibling.
#pragma once

#include <algorithm>
#include <vector>

#include "merklize/proof.hpp"
#include "proof/batch_proof.hpp"
#include "proof/climb.hpp"
#include "rules/digests.hpp"
#include "rules/presets.hpp"

namespace merklize {

/// A known node, and a query whose path runs through it.
struct Queried {
  u64 index;
  std::size_t query;
};

/// There is a leaf for each position. `sibling_of(node, layer)` gives the address of a Queried's sibling.
template <class SiblingOf>
Proof pack_proof(const Scheme& scheme, const Geometry& geometry, Span<const u64> positions, std::vector<Bytes> leaves,
                 const SiblingOf& sibling_of) {
  std::vector<Queried> known;
  known.reserve(positions.size());
  for (const u64 position : positions) known.push_back({position, known.size()});
  std::ranges::sort(known, {}, &Queried::index);
  known.erase(std::ranges::unique(known, {}, &Queried::index).begin(), known.end());

  const u64 size = scheme.digest_bytes();
  Proof proof{.format = scheme.format, .hash = scheme.hash.id, .leaf_count = geometry.leaves};
  proof.indices.reserve(known.size());
  proof.leaves.reserve(known.size());
  // Each sibling stands for leaves of its own, or pads a layer.
  proof.siblings.resize((std::min(known.size() * geometry.top, geometry.leaves) + geometry.top) * size);
  for (const Queried& leaf : known) {
    proof.indices.push_back(leaf.index);
    proof.leaves.push_back(std::move(leaves[leaf.query]));
  }
  const ProofForm form = preset(scheme.format).proof;
  if (form == ProofForm::flags) proof.proof_flags.emplace();
  u64 taken = 0;
  for (unsigned layer = 0; layer < geometry.top; ++layer) {
    climb(geometry, layer, known, [&](const Queried& node, const Meeting& meeting) {
      if (proof.proof_flags && meeting.partner != Partner::none)
        proof.proof_flags->push_back(meeting.partner == Partner::known);
      if (meeting.partner == Partner::sibling)
        copy_digest(sibling_of(node, layer), size, &proof.siblings[taken++ * size]);
    });
  }
  proof.siblings.resize(taken * size);
  if (form == ProofForm::batch)
    proof.batch_proof = serialise_batch_proof(geometry, proof.indices, proof.siblings, size);
  return proof;
}

}  // namespace merklize
