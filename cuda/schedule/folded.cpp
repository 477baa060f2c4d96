#include "schedule/folded.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "schedule/rows.hpp"
#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::ceil_div;
using detail::FoldedLayer;
using detail::round_up;
using detail::Segment;
using detail::warp_threads;

/// Whether the strips of each column follow each other and fit in slabs, and a kernel can count its words in 32 bits.
bool has_strips(const Segment& segment) {
  const i64 cell_bytes = i64{1} << segment.log_element;
  return cell_bytes >= 4 && segment.row_stride == cell_bytes && segment.leaf_stride == cell_bytes << segment.log_runs &&
         segment.leaf_stride >= 16 && segment.leaf_stride <= i64{detail::max_slab_bytes} && !segment.is_bit_reversed &&
         segment.lift == 0 && std::in_range<int>(segment.leaves * segment.leaf_stride / 4);
}

/// Zero unless the layer's leaves are folded, in a way that the kernels take.
u32 folded_bytes(const Feed& feed, unsigned layer) {
  const Segment& first = feed.first_segment(layer);
  const auto suits = [&](const Segment& segment) {
    return 1U << segment.log_runs >= tuning.least_folded_rows && has_strips(segment) &&
           segment.leaf_stride == first.leaf_stride && segment.encoding == first.encoding;
  };
  if (!std::ranges::all_of(feed.segments(layer), suits) || first.leaves < warp_threads ||
      feed.leaf_rule().kind != detail::LeafRule::Kind::whole)
    return 0;
  return 4 * count_words(feed.segments().data(), feed.message(layer));
}

/// The cache need hold only one matrix of a leaf at a time, and only one line of each strip.
bool suits_cache(Span<const Segment> segments, u32 bytes) {
  const u32 longest = longest_leaf_bytes(segments);
  const u64 lines = segments[0].leaf_stride / cache_line_bytes;
  if (lines > 1) return longest / lines <= tuning.most_cached_line_bytes;
  return longest < bytes && longest <= tuning.most_cached_matrix_bytes && bytes >= tuning.least_cached_leaf_bytes;
}

FoldedLayer describe(const Layers& layers, const Feed& feed, unsigned layer, u32 bytes, u32 band_leaves) {
  const Segment& first = feed.first_segment(layer);
  const u32 log_strip_bytes = u32{first.log_element} + first.log_runs;
  u32 slab_leaves = detail::max_slab_bytes >> log_strip_bytes;
  while (band_leaves % slab_leaves != 0) --slab_leaves;
  const u32 slab_bytes = slab_leaves << log_strip_bytes;
  // Gaps keep the leaves of different slabs in different banks. Full slabs always have them.
  const bool has_gaps = slab_leaves < band_leaves || slab_bytes == detail::max_slab_bytes;
  const LayerMemory output = layers.output(layer);
  return {.message = feed.message(layer),
          .output = output.start,
          .tree_stride = static_cast<u64>(output.tree_stride),
          .trees = static_cast<u32>(layers.blueprint.trees),
          .leaves = static_cast<u32>(first.leaves),
          .bytes = bytes,
          .log_strip_bytes = log_strip_bytes,
          .encoding = first.encoding,
          .band_leaves = band_leaves,
          .slab_leaves = slab_leaves,
          .slabs = band_leaves / slab_leaves,
          .slab_pitch = has_gaps ? slab_bytes + 16 : slab_bytes};
}

std::optional<FoldedLaunch> plan_whole(const FoldedLayer& layer, const Feed& feed, u32 unit, u64 cost,
                                       const Target& target) {
  const u32 shared_bytes = layer.band_bytes() + layer.table_bytes();
  const u32 resident = target.shared_bytes / shared_bytes;
  if (layer.bytes > detail::max_whole_folded_bytes || resident < tuning.least_folded_warps) return std::nullopt;
  detail::FoldedJob job{layer, unit, {}};
  for (u32 i = 0; i * unit < round_up(layer.bytes, detail::folded_block_bytes); ++i)
    job.places[i] = layer.place(feed.segments().data(), i * unit, unit);
  const u64 blocks = ceil_div(layer.leaves, warp_threads * ceil_div(tuning.folded_task_cost, cost));
  return FoldedLaunch{detail::Kernel::folded_leaves, job, {blocks, layer.trees, warp_threads, shared_bytes, resident}};
}

std::optional<FoldedLaunch> plan_chunks(const FoldedLayer& layer, u32 chunk_bytes, u32 chunks, const Target& target) {
  detail::FoldedChunksJob job{layer, chunk_bytes, chunks, 0};
  if (job.band(tuning.least_folded_warps) > target.shared_bytes) return std::nullopt;
  u32 warps = detail::max_folded_chunk_warps;
  while (job.band(warps) > target.shared_bytes) --warps;
  const u32 bands = ceil_div(layer.leaves, layer.band_leaves);
  // Blocks run in waves, and each loses about a band for each warp as it begins and ends.
  const auto time_with = [&](u32 blocks) {
    return ceil_div(u64{blocks} * layer.trees, target.multiprocessors) * (ceil_div(bands, blocks) + warps);
  };
  job.block_bands = ceil_div(bands, std::ranges::min(std::views::iota(1U, target.multiprocessors + 1), {}, time_with));
  return FoldedLaunch{detail::Kernel::folded_chunks,
                      job,
                      {ceil_div(bands, job.block_bands), layer.trees, warps * warp_threads, target.shared_bytes}};
}

}  // namespace

std::optional<FoldedLaunch> plan_folded(const Layers& layers, const Feed& feed, unsigned layer, const Target& target) {
  const detail::Blueprint& blueprint = layers.blueprint;
  const u32 bytes = target.kernels.takes_folded_leaves ? folded_bytes(feed, layer) : 0;
  if (bytes == 0 || suits_cache(feed.segments(layer), bytes)) return std::nullopt;
  const u32 chunk_bytes = blueprint.hash.info().chunk_bytes;
  const u32 threads = chunk_bytes > 0 && bytes >= tuning.least_chunked_folded_bytes ? ceil_div(bytes, chunk_bytes) : 1;
  if (threads > warp_threads || share_of(blueprint, layer, target) * threads < tuning.least_folded_threads)
    return std::nullopt;
  const FoldedLayer folded = describe(layers, feed, layer, bytes, warp_threads / threads);
  if (threads > 1) return plan_chunks(folded, chunk_bytes, threads, target);
  const u32 unit = std::ranges::min(feed.segments(layer), {}, &Segment::unit).unit;
  return plan_whole(folded, feed, unit, feed.cost_of_row(layer, blueprint.hash.info()), target);
}

}  // namespace merklize::gpu
