#include "schedule/rows.hpp"

#include <algorithm>
#include <utility>

#include "merklize/detail/rows/word_reader.hpp"

namespace merklize::gpu {
namespace {

using detail::Segment;

/// A word reader multiplies a leaf's number by its stride in 32 bits, with their signs.
bool suits_word_reader(const Segment& segment) {
  return segment.has_words() && segment.missing_bytes == 0 && segment.run_bytes > 0 &&
         std::in_range<int>(segment.leaf_stride) && std::in_range<int>(segment.leaves << segment.lift);
}

/// The most bytes that always lie together and aligned.
u8 unit_of(const Segment& segment) {
  const u32 bits = segment.alignment | segment.run_bytes;
  return static_cast<u8>(bits & -bits);
}

bool share_an_offset(const Segment& a, const Segment& b) {
  return a.leaf_stride == b.leaf_stride && a.lift == b.lift && a.is_bit_reversed == b.is_bit_reversed && a.encoding == b.encoding;
}

/// From the last segment back, so that each knows the rest of its group.
void form_groups(Span<Segment> message) {
  const Segment* next = nullptr;
  for (std::size_t i = message.size(); i-- > 0; next = &message[i]) {
    Segment& segment = message[i];
    const bool joins = next != nullptr && share_an_offset(segment, *next);
    segment.group_end = joins ? next->group_end : static_cast<u16>(segment.first_word + segment.leaf_bytes() / 4);
    segment.group_segments = joins ? next->group_segments + 1 : 1;
    segment.group_unit = joins ? std::min(next->group_unit, unit_of(segment)) : unit_of(segment);
  }
}

}  // namespace

detail::AnyRows any_rows(const Feed& feed, unsigned first, unsigned layers) {
  detail::AnyRows rows;
  rows.rule = feed.leaf_rule();
  for (unsigned step = 0; step < layers; ++step) rows.messages[step] = feed.message(first + step);
  std::ranges::copy(feed.segments(), &rows.segments[0]);
  return rows;
}

bool lay_out_words(detail::AnyRows& rows, Grid& grid) {
  if (rows.rule.kind != detail::LeafRule::Kind::whole) return false;
  u32 words = 0;
  for (const detail::Message& message : rows.messages.items) {
    if (message.segments == 0) continue;
    if (words == 0) rows.first_segment = message.first_segment;
    rows.end_segment = message.first_segment + message.segments;
    const Span<Segment> segments(&rows.segments[message.first_segment], message.segments);
    for (Segment& segment : segments) {
      segment.first_word = static_cast<u16>(words);
      words += segment.leaf_bytes() / 4;
      if (!suits_word_reader(segment) || words > detail::max_table_words) return false;
    }
    form_groups(segments);
    words = detail::round_up(words, 2U);
  }
  rows.table_offset = detail::round_up(grid.shared_bytes, sizeof(detail::AddressPair));
  const u32 shared_bytes = rows.table_offset + words * static_cast<u32>(sizeof(u64));
  if (shared_bytes > max_shared_bytes) return false;
  grid.shared_bytes = shared_bytes;
  return true;
}

}  // namespace merklize::gpu
