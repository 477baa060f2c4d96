// The linear layers for a state that is dealt out to neighbouring threads of a warp, an element at a time.
#pragma once

#include "merklize/detail/poseidon2/rounds.hpp"

#ifdef __CUDACC__

namespace merklize::hash::poseidon2 {

/// The whole warp calls each member.
template <class Arithmetic, unsigned Threads>
class SpreadState {
  static_assert(Threads == 4 || Threads == 8, "a thread must keep to one row of the block, and have part of a digest");
  using Value = typename Arithmetic::Value;
  using Shared = Rounds<Arithmetic>;

 public:
  static constexpr unsigned threads = Threads;
  static constexpr bool is_unrolled = false;
  static constexpr unsigned size = outline_of<typename Arithmetic::Set>.width / Threads;
  using State = Array<Value, size>;

  __device__ __forceinline__ SpreadState() {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 4; ++i) weights_[i] = block_entry(block, rank_ % 4, (rank_ ^ i) % 4);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i) diagonal_[i] = schedule_of<Arithmetic, true>().diagonal[element(i)];
  }

  [[nodiscard]] __device__ __forceinline__ unsigned element(unsigned i) const { return rank_ + i * Threads; }

  __device__ __forceinline__ void mix(State& state) const {
    Array<u64, size> products{};
    u64 column = 0;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i) {
      const u32 own = Arithmetic::word(state[i]);
      MERKLIZE_UNROLL
      for (unsigned other = 0; other < 4; ++other) add_product(products[i], weights_[other], from_partner(own, other));
      column += products[i];
    }
    if constexpr (Threads == 8) column += from_partner(column, 4);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i) state[i] = Arithmetic::from_integer(products[i] + column);
  }

  /// Every thread follows element 0 for itself, so that the other elements are gathered while its S-box is under way.
  __device__ __forceinline__ void partial_rounds(State& state) const {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i) state[i] = Arithmetic::template times<Shared::entry_factor>(state[i]);
    Value first = __shfl_sync(~0U, state[0], 0, Threads);
    const auto& offsets = schedule_of<Arithmetic>().before_partial_box;
    auto offset = offsets[0];
    MERKLIZE_KEEP_LOOP
    for (unsigned round = 0; round < rounds; ++round) {
      if (rank_ == 0) state[0] = 0;
      const u32 own = Arithmetic::word(Arithmetic::template total<0>(state));
      u64 others = 0;
      MERKLIZE_UNROLL
      for (unsigned other = 0; other < Threads; ++other) others += from_partner(own, other);
      const Value boxed = Shared::partial_box(first, offset, round);
      offset = offsets[round + 1];
      const Value total = Arithmetic::reduce(others + Arithmetic::integer(boxed));
      first = Shared::after_partial_box(boxed, total);
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < size; ++i) state[i] = Arithmetic::multiply_add(diagonal_[i], state[i], total);
    }
    if (rank_ == 0) state[0] = first;
  }

 private:
  static constexpr Block block = outline_of<typename Arithmetic::Set>.block;
  static constexpr unsigned rounds = outline_of<typename Arithmetic::Set>.partial_rounds;

  /// Only when it is spelt with a carry does this stay one instruction.
  __device__ __forceinline__ static void add_product(u64& sum, u32 a, u32 b) {
    asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0;"
        "  mad.lo.cc.u32 low, %1, %2, low; madc.hi.u32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
        : "+l"(sum)
        : "r"(a), "r"(b));
  }

  /// From the thread whose rank differs from this one's in the given bits.
  template <class T>
  __device__ __forceinline__ static T from_partner(T value, unsigned bits) {
    return bits == 0 ? value : __shfl_xor_sync(~0U, value, static_cast<int>(bits));
  }

  u32 rank_ = threadIdx.x % Threads;
  /// This thread's row of the block, in the order of its partners.
  Array<u32, 4> weights_;
  Array<typename Arithmetic::Multiplier, size> diagonal_;
};

}  // namespace merklize::hash::poseidon2

#endif
