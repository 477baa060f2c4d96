// What each kernel is given, besides its hash. Nothing here needs CUDA. docs/architecture.md defines the terms.
#pragma once

#include "merklize/detail/rows/segment.hpp"
#include "merklize/detail/rows/states.hpp"
#include "merklize/detail/tables.hpp"
#include "merklize/plan.hpp"

namespace merklize::detail {

inline constexpr unsigned warp_threads = 32;
inline constexpr unsigned tile_threads = 128;
/// For a tile so wide that few fit in a multiprocessor's shared memory.
inline constexpr unsigned max_tile_threads = 256;
inline constexpr unsigned max_tile_width = 1U << max_dropped_layers;
inline constexpr unsigned max_tile_steps = max_dropped_layers + 1;
inline constexpr unsigned max_summit_width = 512;
inline constexpr unsigned long_row_threads = 256;

/// A block gives this many nodes or fewer to teams of so many threads.
MERKLIZE_INLINE constexpr u32 team_nodes(u32 threads) { return threads == 2 ? 64 : 32; }

/// The widest load or store that divides a digest.
MERKLIZE_INLINE constexpr u32 digest_unit(u32 digest_bytes) { return digest_bytes % 16 == 0 ? 16 : 8; }
/// Pairs of digests lie this far apart in shared memory, so that neighbouring threads read different banks.
MERKLIZE_INLINE constexpr u32 shared_pair_bytes(u32 digest_bytes) {
  return 2 * digest_bytes + digest_unit(digest_bytes);
}
/// The offset in shared memory of a node, which lies with its partner.
MERKLIZE_INLINE constexpr u32 shared_offset(u32 digest_bytes, u32 slot) {
  return slot / 2 * shared_pair_bytes(digest_bytes) + slot % 2 * digest_bytes;
}

/// Kernels that hash the rows of different layers need nothing from each other, so they can run side by side.
struct Overlap {
  bool with_earlier = false;
  bool with_later = false;
};

/// One turn of a tile's threads, in which each makes a node of one layer. The host works the turns out, since every
/// instruction that a kernel spends between hashes shows in its time.
struct Turn {
  // Where the nodes go, and whether the next turn needs them.
  static constexpr u32 stores = 1, keeps = 2, ends_layer = 4;
  // The children are the job's input, and not in shared memory.
  static constexpr u32 reads_input = 8;
  // In the last tile, the first idle thread promotes the odd node or writes the padding.
  static constexpr u32 promotes = 16, pads = 32;
  // The digest of each node's rows was hashed ahead, and lies where the node goes.
  static constexpr u32 injects = 64;

