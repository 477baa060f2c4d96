#include "schedule/folded.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <utility>

#include "schedule/rows.hpp"
#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::ceil_div;
using detail::FoldedChunksJob;
using detail::FoldedLayer;
using detail::round_up;
using detail::Segment;
using detail::warp_threads;

/// Whether the strips of each column follow each other and fit in slabs, and a kernel can count its words in 32 bits.
bool has_strips(const Segment& segment) {
  const i64 cell_bytes = i64{1} << segment.log_element;
  return cell_bytes >= 4 && segment.row_stride == cell_bytes && segment.leaf_stride == cell_bytes << segment.log_runs &&
         segment.leaves * segment.leaf_stride % 16 == 0 && segment.leaf_stride <= i64{detail::max_slab_bytes} &&
         !segment.is_bit_reversed && segment.lift == 0 && std::in_range<int>(segment.leaves * segment.leaf_stride / 4);
}

/// Zero unless the layer's leaves are folded, in a way that the kernels take.
u32 folded_bytes(const Feed& feed, unsigned layer) {
  const Segment& first = feed.first_segment(layer);
  const auto suits = [&](const Segment& segment) {
    return segment.log_runs > 0 && has_strips(segment) && segment.leaf_stride == first.leaf_stride &&
           segment.encoding == first.encoding;
  };
  if (!std::ranges::all_of(feed.segments(layer), suits) || first.leaves < warp_threads) return 0;
  const u32 words = count_words(feed.segments().data(), feed.message(layer));
  return feed.leaf_rule().tag_bytes() == 0 && allows_words(feed.leaf_rule(), words) ? 4 * words : 0;
}

/// The cache need hold only one matrix of a leaf at a time, and only one line of each strip. What it misses of a leaf
/// of two rows is read only twice.
bool suits_cache(const Feed& feed, unsigned layer, u32 bytes, const Target& target) {
  const Segment& widest = feed.widest_segment(layer);
  const u32 longest = widest.leaf_bytes();
  if (widest.log_runs == 1) {
    const bool can_read_twice = target.memory_bytes_a_cycle >= tuning.spare_bandwidth * target.multiprocessors;
    return can_read_twice || feed.segments(layer).size() < feed.segments().size() ||
           longest < tuning.least_folded_pair_bytes || bytes > tuning.most_folded_pair_bytes;
  }
  const u64 lines = widest.leaf_stride / cache_line_bytes;
  if (lines > 1) return bytes / lines <= tuning.most_cached_line_bytes;
  return longest < bytes && longest <= tuning.most_cached_joined_bytes && bytes >= tuning.least_cached_leaf_bytes;
}

u32 piece_bytes_of(const Feed& feed, u32 bytes) {
  return feed.leaf_rule().has_pieces() ? std::min(feed.leaf_rule().longest_piece(), bytes) : bytes;
}

/// The dropped layers that a launch for this one goes through.
unsigned climbs_of(const Layers& layers, unsigned layer) { return layer == 0 ? layers.first_placed() : 0; }

FoldedLayer describe(const Layers& layers, const Feed& feed, unsigned layer, u32 bytes, u32 band_leaves) {
  const Segment& first = feed.first_segment(layer);
  const u32 log_strip_bytes = u32{first.log_element} + first.log_runs;
  u32 slab_leaves = detail::max_slab_bytes >> log_strip_bytes;
  while (band_leaves % slab_leaves != 0 || (slab_leaves << log_strip_bytes) % 16 != 0) --slab_leaves;
  const u32 slab_bytes = slab_leaves << log_strip_bytes;
  // Gaps keep the leaves of different slabs in different banks. Full slabs always have them.
  const bool has_gaps = slab_leaves < band_leaves || slab_bytes == detail::max_slab_bytes;
  const LayerMemory output = layers.output(layer + climbs_of(layers, layer));
  const u32 unit = std::ranges::min(feed.segments(layer), {}, &Segment::unit).unit;
  return {.message = feed.message(layer),
          .output = output.start,
          .tree_stride = static_cast<u64>(output.tree_stride),
          .trees = static_cast<u32>(layers.blueprint.trees),
          .leaves = static_cast<u32>(first.leaves),
          .bytes = bytes,
          .log_strip_bytes = log_strip_bytes,
          .unit = feed.leaf_rule().has_pieces() ? std::gcd(unit, layers.blueprint.digest_bytes) : unit,
          .encoding = first.encoding,
          .band_leaves = band_leaves,
          .slab_leaves = slab_leaves,
          .slabs = band_leaves / slab_leaves,
          .slab_pitch = has_gaps ? slab_bytes + 16 : slab_bytes,
          .has_zeros = (bytes | piece_bytes_of(feed, bytes)) % detail::folded_block_bytes != 0};
}

bool can_be_whole(const Feed& feed, unsigned layer) {
  return !feed.leaf_rule().has_pieces() && feed.first_segment(layer).leaf_stride >= 16;
}

/// Whether the leaves' warps can go on to the first layer that has a place.
bool can_climb(const Layers& layers, const Target& target) {
  const detail::Blueprint& blueprint = layers.blueprint;
  const unsigned top = layers.first_placed();
  const auto has_rows = [](const detail::Step& step) { return step.matrices > 0; };
  return top <= detail::max_folded_climbs && blueprint.node_rule == detail::NodeRule::ordered &&
         blueprint.shared_prefixes.empty() && blueprint.geometry.leaves % (warp_threads << top) == 0 &&
         std::ranges::none_of(std::span(blueprint.steps).subspan(1, top), has_rows) &&
         share_of(blueprint, top, target) >= tuning.least_folded_threads;
}

