// The steps that build a tree, and where each node goes. The CPU and GPU builders follow the same plan, and write
// the same bytes.
#pragma once

#include <cassert>
#include <optional>
#include <vector>

#include "merklize/detail/blueprint.hpp"
#include "merklize/matrix.hpp"
#include "merklize/proof.hpp"

namespace merklize {

inline constexpr unsigned max_dropped_layers = 10;
inline constexpr u64 max_built_leaves = u64{1} << 48;
inline constexpr u64 max_trees = u64{1} << 30;
inline constexpr u64 max_queries = u64{1} << 30;

struct PlanOptions {
  /// Store none of the lowest layers, which divides the nodes by 2^dropped_layers. Openings compute them again.
  /// The top layer is always stored.
  unsigned dropped_layers = 0;
  /// Trees of this shape to build in one call. See Matrix::repeated_every.
  u64 trees = 1;
  /// Stop at this layer, and seal nothing: 0 only hashes the leaves. The result is a part, not a commitment.
  std::optional<unsigned> top_layer = {};
  /// The caller has written the leaves' digests at the start of each tree's nodes, and a build goes on from there.
  /// Proofs are unchanged. The sources may be empty unless a matrix enters above layer 0. No layer can be dropped.
  bool given_leaves = false;
};

/// The nodes of one tree, for any host or device code to read. The stored layers lie one after another from the
/// lowest up, each from left to right, as digests with no gaps. A padded layer ends with its digest of zeros, and
/// a sealed root comes last.
struct TreeRef {
  const u8* nodes = nullptr;
  Geometry geometry;
  unsigned first_stored_layer = 0;
  unsigned digest_bytes = 0;

  /// In digests. Layer 1 begins with any shallow leaves, so it then overlaps the end of layer 0.
  [[nodiscard]] MERKLIZE_INLINE u64 layer_offset(unsigned layer) const {
    u64 offset = 0;
    for (unsigned below = first_stored_layer; below < layer; ++below) offset += geometry.padded_nodes(below);
    return layer == 0 ? 0 : offset - geometry.shallow_leaves();
  }

  /// Asserts that the node is stored. Under NDEBUG, one that is not gives a null pointer.
  [[nodiscard]] MERKLIZE_INLINE const u8* node(unsigned layer, u64 index) const {
    const bool is_stored = layer >= first_stored_layer && layer <= geometry.top && index < geometry.padded_nodes(layer);
    assert(is_stored);
    return is_stored ? nodes + (layer_offset(layer) + index) * digest_bytes : nullptr;
  }
};

class Plan {
 public:
  /// Throws if the scheme and the shape make no tree.
  Plan(const Scheme& scheme, Shape shape, const PlanOptions& options = {});

  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const Geometry& geometry() const { return blueprint_.geometry; }
  [[nodiscard]] u64 leaves() const { return geometry().leaves; }
  [[nodiscard]] u64 trees() const { return blueprint_.trees; }
  [[nodiscard]] unsigned digest_bytes() const { return blueprint_.digest_bytes; }

  /// The size of the node buffer, for all trees. They lie `tree_bytes()` apart.
  [[nodiscard]] u64 node_bytes() const { return trees() * tree_bytes(); }
  [[nodiscard]] u64 tree_bytes() const { return blueprint_.tree_bytes; }
  /// Memory that a build uses and an opening does not. It needs no initialising, and is often none.
  /// Only `stwo` needs its scratch. Under any other scheme it speeds up dropped layers on a GPU, and may be left empty.
  [[nodiscard]] u64 scratch_bytes() const { return trees() * tree_scratch_bytes(); }
  [[nodiscard]] u64 tree_scratch_bytes() const { return blueprint_.tree_scratch_bytes; }
  /// What an opening writes for each position: the rows, which is any_length if they are ragged, and the path.
  [[nodiscard]] u64 row_bytes() const { return row_bytes_; }
  [[nodiscard]] u64 path_bytes() const { return u64{geometry().top} * digest_bytes(); }

  /// The root or cap is the last so many bytes of a tree.
  [[nodiscard]] u64 cap_bytes() const {
    return (blueprint_.is_sealed ? 1 : geometry().padded_nodes(geometry().top)) * digest_bytes();
  }

  /// The part of `nodes` that holds a tree's root or cap, in whatever memory that is.
  [[nodiscard]] ConstBuffer cap(ConstBuffer nodes, u64 tree = 0) const;
  [[nodiscard]] TreeRef ref(ConstBuffer nodes, u64 tree = 0) const;
  /// `host_cap` is a copy of `cap`. Throws if the plan stops short of the root or cap.
  [[nodiscard]] Commitment commitment(ByteView host_cap) const;

  friend const detail::Blueprint& blueprint_of(const Plan& plan) { return plan.blueprint_; }

 private:
  Scheme scheme_;
  Shape shape_;
  detail::Blueprint blueprint_;
  u64 row_bytes_ = 0;
  bool is_part_ = false;
};

/// A view of 64-bit or 32-bit positions, which may lie on a device.
class Positions {
 public:
  Positions() = default;
  Positions(const u64* data, std::size_t size) : data_(data), size_(size) {}
  Positions(const u32* data, std::size_t size) : data_(data), size_(size), item_bytes_(sizeof(u32)) {}
  template <class Range, detail::IfContiguous<Range> = 0>
  Positions(Range&& range)  // NOLINT(*-explicit-constructor, *-forwarding-reference-overload, *-missing-std-forward)
      : Positions(detail::address_of(range), range.size()) {
    detail::require_lasting<Range>();
  }

  [[nodiscard]] const void* address() const { return data_; }
  [[nodiscard]] MERKLIZE_INLINE std::size_t size() const { return size_; }
  [[nodiscard]] unsigned item_bytes() const { return item_bytes_; }

  /// Only for code that runs where the positions lie.
  MERKLIZE_INLINE u64 operator[](std::size_t index) const {
    return item_bytes_ == sizeof(u32) ? static_cast<const u32*>(data_)[index] : static_cast<const u64*>(data_)[index];
  }

 private:
  const void* data_ = nullptr;
  std::size_t size_ = 0;
  unsigned item_bytes_ = sizeof(u64);
};

/// The leaves to open, in the same kind of memory as the tree. Query q opens leaf `positions[q] >> shift`.
struct Queries {
  Positions positions;
  unsigned shift = 0;
  u64 tree = 0;

  [[nodiscard]] MERKLIZE_INLINE u64 leaf(std::size_t query) const { return positions[query] >> shift; }
};

/// Where an opening writes: for each query in order, repeats included, `plan.row_bytes()` and `plan.path_bytes()`.
/// A path has a digest for each layer below the top, which is zeros where the node has no sibling.
struct Openings {
  /// Leave it empty for paths alone, which need no sources if every layer is stored. A short last row is followed by
  /// zeros.
  Buffer rows = {};
  Buffer paths = {};
  /// One word. It becomes 0 if every query is good, and otherwise 1 more than the first whose position is out of range,
  /// or whose ragged row lies outside its view. Such a query reads nothing, and gets zeros.
  Memory<u32> status = {};
};

/// Joins copies of what an opening wrote into a proof, with no repeated position or sibling. `positions` are the
/// leaves that were opened, after any shift.
Proof make_proof(const Plan& plan, Span<const u64> positions, ByteView rows, ByteView paths);

/// The same for leaves that the caller has gathered, as it must from ragged rows.
Proof make_proof(const Plan& plan, Span<const u64> positions, std::vector<Bytes> leaves, ByteView paths);

}  // namespace merklize
