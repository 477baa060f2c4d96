#include "cpu/panel.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "merklize/detail/cpu/lane_job.hpp"
#include "merklize/detail/cpu/lanes.hpp"

namespace merklize::cpu {
namespace {

using detail::cache_line_bytes;
using detail::prefetch;
using detail::Segment;

constexpr u32 max_message_bytes = u32{256} << 10;
constexpr u32 max_stretch_words = 64;

// A panel is about this large. It grows up to the second size to have `rows_in_a_run`.
constexpr u64 panel_bytes = u64{128} << 10;
constexpr u64 large_panel_bytes = u64{1536} << 10;
constexpr u64 prefetched_bytes = 4096;

bool have_same_rows(const Segment& a, const Segment& b) {
  return a.shares_offsets(b) && a.leaves == b.leaves && a.tree_stride == b.tree_stride;
}

struct PlacedWord {
  std::uintptr_t address;
  u32 place;
};

void find_stretches(Panels::Part& part, Span<PlacedWord> words, std::vector<u32>& places) {
  std::ranges::sort(words, {}, &PlacedWord::address);
  part.lowest = reinterpret_cast<const u8*>(words[0].address);  // NOLINT(performance-no-int-to-ptr)
  for (const PlacedWord& word : words) {
    const u64 offset = word.address - words[0].address;
    Panels::Stretch* last = part.stretches.empty() ? nullptr : &part.stretches.back();
    if (last != nullptr && last->words < max_stretch_words && offset == last->offset + last->words * sizeof(u32)) {
      ++last->words;
    } else {
      part.stretches.push_back({offset, static_cast<u32>(places.size()), 1});
    }
    places.push_back(word.place);
  }
}

}  // namespace

std::optional<Panels> Panels::of(const Feed& feed, unsigned layer, u32 skipped, u32 bytes) {
  const Span<const Segment> segments = feed.segments(layer);
  const auto suits = [](const Segment& segment) { return segment.is_words() && segment.leaves > 0; };
  if (!std::ranges::all_of(segments, suits) || feed.leaf_rule().kind == detail::LeafRule::Kind::prehashed)
    return std::nullopt;
  const u32 whole = feed.message_bytes(layer);
  Panels panels{std::min(bytes, whole - skipped), feed.message(layer).tag_bytes};
  if (panels.bytes > max_message_bytes || (panels.tag_bytes > 0 && panels.bytes != whole)) return std::nullopt;

  const u32 first = skipped / sizeof(u32);
  const u32 end = first + (panels.bytes - panels.tag_bytes) / sizeof(u32);
  std::vector<PlacedWord> words;
  words.reserve(end - first);
  u32 start = 0;
  for (const Segment& segment : segments) {
    const u32 stop = start + segment.leaf_bytes() / sizeof(u32);
    for (u32 word = std::max(start, first); word < std::min(stop, end); ++word) {
      const u32 place = word - first;
      if (panels.parts.empty() || (word == start && !have_same_rows(*panels.parts.back().segment, segment)))
        panels.parts.push_back({&segment, place, place});
      ++panels.parts.back().end_word;
      words.push_back({reinterpret_cast<std::uintptr_t>(word_address(segment, 0, word - start)), place});
    }
    start = stop;
  }
  panels.places.reserve(words.size());
  for (Part& part : panels.parts)
    find_stretches(part, Span<PlacedWord>(words).subspan(part.first_word, part.end_word - part.first_word),
                   panels.places);
  return panels;
}

/// Everything here is inlined into a function that names the instruction set of `Word`.
template <class Word>
class PanelFiller {
 public:
  MERKLIZE_INLINE static void fill(Panel& panel, u64 tree, Span<const u64> indices) {
    const Panels& layout = panel.layout_;
    const u64 groups = detail::ceil_div(indices.size(), lanes);
    for (const Panels::Part& part : layout.parts) {
      locate_rows(panel, part, tree, indices);
      copy_part(panel, part, groups);
      for (u64 group = 0; group < groups; ++group)
        encode(part.segment->encoding, vectors_of(panel, group) + part.first_word, part.end_word - part.first_word);
    }
    for (u64 group = 0; group < groups && layout.tag_bytes > 0; ++group)
      put_zeros_first(layout.tag_bytes, vectors_of(panel, group), layout.places.size());
  }

 private:
  static constexpr unsigned lanes = Word::count;

