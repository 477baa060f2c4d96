#include "cpu/row_order.hpp"

#include <algorithm>
#include <bit>

namespace merklize::cpu {
namespace {

void place_by_stripe(u64 stripes, Span<u32> places) {
  u32* next = places.data();
  for (u64 stripe = 0; stripe < std::min<u64>(stripes, places.size()); ++stripe) {
    for (u64 place = stripe; place < places.size(); place += stripes) *next++ = static_cast<u32>(place);
  }
}

}  // namespace

RowOrder order_rows(const Feed& feed, unsigned layer, const RowRuns& rows) {
  const detail::Segment& segment = feed.widest_segment(layer);
  const u64 count = rows.runs * rows.count;
  RowOrder order{std::vector<u64>(count), std::vector<u32>(count)};
  if (segment.is_bit_reversed && std::has_single_bit(count)) {
    for (u64 at = 0; at < count; ++at) order.places[at] = static_cast<u32>(detail::reverse_bits(at, ceil_log2(count)));
  } else {
    place_by_stripe(u64{1} << segment.log_stripes, order.places);
  }
  const unsigned bits_in_run = ceil_log2(rows.count);
  for (u64 at = 0; at < count; ++at) {
    const u64 run = u64{order.places[at]} >> bits_in_run;
    order.indices[at] = rows.first + run * (rows.step - rows.count) + order.places[at];
  }
  return order;
}

}  // namespace merklize::cpu
