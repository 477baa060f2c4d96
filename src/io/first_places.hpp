// Finds what a list repeats, in about 60 bytes a row.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "merklize/bytes.hpp"

namespace merklize::io {

struct RowPlace {
  u64 line;
  /// From 0.
  u64 row;
};

/// A hash table that keeps a long key as a digest, and has no node for each entry.
class FirstPlaces {
 public:
  FirstPlaces();

  /// Gives the place where this key was first added, unless that is now.
  std::optional<RowPlace> add(ByteView key, RowPlace place);

 private:
  using Fingerprint = std::array<u32, 6>;

  struct Entry {
    Fingerprint key;
    RowPlace place;
  };

  /// A part of an entry's hash, which spares a look at most other entries, and its number from 1.
  struct Slot {
    u32 hash = 0;
    u32 entry = 0;
  };

  void grow();
  [[nodiscard]] std::size_t home_of(u32 hash) const { return u64{hash} * slots_.size() >> 32; }

  /// They are random, so that no list can be made to collide.
  std::array<u64, 6> multipliers_{};
  std::deque<Entry> entries_;
  std::vector<Slot> slots_;
};

}  // namespace merklize::io
