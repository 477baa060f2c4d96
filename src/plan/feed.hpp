// A build's sources, made ready to read.
#pragma once

#include <vector>

#include "merklize/detail/rows/reader.hpp"
#include "merklize/plan.hpp"

namespace merklize {

class Feed {
 public:
  explicit Feed(const detail::LeafRule& rule = {}) : leaf_rule_(rule) {}
  /// The sources have the plan's shape, or there are none. Given leaves get no message.
  Feed(const detail::Blueprint& blueprint, const Sources& sources);

  /// Adds a matrix to the message of a layer, which is the highest so far. It is 2^lift times shorter than that layer.
  void add(unsigned layer, const Matrix& matrix, unsigned lift = 0);

  /// In the order of hashing.
  [[nodiscard]] const std::vector<detail::Segment>& segments() const { return segments_; }
  [[nodiscard]] const detail::LeafRule& leaf_rule() const { return leaf_rule_; }
  /// It has no segments if no matrix enters the layer.
  [[nodiscard]] detail::Message message(unsigned layer) const {
    return layer < messages_.size() ? messages_[layer] : detail::Message{};
  }
  /// These five are for a layer that has a message.
  [[nodiscard]] Span<const detail::Segment> segments(unsigned layer) const {
    return {&first_segment(layer), messages_[layer].segments};
  }
  [[nodiscard]] const detail::Segment& first_segment(unsigned layer) const {
    return segments_[messages_[layer].first_segment];
  }
  [[nodiscard]] const detail::Segment& widest_segment(unsigned layer) const;
  [[nodiscard]] detail::MessageReader reader(unsigned layer, u64 tree, u64 index) const {
    return {segments_.data(), messages_[layer], tree, index};
  }
  /// For rows that are not ragged.
  [[nodiscard]] u32 message_bytes(unsigned layer) const {
    return messages_[layer].other_bytes + first_segment(layer).leaf_bytes();
  }
  /// In BLAKE3 compressions, and on average if rows are ragged. Zero for a layer with no message.
  [[nodiscard]] u64 cost_of_row(unsigned layer, const HashInfo& hash) const;
  /// That of the message's segment, if it has only one and no tag.
  [[nodiscard]] detail::Form form(unsigned layer) const;
  /// The leaves, if they are prehashed and lie like a layer of nodes.
  [[nodiscard]] const detail::Segment* packed_digests() const;

 private:
  detail::LeafRule leaf_rule_;
  std::vector<detail::Segment> segments_;
  std::vector<detail::Message> messages_;
};

/// Copies the next `bytes` bytes of a message in host memory. The reader has come so far in blocks of `block_bytes`.
void copy_message(detail::MessageReader& reader, u8* to, u64 bytes, u32 block_bytes = 64);

}  // namespace merklize
