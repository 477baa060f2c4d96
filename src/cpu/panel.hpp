// Copies rows of any layout into a panel, which stays in the cache and holds them as vector lanes want them: for each
// group of rows, a vector for each 32-bit word of their messages, encoded. It is compiled once for all hashes.
#pragma once

#include <optional>
#include <vector>

#include "plan/feed.hpp"
#include "support/host_buffer.hpp"

namespace merklize::cpu {

/// A panel is read a column at a time, and memory is fast only for runs of several cache lines.
inline constexpr u64 rows_in_a_run = 128;

/// Where the words of a layer's messages lie, in the order of their addresses.
struct Panels {
  /// Words of one row that are neighbours in memory, whatever their order in the message.
  struct Stretch {
    /// From the lowest address of its part.
    u64 offset;
    /// The index of its first word in `places`.
    u32 first;
    u32 words;
  };

  /// Matrices that follow each other in the message, and have their rows in the same places.
  struct Part {
    const detail::Segment* segment;
    u32 first_word;
    u32 end_word;
    const u8* lowest = nullptr;
    std::vector<Stretch> stretches = {};
  };

  /// For at most `bytes` after the first `skipped` of each message. There are none unless those are aligned words, and
  /// few enough for a cache.
  static std::optional<Panels> of(const Feed& feed, unsigned layer, u32 skipped, u32 bytes);

  /// With the tag.
  u32 bytes = 0;
  u32 tag_bytes = 0;
  std::vector<Part> parts = {};
  /// Each word's place in the message.
  std::vector<u32> places = {};
};

class Panel {
 public:
  /// `rows` is the most that the caller has. `layout` must outlive it.
  Panel(const Panels& layout, unsigned vector_bytes, u64 rows);

  /// The rows that it takes at a time, which are whole groups.
  [[nodiscard]] u64 capacity() const { return rows_.size(); }
  void fill(u64 tree, Span<const u64> indices);
  /// The first word of a row. Its next is a vector on.
  [[nodiscard]] const u8* words_of(u64 row) const {
    return vectors_ + row / lanes_ * group_bytes_ + row % lanes_ * sizeof(u32);
  }

 private:
  template <class Word>
  friend class PanelFiller;

  const Panels& layout_;
  unsigned lanes_;
  u64 group_bytes_;
  /// Where each row has the lowest address of the part that is being copied.
  std::vector<const u8*> rows_;
  /// For each group, whether its rows are stored one after another.
  std::vector<u8> is_run_;
  HostBuffer memory_;
  u8* vectors_;
};

}  // namespace merklize::cpu
