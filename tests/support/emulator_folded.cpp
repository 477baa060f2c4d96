// The emulator's part for folded leaves.
#include <gtest/gtest.h>

#include "merklize/detail/rows/row.hpp"
#include "support/emulator.hpp"

namespace merklize::test {
namespace {

/// What shared memory holds of one leaf.
Bytes strips_of(const detail::FoldedJob& job, const detail::Segments& segments, u64 tree, u64 leaf) {
  Bytes strips;
  for (u32 i = 0; i < job.message.segments; ++i) {
    const detail::Segment& segment = segments[job.message.first_segment + i];
    const auto offset = static_cast<i64>(tree * segment.tree_stride + (leaf << job.log_strip_bytes));
    for (u32 column = 0; column < segment.run_bytes >> segment.log_element; ++column) {
      const u8* strip = cell(segment, offset, column);
      EXPECT_EQ(reinterpret_cast<u64>(strip) % 4, 0);
      strips.insert(strips.end(), strip, strip + (u64{1} << job.log_strip_bytes));
    }
  }
  EXPECT_EQ(strips.size(), job.bytes);
  strips.resize(job.bytes + job.unit);
  return strips;
}

Bytes gather(const detail::FoldedJob& job, const Bytes& strips) {
  Bytes message;
  const u32* offset = &job.offsets[0];
  while (message.size() < job.bytes) {
    Array<u32, detail::folded_block_bytes / 4> words{};
    auto* block = reinterpret_cast<u8*>(&words);
    for (u32 at = 0; at < sizeof words; at += job.unit, ++offset) {
      EXPECT_EQ(*offset % job.unit, 0);
      std::copy_n(&strips.at(*offset), job.unit, block + at);
    }
    detail::encode(job.encoding, words, 0, sizeof words);
    message.insert(message.end(), block, block + sizeof words);
  }
  EXPECT_TRUE(std::all_of(message.begin() + job.bytes, message.end(), std::logical_not()));
  message.resize(job.bytes);
  return message;
}

}  // namespace

void Emulator::run_folded(const gpu::Grid& grid, const detail::FoldedJob& job, const detail::Segments& segments,
                          u64 tree) const {
  EXPECT_TRUE(grid.threads == detail::warp_threads && job.leaves >= grid.threads);
  EXPECT_TRUE(job.pitch >= job.bytes + job.unit && job.pitch % 16 == 0);
  EXPECT_GE(grid.shared_bytes, grid.threads * job.pitch + (job.bytes >> job.log_strip_bytes) * sizeof(u64));
  for (u64 leaf = 0; leaf < job.leaves; ++leaf) {
    const Digest digest = HostHasher(function_, {}).leaf({}, gather(job, strips_of(job, segments, tree, leaf)));
    std::copy_n(digest.data(), size_, job.output + tree * job.tree_stride + leaf * size_);
  }
}

}  // namespace merklize::test
