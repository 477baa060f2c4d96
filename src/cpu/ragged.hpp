// Deals rows of different lengths out to jobs, whose lanes go in step.
#pragma once

#include <functional>

#include "merklize/detail/cpu/lane_job.hpp"
#include "merklize/detail/rows/row.hpp"

namespace merklize::cpu {

/// Rows share a job only if their lengths are of one class.
struct LengthClasses {
  /// A class's messages all end in the same block of this size. With 1, each length is a class.
  u32 block_bytes = 1;
  u32 tag_bytes = 0;
  /// The block may then have no room for the message's length, which makes a class too.
  bool pads = false;

  [[nodiscard]] u32 of(u32 row_bytes) const;
};

struct RaggedRows {
  const detail::Segment& segment;
  u64 tree;
  u64 first;
  u64 count;
  /// Where the outputs lie together.
  u8* to;
  u64 output_bytes;
};

/// Calls `work` on jobs that take each row once. They are full but for each class's last, unless classes are many.
void for_each_ragged_job(const RaggedRows& rows, const LengthClasses& classes, unsigned lanes,
                         const std::function<void(const detail::LaneJob&)>& work);

}  // namespace merklize::cpu
