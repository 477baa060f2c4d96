// Gathers the blocks of messages that fit no panel, for a LaneJob to read.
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

  void stage(u32 bytes) override {
    for (unsigned lane = 0; lane < lanes_; ++lane)
      copy_message(readers_[lane], blocks_[lane].data(), bytes, block_bytes_);
  }

 private:
  unsigned lanes_;
  u32 block_bytes_;
  std::array<detail::MessageReader, detail::max_lanes> readers_;
  std::array<std::array<u8, detail::max_block_bytes>, detail::max_lanes> blocks_;
};

}  // namespace merklize::cpu
