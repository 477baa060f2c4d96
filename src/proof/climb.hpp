// The one order in which opened nodes meet their partners. Provers and the verifier both follow it.
#pragma once

#include <algorithm>
#include <cstddef>

#include "merklize/geometry.hpp"

namespace merklize {

enum class Partner : u8 {
  none,     ///< the node moves up alone
  known,    ///< the next known node
  sibling,  ///< a digest that the proof must hold
};

struct Meeting {
  Partner partner;
  /// Where the node is among its layer's known nodes, and where its parent will be among the next layer's.
  std::size_t at;
  std::size_t parent_at;
};

/// Replaces `known`, the known nodes of `layer` with distinct ascending `index`, by their parents. From left to
/// right, `meet(node, meeting)` turns each node that has no known partner on its left into its parent, all but the
/// index.
template <class Nodes, class Meet>
void climb(const Geometry geometry, unsigned layer, Nodes& known, const Meet& meet) {
  std::size_t parents = 0;
  for (std::size_t at = 0; at < known.size(); ++at, ++parents) {
    const u64 index = known[at].index;
    Partner partner = Partner::none;
    if (geometry.has_sibling(layer, index)) {
      partner = at + 1 < known.size() && known[at + 1].index == (index ^ 1) ? Partner::known : Partner::sibling;
    }
    meet(known[at], Meeting{partner, at, parents});
    known[at].index = geometry.parent(layer, index);
    if (parents != at) known[parents] = known[at];
    if (partner == Partner::known) ++at;
  }
  known.resize(parents);
  if (layer == 0 && geometry.shallow_leaves() > 0) {
    std::sort(known.begin(), known.end(), [](const auto& a, const auto& b) { return a.index < b.index; });
  }
}

/// A known node, for a climb that needs only its place.
struct Place {
  u64 index;
};

}  // namespace merklize
