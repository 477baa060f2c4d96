// Which launches each call takes. It is host arithmetic on addresses that it never reads, and needs no CUDA.
#pragma once

#include "schedule/turns.hpp"

namespace merklize::gpu {

class Scheduler {
 public:
  Scheduler(Launches& launches, const Target& target) : launches_(launches), target_(target) {}

  void build(const detail::Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch);
  void absorb(const Feed& feed, const detail::AbsorbJob& job);
  /// Other than a digest of each row of a `rows_blueprint`.
  void extend(const detail::Blueprint& blueprint, const Feed& feed, u8* output, u64 output_bytes);
  /// One layer of ordered pairs.
  void hash_pairs(u32 digest_bytes, const u8* children, u8* output, u64 parents);
  /// The chain of the feed's one row, which is whole chunks from `first_chunk` of a longer message.
  void hash_subtree(const Feed& feed, u32 chunk_bytes, u64 first_chunk, u8* chain);
  /// A block for each query builds the subtree around it, and writes the siblings in the layers that are not stored.
  void recompute_dropped(const detail::Blueprint& blueprint, const Feed& feed, const Queries& queries, u8* paths);

 private:
  /// The first layer that passes make, and its children.
  struct Start {
    unsigned layer = 0;
    LayerInput input;
  };

  /// Gives a bit for each layer whose rows it has hashed. If it has the leaves', the first layer that has a place
  /// is finished.
  u64 hash_ahead(const Layers& layers, const Feed& feed);
  /// Goes as far as it can without the tile kernel.
  Start take_leaves(const Layers& layers, const Feed& feed, bool are_hashed);
  void launch_summit(const detail::SummitJob& job);
  /// Picks the fastest kernel that can read the pass's rows.
  void launch_tiles(const Feed& feed, const Pass& pass, const TileLaunch& tiles, const detail::Resumed& resumed = {});
  void launch_with_any_rows(const TileLaunch& tiles, detail::AnyRows& rows);
  void launch_long_rows(const Feed& feed, u32 chunk_bytes, detail::RowsJob job);

  Launches& launches_;
  Target target_;
};

}  // namespace merklize::gpu
