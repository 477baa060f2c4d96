// Leaves from one matrix in the two commonest layouts, with nothing in the loop but loads and the hash.
#include "kernels/leaf_digest.cuh"
#include "kernels/tile.cuh"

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
    return leaf_digest(hash, read, rows.bytes);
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