  MERKLIZE_INLINE static Word* vectors_of(const Panel& panel, u64 group) {
    return reinterpret_cast<Word*>(panel.vectors_ + group * panel.group_bytes_);
  }

  /// The last group is filled up with its last row.
  MERKLIZE_INLINE static void locate_rows(Panel& panel, const Panels::Part& part, u64 tree, Span<const u64> indices) {
    const Segment segment = *part.segment;
    const u8* start = part.lowest + static_cast<i64>(tree) * segment.tree_stride;
    for (u64 first = 0; first < indices.size(); first += lanes) {
      u64 first_stored = 0;
      bool is_run = true;
      for (unsigned lane = 0; lane < lanes; ++lane) {
        const u64 index = indices[std::min(first + lane, indices.size() - 1)];
        const u64 stored = stored_leaf(segment, detail::lifted_row(index, segment.lift));
        if (lane == 0) first_stored = stored;
        is_run &= stored == first_stored + lane;
        panel.rows_[first + lane] = start + static_cast<i64>(stored) * segment.leaf_stride;
      }
      panel.is_run_[first / lanes] = is_run ? 1 : 0;
    }
  }

  /// A stretch at a time through all the rows, so that a column is read as one run.
  MERKLIZE_INLINE static void copy_part(const Panel& panel, const Panels::Part& part, u64 groups) {
    const Span<const Panels::Stretch> stretches = part.stretches;
    const auto leaf_stride = static_cast<u64>(part.segment->leaf_stride);
    const u8* const* rows = panel.rows_.data();
    const u8* is_run = panel.is_run_.data();
    // Runs are too short for the processor to foresee. After the last stretch, the next panel's first is a good guess.
    const u64 stretch_bytes = groups * lanes * sizeof(u32) * (part.end_word - part.first_word) / stretches.size();
    const u64 lead =
        std::min<u64>(detail::ceil_div(prefetched_bytes, std::max<u64>(stretch_bytes, 1)), stretches.size());
    for (u64 i = 0; i < stretches.size(); ++i) {
      const Panels::Stretch stretch = stretches[i];
      const bool wraps = i + lead >= stretches.size();
      const Panels::Stretch later = stretches[i + lead - (wraps ? stretches.size() : 0)];
      const u64 later_offset = later.offset + (wraps ? groups * lanes * leaf_stride : 0);
      const u32* places = &panel.layout_.places[stretch.first];
      const bool fills_stride = stretch.words * sizeof(u32) == leaf_stride;
      for (u64 group = 0; group < groups; ++group) {
        const u8* const* from = rows + group * lanes;
        const bool is_packed = fills_stride && is_run[group] != 0;
        if (is_packed) {
          prefetch(from[0], later_offset, lanes * leaf_stride);
        } else {
          for (unsigned lane = 0; lane < lanes; ++lane) prefetch(from[lane], later_offset, later.words * sizeof(u32));
        }
        copy_stretch(stretch, from, is_packed, vectors_of(panel, group), places);
      }
    }
  }

  /// `is_packed` if the stretches of all the rows follow each other.
  MERKLIZE_INLINE static void copy_stretch(const Panels::Stretch& stretch, const u8* const* from, bool is_packed,
                                           Word* to, const u32* places) {
    if (is_packed && stretch.words == 1) {
      std::memcpy(&to[places[0]], from[0] + stretch.offset, sizeof(Word));
    } else if (is_packed && stretch.words == 2) {
      Word low;
      Word high;
      std::memcpy(&low, from[0] + stretch.offset, sizeof low);
      std::memcpy(&high, from[0] + stretch.offset + sizeof low, sizeof high);
      to[places[0]] = every_other<0>(low, high, std::make_index_sequence<lanes>());
      to[places[1]] = every_other<1>(low, high, std::make_index_sequence<lanes>());
    } else if (stretch.words >= 4) {
      u32 done = 0;
      for (; done + 16 <= stretch.words; done += 16) transpose<16>(from, stretch.offset, done, to, places);
      for (; done < stretch.words; done += 4)
        transpose<4>(from, stretch.offset, std::min(done, stretch.words - 4), to, places);
    } else {
      for (u32 word = 0; word < stretch.words; ++word) {
        auto* vector = reinterpret_cast<u8*>(&to[places[word]]);
        const u64 offset = stretch.offset + word * sizeof(u32);
        MERKLIZE_UNROLL
        for (unsigned lane = 0; lane < lanes; ++lane)
          std::memcpy(vector + lane * sizeof(u32), from[lane] + offset, sizeof(u32));
      }
    }
  }

