#include "plan/feed.hpp"

#include <algorithm>
#include <cstring>

#include "plan/segment.hpp"

namespace merklize {
namespace {

template <unsigned Words>
void copy_in_blocks(detail::MessageReader& reader, u8* to, u64 bytes) {
  Array<u32, Words> block;
  for (; bytes >= sizeof block; bytes -= sizeof block, to += sizeof block) {
    reader(block, sizeof block);
    std::memcpy(to, &block, sizeof block);
  }
  if (bytes == 0) return;
  reader(block, static_cast<u32>(bytes));
  std::memcpy(to, &block, bytes);
}

}  // namespace

Feed::Feed(const detail::Blueprint& blueprint, const Sources& sources) : leaf_rule_(blueprint.leaf_rule) {
  if (sources.empty()) return;
  segments_.reserve(sources.size());
  for (unsigned layer = blueprint.has_given_leaves ? 1 : 0; layer < blueprint.steps.size(); ++layer) {
    const detail::Step& step = blueprint.steps[layer];
    for (unsigned i = 0; i < step.matrices; ++i) {
      const Matrix& matrix = sources[blueprint.hashing_order[step.first_matrix + i]];
      add(layer, matrix,
          ceil_log2(blueprint.geometry.nodes(layer)) - ceil_log2(matrix.rows >> matrix.log_rows_per_leaf));
    }
  }
}

void Feed::add(unsigned layer, const Matrix& matrix, unsigned lift) {
  const u32 tag_bytes = leaf_rule_.tag_bytes();
  messages_.resize(layer + 1);
  detail::Message& message = messages_[layer];
  const bool is_first = message.segments == 0;
  if (is_first) message = {static_cast<u32>(segments_.size()), 0, tag_bytes, tag_bytes};
  const u64 position = message.other_bytes - tag_bytes + (is_first ? 0 : first_segment(layer).leaf_bytes());
  segments_.push_back(make_segment(matrix, position | leaf_rule_.piece_bytes, lift, tag_bytes));
  ++message.segments;
  if (!is_first) message.other_bytes += segments_.back().leaf_bytes();
}

const detail::Segment& Feed::widest_segment(unsigned layer) const {
  return *std::ranges::max_element(segments(layer), {}, &detail::Segment::leaf_bytes);
}

u64 Feed::cost_of_row(unsigned layer, const HashInfo& hash) const {
  if (message(layer).segments == 0) return 0;
  const detail::Segment& first = first_segment(layer);
  const u64 bytes =
      first.layout == Layout::ragged ? first.extent / std::max<u64>(first.leaves, 1) : message_bytes(layer);
  return detail::ceil_div(std::max<u64>(bytes, 1), hash.block_bytes) * hash.cost;
}

detail::Form Feed::form(unsigned layer) const {
  const detail::Message whole = message(layer);
  return whole.segments == 1 && whole.tag_bytes == 0 ? first_segment(layer).form : detail::Form::other;
}

const detail::Segment* Feed::packed_digests() const {
  const bool is_prehashed = leaf_rule_.kind == detail::LeafRule::Kind::prehashed;
  return is_prehashed && form(0) == detail::Form::packed_rows ? segments_.data() : nullptr;
}

void copy_message(detail::MessageReader& reader, u8* to, u64 bytes, u32 block_bytes) {
  // A reader loads 16 bytes at a time only into blocks that keep it at a multiple of that.
  (block_bytes % 16 == 0 ? copy_in_blocks<16> : copy_in_blocks<34>)(reader, to, bytes);
}

}  // namespace merklize
