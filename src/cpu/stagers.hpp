// Gather the blocks of messages that do not lie in one piece, for a LaneJob to read.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "core/with_hash.hpp"
#include "cpu/lane_job.hpp"
#include "rows/reader.hpp"

namespace merklize::cpu {

inline constexpr unsigned max_block_bytes = std::ranges::max(all_hashes, {}, &HashInfo::block_bytes).block_bytes;

using StagedBlocks = std::array<std::array<u8, max_block_bytes>, max_lanes>;

/// Gathers each lane's message with the reader that the GPU uses.
class ReaderStager final : public Stager {
 public:
  ReaderStager(LaneJob& job, const HashFunction& function)
      : lanes_(job.lanes), read_(with_hash(function.id, []<class H>(const H&) { return &read<H::block_bytes>; })) {
    for (unsigned lane = 0; lane < lanes_; ++lane) job.from[lane] = blocks_[lane].data();
    job.stager = this;
  }

  MessageReader& reader(unsigned lane) { return readers_[lane]; }

  void stage(u32 bytes) override {
    for (unsigned lane = 0; lane < lanes_; ++lane) read_(readers_[lane], blocks_[lane].data(), bytes);
  }

 private:
  template <unsigned BlockBytes>
  static void read(MessageReader& reader, u8* to, u32 bytes) {
    Array<u32, BlockBytes / 4> block;
    reader(block, bytes);
    std::memcpy(to, &block, sizeof block);
  }

  unsigned lanes_;
  void (*read_)(MessageReader&, u8*, u32);
  std::array<MessageReader, max_lanes> readers_;
  StagedBlocks blocks_;
};

/// Gathers neighbouring rows of a column-major matrix of words. It takes a column at a time, since columns that lie a
/// power of two apart would push each other out of the cache between one lane and the next.
class ColumnStager final : public Stager {
 public:
  static bool serves(const Message& message, const Segment& segment) {
    const Matrix& matrix = segment.matrix;
    return message.segments == 1 && message.tag_bytes == 0 && segment.access == Access::strided_words &&
           segment.lift == 0 && matrix.row_stride == sizeof(u32) && matrix.encoding == Encoding::raw &&
           matrix.log_rows_per_leaf == 0 && !matrix.is_bit_reversed;
  }

  ColumnStager(LaneJob& job, const Matrix& matrix, u64 tree, u64 first_row)
      : lanes_(job.lanes), matrix_(matrix), row_(locate_row(matrix, tree, first_row)) {
    for (unsigned lane = 0; lane < lanes_; ++lane) job.from[lane] = blocks_[lane].data();
    job.stager = this;
    job.bytes = row_.bytes;
  }

  void stage(u32 bytes) override {
    for (u32 at = 0; at < bytes; at += sizeof(u32)) {
      const u8* words = cell(matrix_, row_.offset, column_++);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the matrix
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(words) + 64), 0, 2);
      for (unsigned lane = 0; lane < lanes_; ++lane)
        std::memcpy(&blocks_[lane][at], words + lane * sizeof(u32), sizeof(u32));
    }
  }

 private:
  unsigned lanes_;
  const Matrix& matrix_;
  Row row_;
  u32 column_ = 0;
  StagedBlocks blocks_;
};

}  // namespace merklize::cpu
