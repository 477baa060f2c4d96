// Describes the rows of a launch to the kernels that read any matrices.
#pragma once

#include "plan/feed.hpp"
#include "schedule/launches.hpp"

namespace merklize::gpu {

/// The messages of layers `first` up to `first + layers`, but for those that are set in `hashed_ahead`.
detail::AnyRows any_rows(const Feed& feed, unsigned first = 0, unsigned layers = 1, u64 hashed_ahead = 0);

/// Whether a word reader can read a layer's message, given a table to itself.
bool has_words(const Feed& feed, unsigned layer);

/// Gives the words of one such message their places in a table of addresses, from `first_word`. Says where they end.
u32 lay_out_message(detail::AnyRows& rows, const detail::Message& message, u32 first_word);

/// The same for all the messages of `rows`, in a table that follows the grid's other shared memory. Says false, and
/// leaves the grid alone, if a word reader cannot read them.
bool lay_out_words(detail::AnyRows& rows, Grid& grid);

/// Makes room in shared memory to order a tile's ragged rows by length.
void order_by_length(detail::AnyRows& rows, Grid& grid, u32 width);

}  // namespace merklize::gpu
