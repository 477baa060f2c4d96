// Deals messages out to the lanes of jobs.
#pragma once

#include <algorithm>

#include "merklize/detail/cpu/lane_job.hpp"

namespace merklize::cpu {

/// Lanes past the job's last repeat its first.
inline void fill_lanes(std::array<const u8*, detail::max_lanes>& addresses, unsigned lanes) {
  std::fill(addresses.begin() + lanes, addresses.end(), addresses[0]);
}

/// Calls `work(job, done)` on `count` messages that lie `stride` apart, with outputs that lie together.
template <class Work>
void for_each_job(const detail::LaneTable& table, const u8* from, i64 stride, u32 bytes, u64 count, u8* to,
                  u64 output_bytes, const Work& work) {
  detail::LaneJob job;
  job.bytes = bytes;
  job.next_job = static_cast<u64>(stride) * table.lanes;
  for (u64 done = 0; done < count; done += job.lanes) {
    job.lanes = static_cast<unsigned>(std::min<u64>(count - done, table.lanes));
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      job.from[lane] = from + static_cast<i64>(done + lane) * stride;
      job.to[lane] = to + (done + lane) * output_bytes;
    }
    if (job.lanes < table.lanes) fill_lanes(job.from, job.lanes);
    work(job, done);
  }
}

}  // namespace merklize::cpu
