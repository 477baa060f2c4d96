// Finds what a list repeats, in at most 35 bytes a row.
#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "merklize/bytes.hpp"

namespace merklize::io {

/// For a message. A number that is too large becomes the largest.
struct RowPlace {
  RowPlace(u64 from_one, u64 from_zero)
      : line(static_cast<u32>(std::min<u64>(from_one, ~u32{0}))),
        row(static_cast<u32>(std::min<u64>(from_zero, ~u32{0}))) {}

  u32 line;
  u32 row;
};

/// A hash table that keeps a long key as a digest. A standard one would take several times the size of a hostile list.
class FirstPlaces {
 public:
  using Fingerprint = std::array<u32, 4>;

  FirstPlaces();

  /// It also prefetches the key's slot, so `add` is faster after some other work.
  [[nodiscard]] Fingerprint fingerprint_of(ByteView key) const;
  /// Gives the place where this key was first added, unless that is now.
  std::optional<RowPlace> add(const Fingerprint& key, RowPlace place);

 private:
  struct Entry {
    Fingerprint key;
    RowPlace place;
  };

  [[nodiscard]] u32 hash_of(const Fingerprint& key) const;
  [[nodiscard]] u32 low_bits() const { return static_cast<u32>(slots_.size() - 1); }
  // GCC drops a call to a function that only prefetches, unless it is inlined first.
  [[gnu::always_inline]] void prefetch_slot(const Fingerprint& key) const {
    __builtin_prefetch(&slots_[hash_of(key) & low_bits()]);
  }
  void grow();

  /// They are random, so that no list can be made to collide.
  std::array<u64, 4> multipliers_{};
  std::deque<Entry> entries_;
  /// A slot is zero, or has an entry's number from 1 in its low bits. The rest are those of the entry's hash, which
  /// spare a look at most other entries.
  std::vector<u32> slots_;
};

}  // namespace merklize::io