  /// Where the first thread's node goes, in the first tile of the first tree. Each next tile is `tile_bytes` on.
  u8* output;
  u32 tile_bytes;
  u32 flags;
  /// The first thread's children and node, as offsets in shared memory.
  u32 children;
  u32 kept;
  /// The low and the high half say how many threads hash: in any tile but the last, and in the last.
  u32 busy;
  /// The layer, counted from the job's first, and the first thread's node, counted from the tile's first.
  u16 step;
  u16 first_node;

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
  NodeRule rule;
  Array<Turn, 2 * max_tile_width / tile_threads + max_tile_steps> turn;
};

/// Stored layers of ordered pairs, with no rows and fewer than 2^31 nodes. A block takes `width` nodes of the first,
/// and then their ancestors.
struct SummitJob {
  const u8* input;
  /// The first layer, which the others follow.
  u8* output;
  /// Without padding.
  u32 children;
  u32 width;
  u32 steps;
  bool pads;
  // The first tree does not read these, so it waits for one line less of the constant cache.
  u32 trees;
  i64 input_tree_stride;
  u64 tree_stride;
};

/// One matrix of even rows or even columns, to hash as it stands.
struct PlainRows {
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
  /// Neighbours, whose ragged rows are taken in order of length, so that the threads of a warp end together.
  by_length,
  /// The subtree under one query, of which only that query's siblings are written.
  queries,
};

using Segments = Array<Segment, max_matrices>;

/// Any matrices, under any rule.
struct AnyRows {
  LeafRule rule;
  /// For the leaves of a tile job.
  Resumed resumed;
  Walk walk = Walk::in_order;
  /// For the walk of queries.
  Queries queries;
  u8* paths = nullptr;
  u64 path_bytes = 0;
  /// For a reader of words: the segments that its table of addresses serves.
  u32 first_segment = 0;
  u32 end_segment = 0;
  /// Where in shared memory that table is, or the order of ragged rows.
  u32 table_offset = 0;
  /// What each layer of a tile job hashes. Other jobs use the first.
  Array<Message, max_tile_steps> messages;
  Segments segments;
};

/// An output for each of `count` messages, in each tree.
struct RowsJob {
  u64 count = 0;
  u64 trees = 1;
  u8* output = nullptr;
  u64 output_bytes = 0;
  u64 tree_stride = 0;
  /// For long rows: what each thread hashes, which is a power of two of chunks.
  u32 span_bytes = 0;
  /// The message is a subtree from this chunk of a longer one, and its output is its chain.
  bool is_subtree = false;
  u64 first_chunk = 0;
};

/// Ragged rows are counted into this many classes of length. The counts come before their order in shared memory.
inline constexpr u32 length_classes = 4 * warp_threads;

struct SealJob {
  /// In the first tree. The top node lies just before it.
  u8* root;
  u64 tree_stride;
  u64 trees;
  u64 leaves;
  bool seals_count;
};

/// Each kernel takes the hash, a job, and then any rows.
enum class Kernel : u8 {
  digest_tiles,            ///< TileJob
  injecting_tiles,         ///< TileJob
  row_tiles,               ///< TileJob, PlainRows
  column_tiles,            ///< TileJob, PlainRows
  word_tiles,              ///< TileJob, AnyRows
  line_tiles,              ///< TileJob, AnyRows
  any_tiles,               ///< TileJob, AnyRows
  word_piece_tiles,        ///< TileJob, AnyRows
  any_piece_tiles,         ///< TileJob, AnyRows
  summit,                  ///< SummitJob
  absorb_words,            ///< AbsorbJob, AnyRows
  absorb_any,              ///< AbsorbJob, AnyRows
  extend_rows,             ///< RowsJob, AnyRows
  rows_ahead,              ///< AheadJob, Segments
  pieces_ahead,            ///< AheadJob, Segments
  folded_leaves,           ///< FoldedJob, Segments
  climbing_folded_leaves,  ///< FoldedJob, Segments
  folded_chunks,           ///< FoldedChunksJob, Segments
  long_rows,               ///< RowsJob, AnyRows
  seal,                    ///< SealJob
};
inline constexpr unsigned kernel_count = static_cast<unsigned>(Kernel::seal) + 1;

/// What the schedule needs to know of a hash's kernels.
struct KernelTraits {
  /// The threads that share one node at the top of a tree, or 1.
  u32 team_threads = 1;
  /// A node is two blocks, and so outgrows the instruction cache unless warps stay in step.
  bool has_long_nodes = false;
  /// Teams can take leaves too.
  bool has_team_leaves = false;
  /// The hash is so slow that the kernels for plain rows and for batches of words would gain it nothing.
  bool has_few_readers = false;
  /// The hash is so quick that the cache cannot serve it leaves of several rows of columns.
  bool takes_folded_leaves = false;
};

/// Room for any hash with its key and mask.
struct alignas(16) HashArgument {
  Array<u8, 128 + max_digest_bytes> bytes;
};

struct KernelTable {
  void (*make_argument)(const HashFunction& function, HashArgument& argument);
  KernelTraits traits;
  Array<const void*, kernel_count> kernels;
  /// The same kernels for a card with a fast FP64 unit, if the hash has such a form.
  const KernelTable* on_fast_doubles;
};

}  // namespace merklize::detail
