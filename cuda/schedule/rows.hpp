// Describes the rows of a launch to the kernels that read any matrices.
#pragma once

#include "plan/feed.hpp"
#include "schedule/launches.hpp"

namespace merklize::gpu {

/// The messages of layers `first` up to `first + layers`.
detail::AnyRows any_rows(const Feed& feed, unsigned first = 0, unsigned layers = 1);

/// Gives each word of the messages its place in a table of addresses, which follows the grid's other shared memory.
/// Says false, and leaves the grid alone, if a word reader cannot read them.
bool lay_out_words(detail::AnyRows& rows, Grid& grid);

}  // namespace merklize::gpu
