// A scheme's parent of two digests that lie in registers.
#pragma once

#include "core/digests.hpp"
#include "core/with_hash.hpp"

namespace merklize {

/// Whether `a` comes after `b` as a string of bytes.
template <class Words>
MERKLIZE_INLINE bool sorts_after(const Words& a, const Words& b) {
  Array<Array<u32, sizeof(Words) / 4>, 2> words;
  memcpy(&words[0], &a, sizeof a);
  memcpy(&words[1], &b, sizeof b);
  bool after = false;
  MERKLIZE_UNROLL
  for (unsigned i = words[0].size; i > 0; --i) {
    if (words[0][i - 1] != words[1][i - 1])
      after = hash::swap_bytes32(words[0][i - 1]) > hash::swap_bytes32(words[1][i - 1]);
  }
  return after;
}

template <class H, class Words>
MERKLIZE_INLINE Words node_of(const H& hash, Words left, Words right, bool sorts_pairs, bool tags) {
  if (__builtin_expect(sorts_pairs, 0) && sorts_after(left, right)) {
    const Words greater = left;
    left = right;
    right = greater;
  }
  if constexpr (may_tag<H>) {
    if (tags) {
      constexpr unsigned size = 2 * Words::size + 1;
      const auto children = hash::join<size>(left, right);
      Array<u32, size> tagged;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < size; ++i)
        tagged[i] = children[i] << 8 | (i == 0 ? node_tag : children[(i - 1) % size] >> 24);
      return hash::output_of_words<1 + 2 * H::digest_bytes>(hash, tagged).digest();
    }
  }
  return hash::pair(hash, left, right);
}

}  // namespace merklize
