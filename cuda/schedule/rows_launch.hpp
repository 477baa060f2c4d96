// A launch that hashes rows ahead of the tiles.
#pragma once

#include <variant>

#include "merklize/detail/gpu/ahead_job.hpp"
#include "merklize/detail/gpu/folded_chunks_job.hpp"
#include "schedule/launches.hpp"

namespace merklize::gpu {

struct RowsLaunch {
  /// Launches that overlap go in the order of these types. Folded chunks need empty multiprocessors, a few long rows
  /// need an early start, and the small blocks of folded leaves fill whatever room is left.
  std::variant<detail::FoldedChunksJob, detail::AheadJob, detail::FoldedJob> job;
  Grid grid;
  /// Bit i is set if it takes the rows of layer i.
  u64 layers;
};

}  // namespace merklize::gpu
