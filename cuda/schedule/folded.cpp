#include "schedule/folded.hpp"

#include <algorithm>
#include <utility>

#include "merklize/detail/rows/row.hpp"
#include "schedule/rows.hpp"
#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::ceil_div;
using detail::Segment;
using detail::warp_threads;

/// Whether the strips of each column follow each other, and a kernel can count its words in 32 bits.
bool has_strips(const Segment& segment) {
  const i64 cell_bytes = i64{1} << segment.log_element;
  return cell_bytes >= 4 && segment.row_stride == cell_bytes && segment.leaf_stride == cell_bytes << segment.log_runs &&
         !segment.is_bit_reversed && segment.lift == 0 && std::in_range<int>(segment.leaves * segment.leaf_stride / 4);
}

/// Zero unless the layer's leaves are folded, in a way that the kernel is the quickest for.
u32 folded_bytes(const Feed& feed, unsigned layer) {
  const Segment& first = feed.first_segment(layer);
  const auto suits = [&](const Segment& segment) {
    return 1U << segment.log_runs >= tuning.least_folded_rows && has_strips(segment) &&
           segment.leaf_stride == first.leaf_stride && segment.encoding == first.encoding;
  };
  if (!std::ranges::all_of(feed.segments(layer), suits) || first.leaf_stride > i64{tuning.most_strip_bytes} ||
      first.leaves < warp_threads || feed.leaf_rule().kind != detail::LeafRule::Kind::whole)
    return 0;
  return 4 * count_words(feed.segments().data(), feed.message(layer));
}

/// Past the last unit, they lead to the zeros.
void fill_offsets(detail::FoldedJob& job, Span<const Segment> segments) {
  std::ranges::fill(job.offsets.items, job.bytes);
  u32* next = &job.offsets[0];
  u32 start = 0;
  for (const Segment& segment : segments) {
    for (u32 row = 0; row < 1U << segment.log_runs; ++row) {
      for (u32 at = 0; at < segment.run_bytes; at += job.unit) {
        const u32 strip = start + (at >> segment.log_element << job.log_strip_bytes);
        *next++ = strip + (row << segment.log_element) + byte_in_cell(segment, at, job.unit);
      }
    }
    start += segment.leaf_bytes();
  }
}

}  // namespace

std::optional<FoldedLaunch> plan_folded(const Layers& layers, const Feed& feed, unsigned layer, const Target& target) {
  const detail::Blueprint& blueprint = layers.blueprint;
  const u32 bytes = target.kernels.takes_folded_leaves ? folded_bytes(feed, layer) : 0;
  if (bytes == 0 || bytes > detail::max_folded_bytes || share_of(blueprint, layer, target) < tuning.least_folded_leaves)
    return std::nullopt;
  const Segment& first = feed.first_segment(layer);
  const u32 unit = std::ranges::min(feed.segments(layer), {}, &Segment::unit).unit;
  const LayerMemory output = layers.output(layer);
  // A pitch that is an odd multiple of 16 puts neighbouring leaves in different banks.
  detail::FoldedJob job{.message = feed.message(layer),
                        .output = output.start,
                        .tree_stride = static_cast<u64>(output.tree_stride),
                        .trees = static_cast<u32>(blueprint.trees),
                        .leaves = static_cast<u32>(first.leaves),
                        .bytes = bytes,
                        .log_strip_bytes = u32{first.log_element} + first.log_runs,
                        .unit = unit,
                        .encoding = first.encoding,
                        .pitch = detail::round_up(bytes + unit, 16U) | 16,
                        .offsets = {}};
  const u32 shared_bytes = warp_threads * job.pitch + (bytes >> job.log_strip_bytes) * u32{sizeof(u64)};
  const u32 resident = target.shared_bytes / shared_bytes;
  if (resident < tuning.least_folded_warps) return std::nullopt;
  fill_offsets(job, feed.segments(layer));
  const u64 bands_each = ceil_div(tuning.folded_task_cost, cost_of_row(blueprint, feed, layer));
  return FoldedLaunch{
      job, {ceil_div(first.leaves, warp_threads * bands_each), blueprint.trees, warp_threads, shared_bytes, resident}};
}

}  // namespace merklize::gpu
