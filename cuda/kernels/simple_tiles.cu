// Leaves from one matrix in the two commonest layouts, with nothing in the loop but loads and the hash.
#include "kernels/tile.cuh"
#include "rows/leaf.hpp"

namespace merklize::gpu {
namespace {

struct LineReader {
  template <unsigned Size>
  __device__ __forceinline__ static const u8* load(Array<u32, Size>& words, u32 bytes, const u8* from,
                                                   const SimpleRows& rows) {
    load_line(words, 0, bytes, from, rows.alignment);
    from += 4 * Size;
    asm("" : "+l"(from));  // or the compiler keeps a second copy, for its low bits
    return from;
  }
};

struct ColumnReader {
  template <unsigned Size>
  __device__ __forceinline__ static const u8* load(Array<u32, Size>& words, u32 bytes, const u8* from,
                                                   const SimpleRows& rows) {
    return load_strided<4>(words, 0, bytes, from, rows.column_stride);
  }
};

/// It has one copy of the compression, so that a tile's leaves and parents fit in the instruction cache together.
template <class H, class Read>
__device__ __forceinline__ auto digest_of_one_chunk(const H& hash, const Read& read, u32 length) {
  auto state = hash.template start<u32>();
  MERKLIZE_KEEP_LOOP
  for (;; length -= H::block_bytes) {
    typename H::template Block<> block;
    const u32 bytes = hash::smaller(length, H::block_bytes);
    read(block, bytes);
    hash.absorb_or_finish(state, block, bytes, length == bytes);
    if (length == bytes) return hash::slice<0, H::digest_words>(state.chain);
  }
}

template <class Reader>
struct Leaves : NoRows {
  static constexpr bool has_leaves = true;
  SimpleRows rows;

  template <class H>
  [[nodiscard]] __device__ __forceinline__ auto digest(const H& hash, u32 /*step*/, u64 tree, u64 index) const {
    const u8* next =
        rows.data + (static_cast<i64>(tree) * rows.tree_stride + static_cast<i64>(index) * rows.row_stride);
    const auto read = [&](auto& block, u32 bytes) {
      Array<u32, H::block_bytes / 4> words{};
      next = Reader::load(words, bytes, next, rows);
      memcpy(&block, &words, sizeof block);
    };
    if constexpr (H::chunk_bytes > 0) {
      if (rows.bytes <= H::chunk_bytes) return digest_of_one_chunk(hash, read, rows.bytes);
    }
    return hash::read_message<typename H::Scalar, leaf_chunk_depth>(hash, read, rows.bytes).digest();
  }
};

}  // namespace

void launch_line_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                       const SimpleRows& rows) {
  with_hash(function, [&](const auto& hash) { launch_tiles(launcher, hash, tiles, Leaves<LineReader>{{}, rows}); });
}

void launch_column_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                         const SimpleRows& rows) {
  with_hash(function, [&](const auto& hash) { launch_tiles(launcher, hash, tiles, Leaves<ColumnReader>{{}, rows}); });
}

}  // namespace merklize::gpu
