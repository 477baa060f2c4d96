// A hash of your own whose node is unlike its leaf. A leaf is SHA-256 of the row. A node is one bare compression of
// the two children, with no padding, which halves its cost.
#pragma once

#include <merklize/hash/sha256.hpp>

struct BareSha256 : merklize::hash::Sha256 {
  static constexpr unsigned cost = 3;

  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Digest<Word> node(const Digest<Word>& left, const Digest<Word>& right) const {
    State<Word> state = start<Word>();
    absorb(state, merklize::hash::join<16>(left, right));
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) state.chain[i] = merklize::hash::swap_bytes32(state.chain[i]);
    return state.chain;
  }
};
