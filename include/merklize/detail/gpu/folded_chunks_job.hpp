// What the kernel for long folded leaves is given. The chip has room for about 1 KiB for each thread, so a band may be
// fewer leaves than threads. Its compressions are dealt out evenly among them, in a table of steps.
#pragma once

#include "merklize/detail/gpu/leaf_outline.hpp"

namespace merklize::detail {

inline constexpr u32 max_folded_buffers = 16;
/// All of them fill the tables, even if fewer hash.
inline constexpr u32 folded_chunks_threads = max_folded_buffers * warp_threads;
/// With fewer buffers than this, so many warps pass them round, so that a multiprocessor's schedulers get equal shares.
inline constexpr u32 sharing_warps = 8;

/// One compression by one thread. It is all zeros if the thread is idle.
struct alignas(4) FoldedStep {
  /// The offset in shared memory of its block's places, and that of its leaf in a buffer or a frame.
  u16 places;
  u16 leaf;
  /// Where in a frame its chain comes from and goes to. Zero is the thread's registers.
  u16 from;
  u16 to;
  u8 bytes;
  u8 chunk;
  u8 flags;
  /// The block is chains of the buffer's band before, whose frame the step uses.
  bool joins;
};

/// A block of threads fills a multiprocessor. Its shared memory has the place of each unit of a leaf's compressions,
/// the steps, the table of slabs, two barriers for each warp, and the buffers. A buffer has a band, and two frames that
/// its bands use in turn. A frame has the key, and the chains of each leaf.
struct FoldedChunksJob {
  /// Its offset in a frame.
  static constexpr u16 key = 16;

  FoldedLayer layer;
  LeafOutline outline;
  Overlap overlap = {};
  u32 buffers = 0;
  u32 bands = ceil_div(layer.leaves, layer.band_leaves);
  /// Of each thread, for a band. There are enough for any task.
  u32 steps = larger(ceil_div(layer.band_leaves * outline.compressions(), warp_threads), outline.longest_task());

  [[nodiscard]] static Kernel kernel() { return Kernel::folded_chunks; }
  [[nodiscard]] MERKLIZE_INLINE u32 warps() const { return larger(buffers, sharing_warps); }
  [[nodiscard]] MERKLIZE_INLINE u32 block_units() const { return folded_block_bytes / layer.unit; }
  [[nodiscard]] MERKLIZE_INLINE u32 all_places() const { return outline.compressions() * block_units(); }
  /// After a band's steps come those that only join, which follow a buffer's last band, and then an idle one.
  [[nodiscard]] MERKLIZE_INLINE u32 all_steps() const { return (steps + outline.joins() + 1) * warp_threads; }

  /// Offsets in shared memory.
  [[nodiscard]] MERKLIZE_INLINE u32 first_step() const { return all_places() * u32{sizeof(u16)}; }
  [[nodiscard]] MERKLIZE_INLINE u32 table() const { return first_step() + all_steps() * u32{sizeof(FoldedStep)}; }
  [[nodiscard]] MERKLIZE_INLINE u32 barriers() const { return round_up(table() + layer.table_bytes(), 16U); }
  [[nodiscard]] MERKLIZE_INLINE u32 buffer(u32 number) const {
    return barriers() + 2 * sharing_warps * u32{sizeof(u64)} + number * buffer_bytes();
  }

  /// From the start of a buffer.
  [[nodiscard]] MERKLIZE_INLINE u32 frame(u32 number) const {
    return layer.band_bytes() + number * chain(layer.band_leaves, 0);
  }
  [[nodiscard]] MERKLIZE_INLINE u32 buffer_bytes() const { return frame(2); }
  /// From the start of a frame.
  [[nodiscard]] MERKLIZE_INLINE u16 chain(u32 leaf, u32 number) const {
    return static_cast<u16>(key + (1 + leaf * outline.chains() + number) * sizeof(Chain));
  }

  /// How far a unit lies from its leaf's first strip or first chain. A leaf's blocks come before its joins.
  [[nodiscard]] MERKLIZE_INLINE u16 place(const Segment* segments, u32 number) const {
    const u32 compression = number * layer.unit / folded_block_bytes;
    const u32 at = number * layer.unit % folded_block_bytes;
    if (compression >= outline.blocks())
      return static_cast<u16>(4 * outline.word_of_join(compression - outline.blocks(), at / 4));
    const LeafOutline::Block block = outline.block(compression);
    return static_cast<u16>(layer.place(segments, block.start + at, block.end));
  }

  /// A task is a chunk, or a leaf's joins. Tasks fill the steps of one thread after another, and where one overflows,
  /// the next thread takes its beginning, since that thread comes to it first. This is McNaughton's wrap-around rule.
  template <class Hash>
  [[nodiscard]] MERKLIZE_INLINE FoldedStep step(const Hash& hash, u32 number, u32 thread) const {
    const u32 blocks = outline.blocks();
    const bool only_joins = number >= steps;
    const u32 slot = thread * steps + number;
    const u32 leaf = only_joins ? thread : slot / outline.compressions();
    u32 mine = only_joins ? blocks + number - steps : slot % outline.compressions();
    if (leaf >= layer.band_leaves || mine >= outline.compressions()) return {};
    const LeafOutline::Block dealt = outline.block(smaller(mine, blocks - 1));
    const u32 within = mine < blocks ? dealt.within : mine - blocks;
    const u32 length = mine < blocks ? dealt.of_chunk : outline.joins();
    const u32 before_overflow = only_joins ? length : smaller(steps - (slot - within) % steps, length);
    mine += (within < before_overflow ? length : 0) - before_overflow;
    return mine < blocks ? block_step(hash, leaf, mine, within == 0, within + 1 == length)
                         : join_step(hash, leaf, mine);
  }

 private:
  [[nodiscard]] MERKLIZE_INLINE u16 places_of(u32 compression) const {
    return static_cast<u16>(compression * block_units() * sizeof(u16));
  }

  /// At the edges of a thread's part of a chunk, it `takes_over` and `hands_over` the chain through the chain's place.
  template <class Hash>
  [[nodiscard]] MERKLIZE_INLINE FoldedStep block_step(const Hash& hash, u32 leaf, u32 compression, bool takes_over,
                                                      bool hands_over) const {
    const LeafOutline::Block block = outline.block(compression);
    const bool begins = block.within == 0;
    const bool ends = block.within + 1 == block.of_chunk;
    const u16 own = chain(leaf, block.chain);
    const u16 before = takes_over ? own : 0;
    return {places_of(compression),
            static_cast<u16>(layer.leaf_offset(leaf)),
            begins ? key : before,
            ends || hands_over ? own : u16{0},
            static_cast<u8>(smaller(block.end - block.start, folded_block_bytes)),
            static_cast<u8>(block.chunk),
            hash.flags_of_block(begins, ends, ends && block.is_in_only_chunk),
            false};
  }

  template <class Hash>
  [[nodiscard]] MERKLIZE_INLINE FoldedStep join_step(const Hash& hash, u32 leaf, u32 compression) const {
    const LeafOutline::Join join = outline.join(compression - outline.blocks());
    const u16 first = chain(leaf, 0);
    return {places_of(compression),
            first,
            join.begins ? key : first,
            chain(leaf, join.left),
            static_cast<u8>(join.bytes),
            0,
            join.is_parent ? hash.flags_of_parent(join.is_root)
                           : hash.flags_of_block(join.begins, join.is_root, join.is_root),
            true};
  }
};

}  // namespace merklize::detail
