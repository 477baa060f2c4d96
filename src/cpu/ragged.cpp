#include "cpu/ragged.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "lanes/jobs.hpp"

namespace merklize::cpu {
namespace {

constexpr u64 most_bins = 2048;
// Jobs prefetch what lies at least this far past the rows that have gone into bins.
constexpr i64 prefetched_distance = i64{16} << 10;

/// Rows of one class that wait for more.
struct Bin {
  u32 length_class = 0;
  u32 count = 0;
  std::array<u32, detail::max_lanes> places;
};

}  // namespace

u32 LengthClasses::of(u32 row_bytes) const {
  constexpr u32 length_bytes = 8;
  const u32 bytes = row_bytes + tag_bytes;
  if (!pads) return detail::ceil_div(bytes, block_bytes);
  return 2 * (bytes / block_bytes) + (bytes % block_bytes >= block_bytes - length_bytes ? 1 : 0);
}

// A job runs as soon as its bin is full, so memory is read nearly in order.
void for_each_ragged_job(const RaggedRows& rows, const LengthClasses& classes, unsigned lanes,
                         const std::function<void(const detail::LaneJob&)>& work) {
  const detail::Segment segment = rows.segment;
  detail::LaneJob job{};
  i64 prefetched = 0;
  const auto empty = [&](Bin& bin) {
    std::array<u32, detail::max_lanes> lengths{};
    job.lanes = std::exchange(bin.count, 0);
    u32 shortest = ~0U;
    u32 longest = 0;
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      const detail::Run row = locate_run(segment, rows.tree, rows.first + bin.places[lane]);
      job.from[lane] = segment.data + row.offset;
      job.to[lane] = rows.to + bin.places[lane] * rows.output_bytes;
      lengths[lane] = row.bytes;
      longest = std::max(longest, row.bytes);
      shortest = std::min(shortest, row.bytes);
    }
    if (job.lanes < lanes) fill_lanes(job.from, job.lanes);
    for (u32& length : lengths) length = longest - length;
    job.bytes = longest;
    job.missing = shortest < longest ? &lengths : nullptr;
    job.next_job = static_cast<u64>(prefetched - (job.from[0] - segment.data));
    prefetched += i64{longest} * job.lanes;
    work(job);
  };
  std::vector<Bin> bins(std::min(std::bit_ceil(rows.count), most_bins));
  for (u32 place = 0; place < rows.count; ++place) {
    const detail::Run row = locate_run(segment, rows.tree, rows.first + place);
    prefetched = std::max(prefetched, row.offset + prefetched_distance);
    const u32 length_class = classes.of(row.bytes);
    Bin& bin = bins[length_class & (bins.size() - 1)];
    if (bin.length_class != length_class && bin.count > 0) empty(bin);
    bin.length_class = length_class;
    bin.places[bin.count++] = place;
    if (bin.count == lanes) empty(bin);
  }
  for (Bin& bin : bins) {
    if (bin.count > 0) empty(bin);
  }
}

}  // namespace merklize::cpu
