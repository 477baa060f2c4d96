// The emulator's part for rows that are hashed ahead.
#include <gtest/gtest.h>

#include "merklize/detail/rows/load.hpp"
#include "support/emulator.hpp"

namespace merklize::test {
namespace {

using detail::AheadLayer;

/// What the kernel's tables would give, with each promise that its copies rely on.
Bytes stored_row(const AheadLayer& layer, const detail::Segments& segments, u64 tree, u32 row) {
  Bytes bytes;
  for (u32 i = 0; i < layer.message.segments; ++i) {
    const detail::Segment& segment = segments[layer.message.first_segment + i];
    EXPECT_TRUE(layer.stride == 0 ? layer.copying == detail::Copying::along_rows : layer.stride == segment.leaf_stride);
    EXPECT_EQ(segment.leaf_bytes() % layer.unit, 0);
    for (u32 at = 0; at < segment.leaf_bytes(); at += layer.unit) {
      Array<u32, 4> words{};
      const u8* unit = word_address(segment, tree, at / 4) + row * segment.leaf_stride;
      EXPECT_EQ(reinterpret_cast<u64>(unit) % layer.unit, 0);
      std::memcpy(&words, unit, layer.unit);
      bytes.insert(bytes.end(), reinterpret_cast<const u8*>(&words), reinterpret_cast<const u8*>(&words) + layer.unit);
    }
  }
  EXPECT_EQ(bytes.size(), layer.bytes);
  for (u64 at = 0; at < bytes.size(); at += 8) {
    Array<u32, 2> limb{};
    const u64 count = std::min<u64>(bytes.size() - at, sizeof limb);
    std::memcpy(&limb, &bytes[at], count);
    detail::encode(layer.encoding, limb, 0, sizeof limb);
    std::memcpy(&bytes[at], &limb, count);
  }
  return bytes;
}

void expect_whole_band(const AheadLayer& layer, u32 band) {
  const u32 first = layer.place(band, 0).stored;
  EXPECT_EQ(layer.place(band, detail::warp_threads - 1).stored, first + detail::warp_threads - 1);
  if (layer.copying != detail::Copying::down_columns) return;
  EXPECT_TRUE(std::cmp_equal(layer.stride, layer.unit) && first * layer.unit % 16 == 0);
}

}  // namespace

void Emulator::run_ahead(const gpu::Grid& grid, const detail::AheadJob& job, const detail::Segments& segments,
                         u64 tree) const {
  const HashInfo& hash = function_.info();
  EXPECT_TRUE(grid.blocks <= job.tasks && grid.threads == detail::tile_threads);
  u32 first_task = 0;
  for (const AheadLayer* layer = &job.layers[0]; first_task < job.tasks; first_task = layer++->end_task) {
    const u32 most_tasks = detail::ceil_div(layer->bands * detail::warp_threads * layer->sharers, grid.threads);
    const u32 tasks = layer->end_task - first_task;
    const bool has_teams = layer->sharers > 1 && layer->chunks <= 1;
    EXPECT_TRUE(has_teams ? tasks == most_tasks && layer->unit == 4 : tasks > 0 && tasks <= most_tasks);
    EXPECT_TRUE(layer->chunks <= 1 || layer->chunks == detail::ceil_div(layer->bytes, hash.chunk_bytes));
    EXPECT_LE(detail::AheadMemory(*layer, hash.block_bytes).end, grid.shared_bytes);
    for (u32 band = 0; band < layer->bands; ++band) {
      if (band < layer->whole_bands) expect_whole_band(*layer, band);
      for (u32 row = 0; row < detail::warp_threads; ++row) {
        const detail::RowPlace place = layer->place(band, row);
        const Digest digest =
            HostHasher(function_, {}).leaf(job.rule, stored_row(*layer, segments, tree, place.stored));
        std::copy_n(digest.data(), size_, layer->output + tree * layer->tree_stride + place.leaf * size_);
      }
    }
  }
}

}  // namespace merklize::test