  template <unsigned Parity, std::size_t... I>
  MERKLIZE_INLINE static Word every_other(const Word& low, const Word& high, std::index_sequence<I...> /*lanes*/) {
    return Word::of(__builtin_shufflevector(low.raw, high.raw, (2 * I + Parity)...));
  }

  template <unsigned Count>
  MERKLIZE_INLINE static void transpose(const u8* const* from, u64 offset, u32 first, Word* to, const u32* places) {
    Array<Word, Count> words;
    detail::load_lanes(words, from, offset + first * sizeof(u32), Count * sizeof(u32));
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Count; ++i) to[places[first + i]] = words[i];
  }

  /// Big-endian words have been put in their order. The compiler makes vectors of the loops over lanes.
  MERKLIZE_INLINE static void encode(Encoding encoding, Word* words, u32 count) {
    if (encoding == Encoding::big_endian) {
      for (u32 i = 0; i < count; ++i) words[i] = hash::swap_bytes32(words[i]);
    } else if (encoding == Encoding::mersenne31) {
      for (u32 i = 0; i < count; ++i) {
        auto* values = reinterpret_cast<u32*>(&words[i]);
        for (unsigned lane = 0; lane < lanes; ++lane) values[lane] = detail::reduce_mersenne31(values[lane]);
      }
    } else if (encoding == Encoding::goldilocks) {
      encode_limbs<Encoding::goldilocks>(words, count);
    } else if (encoding == Encoding::goldilocks_montgomery) {
      encode_limbs<Encoding::goldilocks_montgomery>(words, count);
    }
  }

  template <Encoding Field>
  MERKLIZE_INLINE static void encode_limbs(Word* words, u32 count) {
    for (u32 i = 0; i < count; i += 2) {
      auto* halves = reinterpret_cast<u32*>(&words[i]);
      for (unsigned lane = 0; lane < lanes; ++lane) {
        const u64 limb = detail::encode_goldilocks(Field, halves[lane] | u64{halves[lanes + lane]} << 32);
        halves[lane] = static_cast<u32>(limb);
        halves[lanes + lane] = static_cast<u32>(limb >> 32);
      }
    }
  }

  /// Moves `count` words on by less than a word, into one more.
  MERKLIZE_INLINE static void put_zeros_first(u32 zeros, Word* words, u64 count) {
    Word carried(0);
    for (u64 i = 0; i < count; ++i) {
      const Word word = words[i];
      words[i] = word << (8 * zeros) | carried;
      carried = word >> (32 - 8 * zeros);
    }
    words[count] = carried;
  }
};

// An odd number of vectors to a group keeps the groups in different sets of the cache.
Panel::Panel(const Panels& layout, unsigned vector_bytes, u64 rows)
    : layout_(layout),
      lanes_(vector_bytes / sizeof(u32)),
      group_bytes_(u64{detail::ceil_div(layout.bytes, sizeof(u32)) | 1} * vector_bytes) {
  const u64 row_bytes = std::max(layout.bytes, 1U);
  const u64 most =
      std::max({panel_bytes / row_bytes, std::min(rows_in_a_run, large_panel_bytes / row_bytes), u64{lanes_}});
  is_run_.resize(detail::ceil_div(std::min(std::bit_floor(most), rows), lanes_));
  rows_.resize(is_run_.size() * lanes_);
  const Span<u8> memory = memory_.take(is_run_.size() * group_bytes_ + cache_line_bytes);
  vectors_ = memory.data() + -reinterpret_cast<std::uintptr_t>(memory.data()) % cache_line_bytes;
}

void Panel::fill(u64 tree, Span<const u64> indices) {
  const auto fill_with = [&]<unsigned Lanes> {
    using Word = detail::Lanes<u32, Lanes * sizeof(u32)>;
    if (lanes_ == Lanes) MERKLIZE_OUTLINED(Word, PanelFiller<Word>::fill)(*this, tree, indices);
  };
  fill_with.operator()<4>();
#ifdef __x86_64__
  fill_with.operator()<8>();
  fill_with.operator()<16>();
#endif
}

}  // namespace merklize::cpu
