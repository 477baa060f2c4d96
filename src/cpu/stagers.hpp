// Gather the blocks of messages that do not lie in one piece, for a LaneJob to read.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "core/with_hash.hpp"
#include "cpu/lane_job.hpp"
#include "rows/reader.hpp"

namespace merklize::cpu {

/// Holds a block for each of a job's lanes, and points the job at them.
class BlockStager : public Stager {
 protected:
  explicit BlockStager(LaneJob& job) : lanes_(job.lanes) {
    for (unsigned lane = 0; lane < lanes_; ++lane) job.from[lane] = block(lane);
    job.stager = this;
  }
  ~BlockStager() = default;

  [[nodiscard]] unsigned lanes() const { return lanes_; }
  u8* block(unsigned lane) { return blocks_[lane].data(); }

 private:
  static constexpr unsigned max_block_bytes = std::ranges::max(all_hashes, {}, &HashInfo::block_bytes).block_bytes;

  unsigned lanes_;
  std::array<std::array<u8, max_block_bytes>, max_lanes> blocks_;
};

/// Gathers each lane's message with the reader that the GPU uses.
class ReaderStager final : public BlockStager {
 public:
  ReaderStager(LaneJob& job, const HashFunction& function)
      : BlockStager(job), read_(with_hash(function.id, []<class H>(const H&) { return &read<H::block_bytes>; })) {}

  MessageReader& reader(unsigned lane) { return readers_[lane]; }

  void stage(u32 bytes) override {
    for (unsigned lane = 0; lane < lanes(); ++lane) read_(readers_[lane], block(lane), bytes);
  }

 private:
  template <unsigned BlockBytes>
  static void read(MessageReader& reader, u8* to, u32 bytes) {
    Array<u32, BlockBytes / 4> words;
    reader(words, bytes);
    std::memcpy(to, &words, sizeof words);
  }

  void (*read_)(MessageReader&, u8*, u32);
  std::array<MessageReader, max_lanes> readers_;
};

/// Gathers neighbouring rows of a column-major matrix of words. It takes a column at a time, since columns that lie a
/// power of two apart would push each other out of the cache between one lane and the next.
class ColumnStager final : public BlockStager {
 public:
  static bool serves(const Message& message, const Segment& segment) {
    const Matrix& matrix = segment.matrix;
    return message.segments == 1 && message.tag_bytes == 0 && segment.access == Access::strided_words &&
           segment.lift == 0 && matrix.row_stride == sizeof(u32) && matrix.encoding == Encoding::raw &&
           matrix.log_rows_per_leaf == 0 && !matrix.is_bit_reversed;
  }

  ColumnStager(LaneJob& job, const Matrix& matrix, u64 tree, u64 first_row)
      : BlockStager(job), matrix_(matrix), row_(locate_row(matrix, tree, first_row)) {
    job.bytes = row_.bytes;
  }

  void stage(u32 bytes) override {
    for (u32 at = 0; at < bytes; at += sizeof(u32)) {
      const u8* words = cell(matrix_, row_.offset, column_++);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the matrix
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(words) + 64), 0, 2);
      for (unsigned lane = 0; lane < lanes(); ++lane)
        std::memcpy(block(lane) + at, words + lane * sizeof(u32), sizeof(u32));
    }
  }

 private:
  const Matrix& matrix_;
  Row row_;
  u32 column_ = 0;
};

}  // namespace merklize::cpu
