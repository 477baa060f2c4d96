// The Poseidon2 permutation, over an arithmetic and over a way of holding the state.
#pragma once

#include "merklize/detail/poseidon2/arithmetic.hpp"
#include "merklize/detail/poseidon2/schedule.hpp"

namespace merklize::hash::poseidon2 {

template <class Arithmetic>
struct Rounds {
  using Word = typename Arithmetic::Word;
  using Value = typename Arithmetic::Value;
  using Offset = typename Arithmetic::Offset;

  static constexpr u32 entry_factor = host_schedule<typename Arithmetic::Constants>.entry_factor;
  static constexpr u32 exit_factor = host_schedule<typename Arithmetic::Constants>.exit_factor;

  /// Permutes words at rest. Each result that is wanted must then go through `settle`.
  ///
  /// The holder has `Size` elements of the state, of which `element(i)` gives the place. It does the steps that join
  /// elements: `mix`, which is the external layer, and `partial_rounds`.
  template <class Holder, unsigned Size>
  MERKLIZE_INLINE static Array<Value, Size> permute(const Holder& holder, const Array<Word, Size>& words) {
    const auto& schedule = schedule_of<Arithmetic, (Holder::threads > 1)>();
    Array<Value, Size> state;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) state[i] = Arithmetic::value(words[i]);
    holder.mix(state);

    // Both halves run one copy of the full round, which spares the instruction cache.
    constexpr unsigned half = full_rounds / 2;
    MERKLIZE_KEEP_LOOP
    for (unsigned first = 0;; first += half) {
      if constexpr (Arithmetic::adds_in_box) add_offsets(holder, state, schedule.before_box[first / half]);
      MERKLIZE_KEEP_LOOP
      for (unsigned round = first; round < first + half; ++round) {
        if constexpr (Arithmetic::adds_in_box) {
          MERKLIZE_UNROLL
          for (unsigned i = 0; i < Size; ++i)
            state[i] = Arithmetic::box(state[i], schedule.in_box[round][holder.element(i)]);
        } else {
          add_offsets(holder, state, schedule.before_box[round]);
          Arithmetic::box_each(state);
        }
        holder.mix(state);
      }
      if (first > 0) return state;
      holder.partial_rounds(state);
    }
  }

  /// A result of `permute` as a Montgomery word at rest.
  MERKLIZE_INLINE static Word settle(const Value& x) {
    return Arithmetic::word(Arithmetic::template times<exit_factor>(x));
  }

  /// What a partial round does to element 0 before its internal layer. The caller fetches the round's offset, since
  /// it is needed at once.
  MERKLIZE_INLINE static Value partial_box(const Value& x, Offset offset, unsigned round) {
    const Value boxed = Arithmetic::box(Arithmetic::add_offset(x, offset));
    if constexpr (has_scale) {
      return Arithmetic::times(schedule_of<Arithmetic>().after_partial_box[round], boxed);
    } else {
      return boxed;
    }
  }

  /// What the internal layer then does to it.
  MERKLIZE_INLINE static Value after_partial_box(const Value& boxed, const Value& total) {
    return Arithmetic::template multiply_add<first_factor, Step::precedes_offset>(boxed, total);
  }

 private:
  static constexpr bool has_scale = Arithmetic::Set::parameters.scale != 1;
  static constexpr u32 first_factor = Arithmetic::Set::parameters.diagonal[0] % Arithmetic::p;

  template <class Holder, unsigned Size, class Offsets>
  MERKLIZE_INLINE static void add_offsets(const Holder& holder, Array<Value, Size>& state, const Offsets& offsets) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) state[i] = Arithmetic::add_offset(state[i], offsets[holder.element(i)]);
  }
};

}  // namespace merklize::hash::poseidon2
