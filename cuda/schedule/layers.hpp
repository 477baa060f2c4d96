// Where a build puts each layer: among the nodes, in scratch for a while, or nowhere.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"

namespace merklize::gpu {

/// Where a layer lies, for the first tree and each next one.
template <class Byte>
struct BasicLayerMemory {
  Byte* start = nullptr;
  i64 tree_stride = 0;
};
using LayerMemory = BasicLayerMemory<u8>;
using LayerInput = BasicLayerMemory<const u8>;

struct Layers {
  const detail::Blueprint& blueprint;
  u8* nodes = nullptr;
  /// It may be null, unless the blueprint requires it.
  u8* scratch = nullptr;

  /// The lowest layer that has a place.
  [[nodiscard]] unsigned first_placed() const {
    return scratch == nullptr ? blueprint.first_stored_layer : blueprint.first_scratch_layer;
  }

  [[nodiscard]] bool is_stored(unsigned layer) const { return blueprint.steps[layer].output.has_value(); }

  /// Whether the digests of a layer's rows can wait in its place. A pass finds all its trees at one stride, so it
  /// cannot take them from their scratch and write to their nodes.
  [[nodiscard]] bool can_hash_ahead(unsigned layer) const {
    return layer >= first_placed() && blueprint.shared_prefixes.empty() &&
           (layer == 0 || is_stored(layer) || blueprint.trees == 1);
  }

  /// Null for a layer with no place.
  [[nodiscard]] LayerMemory output(unsigned layer) const {
    if (const std::optional<u64>& offset = blueprint.steps[layer].output)
      return {nodes + *offset * blueprint.digest_bytes, static_cast<i64>(blueprint.tree_bytes)};
    if (layer < first_placed()) return {};
    const TreeRef room{scratch, blueprint.geometry, first_placed(), blueprint.digest_bytes};
    return {scratch + room.layer_offset(layer) * blueprint.digest_bytes,
            static_cast<i64>(blueprint.tree_scratch_bytes)};
  }

  /// The children of a layer above the leaves. Null if they have no place.
  [[nodiscard]] LayerInput input(unsigned layer) const {
    if (const std::optional<u64>& offset = blueprint.steps[layer].input)
      return {nodes + *offset * blueprint.digest_bytes, static_cast<i64>(blueprint.tree_bytes)};
    const LayerMemory below = output(layer - 1);
    return {below.start, below.tree_stride};
  }
};

}  // namespace merklize::gpu
