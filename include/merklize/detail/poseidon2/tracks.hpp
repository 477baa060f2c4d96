// How the partial rounds treat the elements that have no S-box, worked out at compile time.
//
// Each round takes such an element x to total + d * x. Two elements with the factors d and -d are *twins*, and cost
// only one step a round between them: their mean m follows m[k + 1] = total + d^2 * m[k - 1], and the total needs
// nothing else of them. A *track* is one element, or one pair of twins.
#pragma once

#include "merklize/detail/poseidon2/parameters.hpp"

namespace merklize::hash::poseidon2 {

struct Track {
  unsigned element;
  /// Zero if there is none. Its place holds the mean of the round before.
  unsigned twin;
  /// Of one step: d, or d^2 for twins.
  u32 factor;
  /// The twins' sum and difference times these are the two means, and the earlier mean times the last is half their
  /// difference again.
  u32 sum_to_mean, difference_to_earlier, earlier_to_gap;
};

struct Tracks {
  /// Twins come first.
  Array<Track, max_width> items;
  unsigned count, twins;
};

/// The tracks also multiply the state by `entry_factor`.
constexpr Tracks make_tracks(const Parameters& parameters, u32 entry_factor) {
  const Field field{parameters.outline.modulus};
  const unsigned width = parameters.outline.width;
  const u32 half_entry = field.divide(entry_factor, 2);
  Tracks tracks{};
  Array<bool, max_width> is_taken{};
  for (unsigned i = 1; i < width; ++i) {
    const u32 d = parameters.diagonal[i] % field.p;
    for (unsigned j = i + 1; j < width; ++j) {
      if (is_taken[i] || is_taken[j] || d == 0 || field.add(d, parameters.diagonal[j]) != 0) continue;
      is_taken[i] = is_taken[j] = true;
      tracks.items[tracks.count++] = {i, j, field.multiply(d, d), half_entry, field.divide(half_entry, d), d};
    }
  }
  tracks.twins = tracks.count;
  for (unsigned i = 1; i < width; ++i) {
    if (!is_taken[i]) tracks.items[tracks.count++] = {i, 0, parameters.diagonal[i] % field.p, 0, 0, 0};
  }
  return tracks;
}

}  // namespace merklize::hash::poseidon2
