// The generator of constants from the Poseidon papers. It runs at compile time.
#pragma once

#include "merklize/detail/poseidon2/parameters.hpp"

namespace merklize::hash::poseidon2 {

/// An 80-bit shift register. It moves 16 bits at a time, to stay far inside compilers' limits on constant evaluation.
class Grain {
 public:
  constexpr explicit Grain(const Outline& outline) : outline_(outline) {
    push(1, 2);  // a prime field
    push(0, 4);  // an S-box that is a power
    push(draw_bits, 12);
    push(outline.width, 12);
    push(full_rounds, 10);
    push(outline.partial_rounds, 10);
    push((1U << 30) - 1, 30);
    for (unsigned discarded = 0; discarded < 160; discarded += step_bits) step();
  }

  /// The next 31 bits, which may be the modulus or more.
  constexpr u32 draw() {
    while (waiting_bits_ < draw_bits) {
      const u32 pairs = step();
      // A pair yields its second bit if its first is set.
      for (u32 first = 1U << (step_bits - 1); first > 0; first >>= 2) {
        if ((pairs & first) == 0) continue;
        waiting_ = 2 * waiting_ + ((2 * pairs & first) == 0 ? 0 : 1);
        ++waiting_bits_;
      }
    }
    waiting_bits_ -= draw_bits;
    return static_cast<u32>(waiting_ >> waiting_bits_) % (1U << draw_bits);
  }

  /// The next draws that are below the modulus.
  constexpr RoundConstants round_constants() {
    RoundConstants constants{};
    for (unsigned i = 0; i < full_rounds * outline_.width + outline_.partial_rounds;) {
      const u32 candidate = draw();
      if (candidate < outline_.modulus) constants[i++] = candidate;
    }
    return constants;
  }

 private:
  static constexpr unsigned draw_bits = 31, step_bits = 16;

  constexpr void push(u64 value, unsigned bits) {
    older_ = older_ << bits | newer_ >> (64 - bits);
    newer_ = newer_ << bits | value;
  }

  constexpr u32 step() {
    // The register's oldest 64 bits serve the first four taps, and its newest 64 the last two.
    const u64 oldest = older_ << 48 | newer_ >> 16;
    const u64 taps = oldest ^ oldest << 13 ^ oldest << 23 ^ oldest << 38 ^ newer_ << (51 - 16) ^ newer_ << (62 - 16);
    const auto fresh = static_cast<u32>(taps >> (64 - step_bits));
    push(fresh, step_bits);
    return fresh;
  }

  Outline outline_;
  u64 older_ = 0, newer_ = 0;
  u64 waiting_ = 0;
  unsigned waiting_bits_ = 0;
};

}  // namespace merklize::hash::poseidon2