std::optional<RowsLaunch> plan_whole(const Layers& layers, const Feed& feed, unsigned layer, u32 bytes,
                                     const Target& target) {
  if (!can_be_whole(feed, layer) || bytes > detail::max_whole_folded_bytes) return std::nullopt;
  const unsigned climbs = climbs_of(layers, layer);
  detail::FoldedJob job{describe(layers, feed, layer, bytes, warp_threads), climbs, {}, {}};
  const u32 shared_bytes = job.layer.band_bytes() + job.layer.table_bytes();
  const u32 resident = target.shared_bytes / shared_bytes;
  if (resident < tuning.least_folded_warps) return std::nullopt;
  for (u32 i = 0; i * job.layer.unit < round_up(bytes, detail::folded_block_bytes); ++i)
    job.places[i] = job.layer.place(feed.segments().data(), i * job.layer.unit, bytes);
  const u64 cost = feed.cost_of_row(layer, layers.blueprint.hash.info()) << climbs;
  const u64 blocks = ceil_div(job.layer.leaves, (warp_threads << climbs) * ceil_div(tuning.folded_task_cost, cost));
  return RowsLaunch{job, {blocks, job.layer.trees, warp_threads, shared_bytes, resident}, u64{1} << layer};
}

/// A warp copies as many of a band's slabs at once as fit in the longest.
u32 count_copies(const FoldedLayer& layer) {
  return ceil_div(layer.columns() * layer.slabs, detail::max_slab_bytes / (layer.slab_leaves << layer.log_strip_bytes));
}

/// The band that hashes fastest. A longer one fills its warp's steps better, and leaves room for fewer buffers.
std::optional<FoldedChunksJob> choose_band(const Layers& layers, const Feed& feed, unsigned layer, u32 bytes,
                                           const Target& target) {
  constexpr u32 least_buffers = 4;
  const detail::LeafOutline outline(bytes, piece_bytes_of(feed, bytes),
                                    feed.leaf_rule().has_pieces() ? layers.blueprint.digest_bytes : 0);
  // A band is copied 16 bytes at a time.
  const u32 fewest = feed.first_segment(layer).leaf_stride < 16 ? 2 : 1;
  const u32 most = std::min(warp_threads, target.shared_bytes / least_buffers / bytes);
  std::optional<FoldedChunksJob> best;
  double best_speed = tuning.least_chunked_speed;
  for (u32 leaves = fewest; leaves <= most; leaves += fewest) {
    FoldedChunksJob job{describe(layers, feed, layer, bytes, leaves), outline};
    if (!std::in_range<u16>(job.buffer_bytes()) || job.buffer(least_buffers) > target.shared_bytes) continue;
    job.buffers = std::min((target.shared_bytes - job.buffer(0)) / job.buffer_bytes(), detail::max_folded_buffers);
    // A multiprocessor has four schedulers.
    if (job.buffers > detail::sharing_warps) job.buffers -= job.buffers % 4;
    const u32 percent = tuning.speed_with_buffers[std::min(job.buffers, detail::sharing_warps + 1) - least_buffers];
    const double steps = job.steps + tuning.band_cost + count_copies(job.layer) / tuning.copies_a_step;
    const double speed = percent * leaves * outline.blocks() / (warp_threads * steps);
    if (speed >= best_speed) best = job, best_speed = speed;
  }
  return best;
}

std::optional<RowsLaunch> plan_chunks(const Layers& layers, const Feed& feed, unsigned layer, u32 bytes,
                                      const Target& target) {
  if (layers.blueprint.hash.info().chunk_bytes == 0 || !layers.can_hash_ahead(layer) ||
      bytes < (can_be_whole(feed, layer) ? tuning.least_chunked_folded_bytes : tuning.least_bytes_only_chunked))
    return std::nullopt;
  const std::optional<FoldedChunksJob> job = choose_band(layers, feed, layer, bytes, target);
  if (!job) return std::nullopt;
  const u32 blocks = count_blocks(*job, target.multiprocessors);
  return RowsLaunch{
      *job, {blocks, job->layer.trees, detail::folded_chunks_threads, target.shared_bytes}, u64{1} << layer};
}

}  // namespace

u32 count_blocks(const FoldedChunksJob& job, u32 multiprocessors) {
  const u32 trees = job.layer.trees;
  // Blocks run in waves, and each loses about a band for each warp as it begins and ends.
  const auto blocks_in = [&](u32 waves) { return std::clamp(waves * multiprocessors / trees, 1U, job.bands); };
  const auto time_with = [&](u32 waves) {
    const u32 blocks = blocks_in(waves);
    return ceil_div(u64{blocks} * trees, multiprocessors) * (ceil_div(job.bands, blocks) + job.warps());
  };
  return blocks_in(std::ranges::min(std::views::iota(1U, 9U), {}, time_with));
}

std::optional<RowsLaunch> plan_folded(const Layers& layers, const Feed& feed, unsigned layer, bool has_company,
                                      const Target& target) {
  const HashInfo& hash = layers.blueprint.hash.info();
  const bool has_output = layers.can_hash_ahead(layer) || (layer == 0 && can_climb(layers, target));
  const u32 bytes = has_output && target.kernels.takes_folded_leaves ? folded_bytes(feed, layer) : 0;
  if (bytes == 0 || suits_cache(feed, layer, bytes, target)) return std::nullopt;
  const u32 threads = hash.chunk_bytes > 0 ? ceil_div(bytes, hash.chunk_bytes) : 1;
  const u64 least_threads = has_company ? tuning.least_folded_threads_in_company : tuning.least_folded_threads;
  if (share_of(layers.blueprint, layer, target) * threads < least_threads) return std::nullopt;
  const std::optional<RowsLaunch> by_chunks = plan_chunks(layers, feed, layer, bytes, target);
  return by_chunks ? by_chunks : plan_whole(layers, feed, layer, bytes, target);
}

}  // namespace merklize::gpu
