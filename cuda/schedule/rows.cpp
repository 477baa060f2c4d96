#include "schedule/rows.hpp"

#include <algorithm>
#include <utility>

#include "merklize/detail/rows/word_reader.hpp"

namespace merklize::gpu {
namespace {

using detail::Segment;

/// A word reader multiplies a leaf's number by its stride in 32 bits, with their signs.
bool suits_word_reader(const Segment& segment) {
  return segment.is_words() && segment.run_bytes > 0 && std::in_range<int>(segment.leaf_stride) &&
         std::in_range<int>(segment.leaves << segment.lift);
}

/// From the last segment back, so that each knows the rest of its group.
void form_groups(Span<Segment> message) {
  const Segment* next = nullptr;
  for (std::size_t i = message.size(); i-- > 0; next = &message[i]) {
    Segment& segment = message[i];
    const bool joins = next != nullptr && segment.shares_offsets(*next);
    segment.group_end = joins ? next->group_end : static_cast<u16>(segment.first_word + segment.table_words);
    segment.group_segments = joins ? next->group_segments + 1 : 1;
    segment.group_unit = joins ? std::min(next->group_unit, segment.unit) : segment.unit;
  }
}

/// Gives the words of a message their places in a table of addresses, from `first_word`. Says where they end.
u32 lay_out_message(detail::AnyRows& rows, const detail::Message& message, u32 first_word) {
  const Span<Segment> segments(&rows.segments[message.first_segment], message.segments);
  for (Segment& segment : segments) {
    segment.first_word = static_cast<u16>(first_word);
    segment.table_words = static_cast<u16>(segment.leaf_bytes() / 4);
    first_word += segment.table_words;
  }
  form_groups(segments);
  return detail::round_up(first_word, 2U);
}

}  // namespace

u32 count_words(const Segment* segments, const detail::Message& message) {
  const Span<const Segment> own(segments + message.first_segment, message.segments);
  if (!std::ranges::all_of(own, suits_word_reader)) return 0;
  return (message.other_bytes + own[0].leaf_bytes()) / 4;
}

bool allows_words(const detail::LeafRule& rule, u32 words) {
  if (rule.kind == detail::LeafRule::Kind::in_pieces)
    return rule.piece_bytes % 4 == 0 && rule.pieces(4 * words) <= detail::few_pieces;
  return rule.kind != detail::LeafRule::Kind::prehashed;
}

detail::AnyRows any_rows(const Feed& feed, unsigned first, unsigned layers, u32 hashed_ahead) {
  detail::AnyRows rows;
  rows.rule = feed.leaf_rule();
  for (unsigned step = 0; step < layers; ++step) {
    if ((hashed_ahead >> step & 1) == 0) rows.messages[step] = feed.message(first + step);
  }
  std::ranges::copy(feed.segments(), &rows.segments[0]);
  return rows;
}

bool lay_out_words(detail::AnyRows& rows, Grid& grid) {
  u32 words = 0;
  for (const detail::Message& message : rows.messages.items) {
    if (message.segments == 0) continue;
    const u32 more = count_words(&rows.segments[0], message);
    if (more == 0 || words + more > detail::max_table_words || !allows_words(rows.rule, more)) return false;
    if (words == 0) rows.first_segment = message.first_segment;
    rows.end_segment = message.first_segment + message.segments;
    words = lay_out_message(rows, message, words);
  }
  rows.table_offset = detail::round_up(grid.shared_bytes, sizeof(detail::AddressPair));
  const u32 shared_bytes = rows.table_offset + words * static_cast<u32>(sizeof(u64));
  if (shared_bytes > max_shared_bytes) return false;
  grid.shared_bytes = shared_bytes;
  return true;
}

bool has_only_lines(const detail::AnyRows& rows, const detail::TileJob& job) {
  const auto has_rows = [](const detail::Message& message) { return message.segments > 0; };
  const auto injects = [](const detail::Turn& turn) { return turn.has(detail::Turn::injects); };
  return job.input == nullptr && rows.messages[0].segments == 1 && rows.segments[0].is_plain_line() &&
         rows.rule.kind != detail::LeafRule::Kind::prehashed && rows.resumed.done == 0 &&
         std::ranges::count_if(rows.messages.items, has_rows) == 1 && std::ranges::none_of(job.turn.items, injects);
}

void order_by_length(detail::AnyRows& rows, Grid& grid, u32 width) {
  rows.walk = detail::Walk::by_length;
  rows.table_offset = detail::round_up(grid.shared_bytes, 16U);
  grid.shared_bytes = rows.table_offset + detail::length_classes * sizeof(u32) + width * sizeof(u16);
}

}  // namespace merklize::gpu
