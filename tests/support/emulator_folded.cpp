// The emulator's part for folded leaves.
#include <gtest/gtest.h>

#include "merklize/detail/rows/row.hpp"
#include "support/emulator.hpp"

namespace merklize::test {
namespace {

/// What shared memory holds of the band that begins at a leaf. The gaps are poisoned.
Bytes fetch_band(const detail::FoldedLayer& layer, const detail::Segments& segments, u64 tree, u64 first_leaf) {
  const u32 slab_bytes = layer.slab_leaves << layer.log_strip_bytes;
  EXPECT_TRUE(slab_bytes % 16 == 0 && slab_bytes <= detail::max_slab_bytes && layer.slab_pitch >= slab_bytes &&
              layer.slab_pitch % 16 == 0 && layer.slabs * layer.slab_leaves == layer.band_leaves);
  Bytes band;
  for (u32 i = 0; i < layer.message.segments; ++i) {
    const detail::Segment& segment = segments[layer.message.first_segment + i];
    const auto offset = static_cast<i64>(tree * segment.tree_stride + (first_leaf << layer.log_strip_bytes));
    for (u32 slab = 0; slab < (segment.run_bytes >> segment.log_element) * layer.slabs; ++slab) {
      const u8* start = cell(segment, offset, slab / layer.slabs) + u64{slab % layer.slabs} * slab_bytes;
      EXPECT_EQ(reinterpret_cast<u64>(start) % 4, 0);
      band.insert(band.end(), start, start + slab_bytes);
      band.insert(band.end(), layer.slab_pitch - slab_bytes, 0xa5);
    }
  }
  EXPECT_EQ(band.size(), layer.column_offset(layer.columns()));
  band.resize(layer.band_bytes());
  return band;
}

Bytes gather(const detail::FoldedLayer& layer, ByteView strips, Span<const u32> places, u32 unit) {
  Bytes message;
  for (u32 next = 0; message.size() < layer.bytes;) {
    Array<u32, detail::folded_block_bytes / 4> words{};
    auto* block = reinterpret_cast<u8*>(&words);
    for (u32 at = 0; at < sizeof words; at += unit, ++next) {
      EXPECT_TRUE(next < places.size() && places[next] % unit == 0 && places[next] + unit <= strips.size());
      std::copy_n(&strips[places[next]], unit, block + at);
    }
    detail::encode(layer.encoding, words, 0, sizeof words);
    message.insert(message.end(), block, block + sizeof words);
  }
  EXPECT_TRUE(std::all_of(message.begin() + layer.bytes, message.end(), std::logical_not()));
  message.resize(layer.bytes);
  return message;
}

void hash_bands(const HashFunction& function, const detail::FoldedLayer& layer, const detail::Segments& segments,
                u64 tree, u64 bands, Span<const u32> places, u32 unit) {
  const u32 size = function.digest_bytes();
  ASSERT_GE(layer.leaves, layer.band_leaves);
  for (u32 number = 0; number < bands; ++number) {
    const u64 first = layer.first_leaf(number);
    const Bytes band = fetch_band(layer, segments, tree, first);
    for (u32 leaf = 0; leaf < layer.band_leaves; ++leaf) {
      const u32 offset =
          leaf / layer.slab_leaves * layer.slab_pitch + (leaf % layer.slab_leaves << layer.log_strip_bytes);
      const Bytes message = gather(layer, ByteView(band).subspan(offset), places, unit);
      std::copy_n(HostHasher(function, {}).leaf({}, message).data(), size,
                  layer.output + tree * layer.tree_stride + (first + leaf) * size);
    }
  }
}

}  // namespace

void Emulator::run_folded(const gpu::Grid& grid, const detail::FoldedJob& job, const detail::Segments& segments,
                          u64 tree) const {
  const detail::FoldedLayer& layer = job.layer;
  EXPECT_TRUE(grid.threads == detail::warp_threads && layer.band_leaves == grid.threads);
  EXPECT_TRUE(layer.slab_leaves << layer.log_strip_bytes == detail::max_slab_bytes &&
              layer.slab_pitch == detail::max_slab_pitch);
  EXPECT_GE(grid.shared_bytes, layer.band_bytes() + layer.table_bytes());
  hash_bands(function_, layer, segments, tree, detail::ceil_div(layer.leaves, grid.threads), job.places.items,
             job.unit);
}

void Emulator::run_folded(const gpu::Grid& grid, const detail::FoldedChunksJob& job, const detail::Segments& segments,
                          u64 tree) const {
  const u32 warps = grid.threads / detail::warp_threads;
  EXPECT_TRUE(warps > 0 && warps <= detail::max_folded_chunk_warps && job.band(warps) <= grid.shared_bytes);
  EXPECT_TRUE(job.chunk_bytes == function_.info().chunk_bytes && job.chunks > 1 &&
              job.chunks * job.layer.band_leaves <= detail::warp_threads);
  std::vector<u32> places;
  for (u32 chunk = 0; chunk < job.chunks; ++chunk) {
    for (u32 word = 0; word < job.chunk_bytes / 4; ++word)
      places.push_back(job.place(&segments[0], (word / 4 * job.chunks + chunk) * 4 + word % 4));
  }
  hash_bands(function_, job.layer, segments, tree, grid.blocks * job.block_bands, places, 4);
}

}  // namespace merklize::test
