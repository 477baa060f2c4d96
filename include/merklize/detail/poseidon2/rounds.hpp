// The Poseidon2 permutation, over an arithmetic and over a way of holding the state.
#pragma once

#include <utility>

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
    Array<Value, Size> state = first_mix(holder, words);
    constexpr unsigned half = full_rounds / 2;
    if constexpr (Holder::is_unrolled) {
      unrolled_rounds<0>(holder, state, std::make_index_sequence<half>());
      holder.partial_rounds(state);
      add_offsets(holder, state, schedule.before_box[1]);
      unrolled_rounds<half>(holder, state, std::make_index_sequence<half>());
      return state;
    } else {
      // Both halves run one copy of the full round, or two of the shortest, which spares the instruction cache.
      MERKLIZE_KEEP_LOOP
      for (unsigned first = 0;; first += half) {
#ifdef __CUDA_ARCH__
        constexpr int together = Size == 16 && Arithmetic::adds_in_box && degree == 3 ? 2 : 1;
#pragma unroll together
#endif
        for (unsigned round = first; round < first + half; ++round) {
          if constexpr (Arithmetic::adds_in_box) {
            box_adding(holder, state, schedule.in_box[round]);
          } else {
            add_offsets(holder, state, schedule.before_box[round]);
            Arithmetic::box_each(state);
          }
          holder.mix(state);
        }
        if (first > 0) return state;
        holder.partial_rounds(state);
        if constexpr (Arithmetic::adds_in_box) add_offsets(holder, state, schedule.before_box[1]);
      }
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
  template <bool TotalLacksIt = false>
  MERKLIZE_INLINE static Value after_partial_box(const Value& boxed, const Value& total) {
    constexpr u32 factor = (first_factor + (TotalLacksIt ? 1 : 0)) % Arithmetic::p;
    return Arithmetic::template multiply_add<factor, Step::precedes_offset>(boxed, total);
  }

 private:
  static constexpr unsigned degree = outline_of<typename Arithmetic::Set>.degree;
  static constexpr bool has_scale = Arithmetic::Set::parameters.scale != 1;
  static constexpr u32 first_factor = Arithmetic::Set::parameters.diagonal[0] % Arithmetic::p;

  /// With `adds_in_box`, it also adds the first round's constants. One thread has them added to its words, which takes
  /// fewer instructions, but threads that share a state exchange only 32 bits of each element.
  template <class Holder, unsigned Size>
  MERKLIZE_INLINE static Array<Value, Size> first_mix(const Holder& holder, const Array<Word, Size>& words) {
    const auto& schedule = schedule_of<Arithmetic, (Holder::threads > 1)>();
    constexpr bool adds_first = Arithmetic::adds_in_box && Holder::threads == 1;
    Array<Value, Size> state;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) {
      if constexpr (adds_first) {
        state[i] = Arithmetic::from_integer(u64{words[i]} + schedule.before_mix[i]);
      } else {
        state[i] = Arithmetic::value(words[i]);
      }
    }
    holder.mix(state);
    if constexpr (Arithmetic::adds_in_box && !adds_first) add_offsets(holder, state, schedule.before_box[0]);
    return state;
  }

  template <class Holder, unsigned Size, class Addends>
  MERKLIZE_INLINE static void box_adding(const Holder& holder, Array<Value, Size>& state, const Addends& addends) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) state[i] = Arithmetic::box(state[i], addends[holder.element(i)]);
  }

  /// Half of the full rounds, with their constants in the instructions.
  template <unsigned First, class Holder, unsigned Size, std::size_t... I>
  MERKLIZE_INLINE static void unrolled_rounds(const Holder& holder, Array<Value, Size>& state,
                                              std::index_sequence<I...> /*rounds*/) {
    static_assert(Arithmetic::adds_in_box);
    constexpr auto addends = host_schedule<typename Arithmetic::Constants>.in_box;
    ((box_adding(holder, state, addends[First + I]), holder.mix(state)), ...);
  }

  template <class Holder, unsigned Size, class Offsets>
  MERKLIZE_INLINE static void add_offsets(const Holder& holder, Array<Value, Size>& state, const Offsets& offsets) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) state[i] = Arithmetic::add_offset(state[i], offsets[holder.element(i)]);
  }
};

}  // namespace merklize::hash::poseidon2
