#include "schedule/ahead_rows.hpp"

#include <algorithm>

#include "schedule/rows.hpp"

namespace merklize::gpu {
namespace {

using detail::AheadLayer;
using detail::Copying;
using detail::Segment;
using detail::warp_threads;

/// So many stripes of bit-reversed rows give a whole cache line of digests.
constexpr unsigned log_reversed_stripes = 2;
/// A layer with no more slots than this takes no longer for any that are empty.
constexpr u64 few_slots = 4096;

Copying copying_of(const AheadLayer& rows, const Segment& first) {
  if (rows.stride == 0) return Copying::along_rows;
  if (std::cmp_equal(rows.stride, rows.unit))
    return rows.stripe_rows * rows.unit % 16 == 0 ? Copying::down_columns : Copying::own_rows;
  const bool has_lines = first.run_bytes > rows.unit && std::cmp_equal(first.column_stride, 1U << first.log_element);
  return has_lines ? Copying::along_rows : Copying::own_rows;
}

}  // namespace

std::optional<AheadLayer> describe_rows(const Feed& feed, unsigned layer, u32 block_bytes) {
  const u32 words = count_words(feed.segments().data(), feed.message(layer));
  if (words == 0 || !allows_words(feed.leaf_rule(), words)) return std::nullopt;
  const Segment& first = feed.first_segment(layer);
  AheadLayer rows{};
  rows.message = feed.message(layer);
  rows.bytes = 4 * words;
  rows.unit = block_bytes % 16 == 0 ? 16 : block_bytes % 8 == 0 ? 8 : 4;
  rows.stride = static_cast<int>(first.leaf_stride);
  rows.encoding = first.encoding;
  rows.sharers = 1;
  for (const Segment& segment : feed.segments(layer)) {
    if (!segment.shares_order_and_encoding(first) || segment.lift != 0) return std::nullopt;
    rows.unit = std::min<u32>(rows.unit, segment.unit);
    if (segment.leaf_stride != first.leaf_stride) rows.stride = 0;
  }
  rows.log_stripes = first.log_stripes;
  if (first.is_bit_reversed) {
    rows.reversed_bits = static_cast<u8>(ceil_log2(first.leaves));
    rows.log_stripes = first.leaves >= warp_threads << log_reversed_stripes ? log_reversed_stripes : 0;
  }
  rows.stripe_rows = static_cast<u32>(first.leaves >> rows.log_stripes);
  const u64 slots = detail::round_up(u64{rows.stripe_rows}, warp_threads) << rows.log_stripes;
  if (slots > std::max(2 * first.leaves, few_slots) || slots > u64{1} << 30) return std::nullopt;
  rows.bands = static_cast<u32>(slots / warp_threads);
  rows.whole_bands = rows.stripe_rows / warp_threads << rows.log_stripes;
  rows.copying = copying_of(rows, first);
  return rows;
}

}  // namespace merklize::gpu
