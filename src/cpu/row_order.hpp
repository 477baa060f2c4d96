// The order in which a task hashes its rows. Any order gives the same digests, and this one is chosen for speed.
#pragma once

#include <vector>

#include "plan/feed.hpp"

namespace merklize::cpu {

/// Runs of `count` rows, which begin `step` apart. If there are several, they and `count` are powers of two.
struct RowRuns {
  u64 first = 0;
  u64 count = 0;
  u64 runs = 1;
  u64 step = 0;
};

struct RowOrder {
  std::vector<u64> indices;
  /// Where each of those rows is, counted through the runs.
  std::vector<u32> places;
};

/// Brings together the rows that are neighbours in the memory of the layer's widest matrix.
RowOrder order_rows(const Feed& feed, unsigned layer, const RowRuns& rows);

}  // namespace merklize::cpu
