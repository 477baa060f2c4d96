// Climbs from opened leaves to the root.
#pragma once

#include <array>
#include <memory_resource>
#include <optional>

#include "lanes/pairs.hpp"
#include "merklize/verify.hpp"
#include "proof/siblings.hpp"

namespace merklize {

/// Every member throws InvalidArgument at the first fault in a proof.
class Verifier {
 public:
  /// The shape makes a tree under the commitment's scheme, and the root has the length that it needs.
  Verifier(const Commitment& commitment, Span<const MatrixShape> shape, const Geometry& geometry, std::size_t leaves);

  void add_leaf(u64 index, ByteView leaf, ByteView path = {});
  void check_digests(ByteView siblings) const;

  /// Sorts the leaves and drops repeats, which must agree. Gives those that are left.
  Span<const Known> put_in_order();
  /// After `put_in_order`. `Siblings` is one of siblings.hpp.
  template <class Siblings>
  void climb_to_root(Siblings siblings);
  /// For sorted pairs: hashes the front of a queue of nodes onto its back, as OpenZeppelin's contract does. With no
  /// flags, each hashing takes a sibling.
  [[nodiscard]] bool flags_lead_to_root(ByteView siblings, const std::optional<std::vector<bool>>& flags);

  [[nodiscard]] Claim claim() const;

 private:
  /// The digest of the rows in `leaf` that enter the tree at `layer`, if any do.
  [[nodiscard]] std::optional<Digest> rows_digest(ByteView leaf, unsigned layer) const;
  /// Leaves the pair for `hash_pairs`, unless there is no other to hash beside it.
  void pair_with(Known& node, const u8* partner, unsigned layer);
  /// Gives the known nodes of `layer` their digests, from the pairs below them.
  void hash_pairs(unsigned layer);
  void inject_rows(Known& node, unsigned layer) const;
  [[nodiscard]] bool matches(const Digest& digest, u64 cap_index) const;

  const Scheme& scheme_;
  ByteView root_;
  Span<const MatrixShape> shape_;
  Geometry geometry_;
  Matrices matrices_ = scheme_.rules().matrices;
  u64 size_ = scheme_.digest_bytes();
  HostHasher hasher_{scheme_};
  cpu::PairHasher pair_hasher_{scheme_.hash, node_rule(scheme_)};
  alignas(Known) std::array<std::byte, 32 * sizeof(Known)> stack_memory_;
  std::pmr::monotonic_buffer_resource pool_{stack_memory_.data(), stack_memory_.size()};
  std::pmr::vector<Known> known_{&pool_};
  /// The children that meet in one layer, joined, so that vector lanes can hash them together.
  std::pmr::vector<u8> pairs_{&pool_};
  std::size_t pair_count_ = 0;
};

}  // namespace merklize
