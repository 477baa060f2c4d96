// Gathers the blocks of messages that fit no panel, for a LaneJob to read.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "lanes/jobs.hpp"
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

  void stage(u32 bytes) override {
    for (unsigned lane = 0; lane < lanes_; ++lane) {
      copy_message(readers_[lane], blocks_[lane].data(), bytes, block_bytes_);
      std::fill_n(blocks_[lane].data() + bytes, block_bytes_ - bytes, 0);
    }
  }

 private:
  unsigned lanes_;
  u32 block_bytes_;
  std::array<detail::MessageReader, detail::max_lanes> readers_;
  std::array<std::array<u8, detail::max_block_bytes>, detail::max_lanes> blocks_;
};

/// For lines that have a tag of zeros before them, or differ in length. It copies only the blocks that a line does not
/// fill. As it goes, it asks for as many bytes as it takes, in one run from where the first lane's `next_job` points.
class LineStager final : public detail::Stager {
 public:
  /// The job has the lines, and then gets their messages.
  LineStager(detail::LaneJob& job, u32 tag_bytes, u32 block_bytes)
      : job_(job), lines_(job.from), block_bytes_(block_bytes), at_(-i64{tag_bytes}) {
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      lengths_[lane] = job.bytes_of(lane);
      shortest_ = std::min(shortest_, lengths_[lane]);
    }
    fill_lanes(lines_, job.lanes);
    job.bytes += tag_bytes;
    job.stager = this;
  }

  void stage(u32 bytes) override {
    if (at_ >= 0 && at_ + block_bytes_ <= shortest_) {
      for (unsigned lane = 0; lane < detail::max_lanes; ++lane) job_.from[lane] = lines_[lane] + at_;
    } else {
      copy_blocks();
    }
    at_ += bytes;
    const u64 taken = u64{job_.lanes} * bytes;
    detail::prefetch(lines_[0], std::exchange(job_.next_job, job_.next_job + taken), taken);
  }

 private:
  void copy_blocks() {
    const i64 first = std::max<i64>(at_, 0);
    std::memset(blocks_.data(), 0, job_.lanes * block_bytes_);
    for (unsigned lane = 0; lane < job_.lanes; ++lane) {
      u8* block = &blocks_[lane * block_bytes_];
      const i64 end = std::min<i64>(at_ + block_bytes_, lengths_[lane]);
      if (end > first) std::memcpy(block + (first - at_), lines_[lane] + first, end - first);
      job_.from[lane] = block;
    }
    fill_lanes(job_.from, job_.lanes);
  }

  detail::LaneJob& job_;
  std::array<const u8*, detail::max_lanes> lines_;
  std::array<u32, detail::max_lanes> lengths_;
  u32 shortest_ = ~0U;
  u32 block_bytes_;
  /// Where the next block begins in the lines.
  i64 at_;
  alignas(detail::cache_line_bytes) std::array<u8, detail::max_lanes * detail::max_block_bytes> blocks_;
};

}  // namespace merklize::cpu
