// What opened leaves must agree on. Each has a `leaf` and an `index`, by which they ascend. A check throws if they do
// not agree.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "merklize/error.hpp"
#include "merklize/shape.hpp"

namespace merklize {

template <class Opened>
void check_repeats(std::span<const Opened> opened) {
  for (std::size_t i = 1; i < opened.size(); ++i) {
    if (opened[i].index == opened[i - 1].index && !std::ranges::equal(opened[i].leaf, opened[i - 1].leaf))
      refuse("leaf ", opened[i].index, " is given twice, with different values");
  }
}

/// The rows of a shorter matrix, which hashing alone does not see to: an injected row is hashed once for all its
/// leaves, and a dishonest builder can give each lifted leaf its own. The leaves fit the shape.
template <class Opened>
void check_shared_rows(Matrices kind, u64 leaves, std::span<const MatrixShape> shape, std::span<const Opened> opened) {
  u64 offset = 0;
  for (const MatrixShape& matrix : shape) {
    const u64 start = std::exchange(offset, offset + matrix.row_bytes);
    if (matrix.rows == leaves) continue;
    const auto row_of = [&](const Opened& one) { return opened_row(kind, leaves, matrix.rows, one.index); };
    const auto bytes_of = [&](const Opened& one) { return one.leaf.subspan(start, matrix.row_bytes); };
    // In order, a leaf's row is that of the last leaf that took an even row, or an odd one, or it is new.
    std::array<const Opened*, 2> last{};
    for (const Opened& one : opened) {
      const Opened* other = std::exchange(last[row_of(one) % 2], &one);
      if (other != nullptr && row_of(*other) == row_of(one) && !std::ranges::equal(bytes_of(*other), bytes_of(one)))
        refuse("leaves ", other->index, " and ", one.index, " disagree on a row that they share");
    }
  }
}

}  // namespace merklize
