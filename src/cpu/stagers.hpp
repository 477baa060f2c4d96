// Gather the blocks of messages that do not lie in one piece, for a LaneJob to read.
#pragma once

#include <array>
#include <cstring>

#include "merklize/detail/cpu/lane_job.hpp"
#include "plan/feed.hpp"

namespace merklize::cpu {

/// Gathers each lane's message with the reader that the GPU uses.
class ReaderStager final : public detail::Stager {
 public:
  /// Points the job at its blocks.
  ReaderStager(detail::LaneJob& job, u32 block_bytes) : lanes_(job.lanes), block_bytes_(block_bytes) {
    for (unsigned lane = 0; lane < lanes_; ++lane) job.from[lane] = blocks_[lane].data();
    job.stager = this;
  }

  detail::MessageReader& reader(unsigned lane) { return readers_[lane]; }

  const u8* const* stage(u32 bytes) override {
    for (unsigned lane = 0; lane < lanes_; ++lane)
      copy_message(readers_[lane], blocks_[lane].data(), bytes, block_bytes_);
    return nullptr;
  }

 private:
  unsigned lanes_;
  u32 block_bytes_;
  std::array<detail::MessageReader, detail::max_lanes> readers_;
  std::array<std::array<u8, detail::max_block_bytes>, detail::max_lanes> blocks_;
};

/// For a row in every lane, all neighbours in packed columns. A column is then a vector of lanes where it lies.
class ColumnStager final : public detail::Stager {
 public:
  ColumnStager(detail::LaneJob& job, const detail::Segment& segment, u64 tree, u64 first_row)
      : segment_(segment), offset_(locate_run(segment, tree, first_row).offset) {
    job.stager = this;
    job.bytes = segment.run_bytes;
  }

  const u8* const* stage(u32 bytes) override {
    for (u32 word = 0; word < bytes / sizeof(u32); ++word) {
      columns_[word] = cell(segment_, offset_, next_column_++);
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside the matrix
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(columns_[word]) + 128), 0, 2);
    }
    return columns_.data();
  }

 private:
  const detail::Segment& segment_;
  i64 offset_;
  u32 next_column_ = 0;
  std::array<const u8*, detail::max_block_bytes / sizeof(u32)> columns_;
};

}  // namespace merklize::cpu
