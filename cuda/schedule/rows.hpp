// Describes the rows of a launch to the kernels that read any matrices.
#pragma once

#include "plan/feed.hpp"
#include "schedule/launches.hpp"

namespace merklize::gpu {

/// Zero if a message cannot be read through a table of its words' addresses.
u32 count_words(const detail::Segment* segments, const detail::Message& message);
/// Whether a leaf of so many words can be read so under this rule.
bool allows_words(const detail::LeafRule& rule, u32 words);

/// The messages of layers `first` up to `first + layers`, but for those whose bit is set in `hashed_ahead`.
detail::AnyRows any_rows(const Feed& feed, unsigned first = 0, unsigned layers = 1, u32 hashed_ahead = 0);

/// Gives the words of all those messages a table of addresses, after the grid's other shared memory. Says false, and
/// leaves the grid alone, if a word reader cannot read them.
bool lay_out_words(detail::AnyRows& rows, Grid& grid);

/// Whether the job takes nothing but leaves that are each one line of bytes, to hash whole.
bool has_only_lines(const detail::AnyRows& rows, const detail::TileJob& job);

/// Makes room in shared memory to order a tile's ragged rows by length.
void order_by_length(detail::AnyRows& rows, Grid& grid, u32 width);

}  // namespace merklize::gpu
