// The figures that choose among launches, all of which give the same nodes. They come from merklize-bench on an H100.
#pragma once

#include <array>

#include "plan/feed.hpp"
#include "schedule/launches.hpp"

namespace merklize::gpu {

struct Tiling {
  u32 width;
  unsigned steps;
};

/// A share is a count for each multiprocessor, and a cost is in BLAKE3 compressions.
struct Tuning {
  // A tile's last layer should still give each of its warps a turn, and a multiprocessor should have so many tiles
  // that the last to finish costs little.

  /// Rows cost more than the memory traffic that fusing them would save, unless they are one block long.
  Tiling rows = {128, 1};
  Tiling short_rows = {512, 3};
  /// A dearer hash's leaf and node do not fit in the instruction cache together.
  unsigned most_cost_fused = 8;
  /// A table of addresses is made for each tile, so a wider one spreads its cost.
  Tiling rows_by_table = {512, 1};
  /// A wider tile of ragged rows has more of each length, but neighbours that share a line then read it further apart.
  u32 ragged_width = 1024;
  u32 ragged_width_when_fast = 512;
  u32 least_ragged_tiles = 6;
  Tiling layers = {256, 3};
  Tiling many_layers = {512, 3};
  /// For a hash with long nodes.
  Tiling long_nodes = {256, 2};
  /// The share of nodes from which the wider tilings are better.
  u64 many_nodes = 8192;
  /// For a launch that must climb through dropped layers.
  u32 dropping_width = 512;
  /// The same where rows are read a word at a time, and so need the cache that shared memory would take.
  u32 cached_dropping_width = 256;
  /// From this width, a tile that keeps its nodes in shared memory takes the most threads.
  u32 crowded_width = 1024;
  /// A thread should not take several rows of this cost in turn, while the card has room for more threads.
  u64 long_row_cost = 4;
  /// A layer this small is finished by one block.
  u32 last_block_nodes = 128;
  /// Bit-reversed rows this long are read in the leaves' order. A hash as fast as memory needs longer ones.
  u32 long_line_bytes = 128;
  u32 long_line_bytes_when_fast = 512;

  /// Any rows are hashed ahead below this share, if each has this cost.
  u64 few_rows = 1024;
  u64 least_cost_ahead = 8;
  /// Unless a few plain rows have at most this cost.
  u64 most_cost_in_narrow_tile = 16;
  /// The share for rows of several chunks, or with no stored place.
  u64 few_chunked_rows = 4096;
  /// A plain matrix with rows this long may be hashed ahead too.
  u32 staged_column_bytes = 192;
  u32 staged_row_bytes = 512;
  /// Below this share, a row's chunks go to the most threads. To end with other layers, it takes the next share of
  /// them.
  u64 chunk_threads = 256;
  u64 chunk_threads_among_layers = 1024;
  /// A task spreads the cost of its tables over this much for each thread, if that leaves such a share of tasks.
  u64 task_cost = 48;
  u64 least_tasks = 32;
  /// Reading a line again is worth avoiding once memory would have to give more than this.
  u32 bytes_for_each_cost = 128;
  /// The bytes that can wait in a multiprocessor's cache for a leaf's later rows, and more if a miss costs little.
  u64 waiting_bytes = 200 << 10;
  u64 cheaply_waiting_bytes = 270 << 10;
  /// Threads share the chunks of a leaf whose matrices are longer than this.
  u32 most_cached_matrix_bytes = 640;
  /// With room for more blocks than this, there is no need to limit them.
  u64 most_limited_blocks = 4;
  /// Blocks that copy along rows need the cache too, so they take no more shared memory than this, or than so many
  /// need.
  u32 shared_bytes_beside_cache = 128 << 10;
  u32 least_blocks_beside_cache = 4;

  /// Folded leaves wait in shared memory from this share of threads on, if it has room for so many warps of them.
  u64 least_folded_threads = 256;
  u32 least_folded_warps = 4;
  /// The share for a layer whose launch overlaps others.
  u64 least_folded_threads_in_company = 32;
  /// Beside folded chunks, rows ahead get at most one part of the card in so many, and have at most this share.
  u64 least_corners = 16;
  u64 most_rows_in_corner = 64;
  /// How many times longer a few folded leaves take there.
  u64 slowness_in_cache = 3;
  /// A warp with whole leaves spreads the cost of its table over this much for each thread.
  u64 folded_task_cost = 4;
  /// From this length leaves are shared out by chunks, and from the next if a thread cannot take them whole.
  u32 least_chunked_folded_bytes = 860;
  u32 least_bytes_only_chunked = 384;
  /// How fast such a block hashes, in percent, with each count of buffers from 4 to 8, and with more.
  std::array<u32, 6> speed_with_buffers = {70, 74, 86, 92, 92, 103};
  /// A band takes as long to come as this many steps, and one more for so many copies.
  double band_cost = 2.5;
  double copies_a_step = 40;
  /// Below this speed, other kernels do as well.
  double least_chunked_speed = 28;
  /// The cache serves leaves of two rows. But where memory has no bandwidth to spare, a tree with no other rows does
  /// better without it, from this many bytes of one matrix to this many of the leaf.
  u32 least_folded_pair_bytes = 384;
  u32 most_folded_pair_bytes = 4096;
  /// In bytes for a cycle of each multiprocessor. An H100 has 13, and an H200 18.
  double spare_bandwidth = 16;
  /// The cache also serves a leaf of this length or more, if no matrix gives it more than so much.
  u32 least_cached_leaf_bytes = 576;
  u32 most_cached_joined_bytes = 416;
  /// And strips of several cache lines, if one line of each comes to no more than this.
  u32 most_cached_line_bytes = 896;

  /// With a smaller share of long leaves, a thread each leaves the card idle.
  u64 few_long_leaves = 248;
  /// With this share of them in columns, they are better hashed ahead.
  u64 few_long_columns = 16;
  /// Long rows take as few threads as give this share, since joining subtrees leaves lanes idle.
  u64 long_row_threads = 512;
};

inline constexpr Tuning tuning;

inline constexpr u32 cache_line_bytes = 128;

inline u64 share_of(const detail::Blueprint& blueprint, unsigned layer, const Target& target) {
  return detail::ceil_div(blueprint.steps[layer].nodes * blueprint.trees, target.multiprocessors);
}

}  // namespace merklize::gpu
