// What each kernel is given, and the functions that launch it for a hash chosen at run time.
#pragma once

#include "core/digests.hpp"
#include "launcher.hpp"
#include "merklize/plan.hpp"
#include "rows/reader.hpp"

namespace merklize::gpu {

inline constexpr unsigned tile_threads = 128;
inline constexpr unsigned max_tile_width = 1U << max_dropped_layers;
inline constexpr unsigned max_tile_steps = max_dropped_layers + 1;

/// The widest load or store that divides a digest.
MERKLIZE_INLINE constexpr u32 digest_unit(u32 digest_bytes) { return digest_bytes % 16 == 0 ? 16 : 8; }
/// Pairs of digests lie this far apart in shared memory, so that neighbouring threads read different banks.
MERKLIZE_INLINE constexpr u32 shared_pair_bytes(u32 digest_bytes) {
  return 2 * digest_bytes + digest_unit(digest_bytes);
}

/// One turn of a tile's threads, in which each makes a node of one layer. The host works the turns out, since every
/// instruction that a kernel spends between hashes shows in its time.
struct Turn {
  // Where the nodes go, and whether the next turn needs them.
  static constexpr u32 stores = 1, keeps = 2, ends_layer = 4;
  // The children are the job's input, and not in shared memory.
  static constexpr u32 reads_input = 8;
  // What the thread after the last tile's busy ones does.
  static constexpr u32 promotes = 16, pads = 32;

  /// Where the first thread's node goes, in the first tile of the first tree. Each next tile is `tile_bytes` on.
  u8* output;
  u32 tile_bytes;
  u32 flags;
  /// The first thread's children and node, as offsets in shared memory.
  u32 children;
  u32 kept;
  /// Bytes 0 and 1 say how many threads hash: in any tile but the last, and in the last.
  u32 busy;
  /// The layer, counted from the job's first, and the first thread's node, counted from the tile's first.
  std::uint16_t step;
  std::uint16_t first_node;

  [[nodiscard]] MERKLIZE_INLINE bool has(u32 any_of) const { return (flags & any_of) != 0; }
};

/// A few layers in one launch. A block takes a tile of `width` nodes of the first, and then their ancestors, which
/// pass from layer to layer through shared memory.
struct TileJob {
  /// The children of the first layer in the first tree, or null if that is the leaves' layer.
  const u8* input;
  i64 input_tree_stride;
  u64 tree_stride;
  u32 first_tree;
  u32 end_tree;
  /// The nodes of the first layer.
  u64 nodes;
  u32 width;
  u32 steps;
  /// How many turns the first layer takes, and all of them.
  u32 first_turns;
  u32 turns;
  bool sorts_pairs;
  bool tags;
  Array<Turn, 2 * max_tile_width / tile_threads + max_tile_steps> turn;
};

struct TileLaunch {
  TileJob job;
  u64 tiles;
  u32 shared_bytes;
};

inline constexpr unsigned max_summit_width = 512;

/// Stored layers of plain pairs, with no rows and fewer than 2^31 nodes. A block takes `width` nodes of the first, and
/// then their ancestors.
struct SummitJob {
  const u8* input;
  i64 input_tree_stride;
  /// The first layer, which the others follow.
  u8* output;
  u64 tree_stride;
  u32 trees;
  /// Without padding.
  u32 children;
  u32 width;
  u32 steps;
  bool pads;
};

void launch_summit(Launcher& launcher, const HashFunction& function, const SummitJob& job);

/// One matrix whose rows lie in one piece each, or whose cells are aligned words, to hash as it stands.
struct SimpleRows {
  const u8* data;
  i64 row_stride;
  i64 column_stride;
  i64 tree_stride;
  u32 bytes;
  u32 alignment;
};

/// Which nodes make up a tile.
enum class Walk : u8 {
  in_order,
  /// Whole subtrees whose numbers are neighbours once reversed, so that a warp reads rows that are stored together.
  bit_reversed,
  /// The subtree under one query, of which only that query's siblings are written.
  queries,
};

/// States that leaves go on from.
struct Resumed {
  const u8* states = nullptr;
  u64 tree_stride = 0;
  u32 bytes = 0;
  u32 lift = 0;
};

struct PathQueries {
  const u64* positions = nullptr;
  u32 shift = 0;
  u8* paths = nullptr;
  u64 path_bytes = 0;
};

/// Any matrices, under any rule.
struct AnyRows {
  LeafRule rule;
  Resumed resumed;
  Walk walk = Walk::in_order;
  PathQueries queries;
  /// What each layer of a tile job hashes. Other jobs use the first.
  Array<Message, max_tile_steps> messages;
  Array<Segment, max_matrices> segments;
};

void launch_digest_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles);
void launch_line_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                       const SimpleRows& rows);
void launch_column_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                         const SimpleRows& rows);
void launch_any_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles, const AnyRows& rows);
void launch_partitioned_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                              const AnyRows& rows);

/// An output for each of `count` messages, in each tree.
struct RowsJob {
  u64 count = 0;
  u64 trees = 1;
  u8* output = nullptr;
  u64 output_bytes = 0;
  u64 tree_stride = 0;
};

/// Any length of an extendable hash, a thread a message.
void launch_extended_rows(Launcher& launcher, const HashFunction& function, const RowsJob& job, const AnyRows& rows);
/// The states of a shared prefix, a thread a row.
void launch_prefix(Launcher& launcher, const HashFunction& function, const RowsJob& job, const AnyRows& rows,
                   const SharedPrefix& prefix);
/// Messages of two chunks or more, a block each. Given a first chunk, each is a subtree, and gives its chain.
void launch_long_rows(Launcher& launcher, const HashFunction& function, const RowsJob& job, const AnyRows& rows,
                      u32 message_bytes, std::optional<u64> first_chunk = {});

struct SealJob {
  /// In the first tree. The top node lies just before it.
  u8* root;
  u64 tree_stride;
  u64 trees;
  u64 leaves;
  bool seals_count;
};

void launch_seal(Launcher& launcher, const HashFunction& function, const SealJob& job);
/// One thread takes the hash::Hasher at `hasher` through `bytes`.
void launch_update(Launcher& launcher, const HashFunction& function, void* hasher, ConstBuffer bytes);

/// Copies out the stored siblings and the rows of each query, and zeros where there are none.
struct GatherJob {
  TreeRef nodes;
  u64 tree;
  PathQueries queries;
  u64 count;
  u32* status;
  u8* rows;
  u64 row_bytes;
  Matrices kind;
  u32 matrices;
  Array<Matrix, max_matrices> matrix;
};

void launch_gather(Launcher& launcher, const GatherJob& job);

}  // namespace merklize::gpu
