// The linear layers for a state that one thread holds whole.
#pragma once

#include <utility>

#include "merklize/detail/poseidon2/rounds.hpp"
#include "merklize/detail/poseidon2/tracks.hpp"

namespace merklize::hash::poseidon2 {

template <class Arithmetic, bool Unrolled = false>
class WholeState {
  using Value = typename Arithmetic::Value;
  using Shared = Rounds<Arithmetic>;

 public:
  static constexpr unsigned threads = 1;
  static constexpr bool is_unrolled = Unrolled;
  static constexpr unsigned width = outline_of<typename Arithmetic::Set>.width;
  using State = Array<Value, width>;

  MERKLIZE_INLINE static unsigned element(unsigned i) { return i; }

  MERKLIZE_INLINE static void mix(State& state) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < width; i += 4) multiply_by_block(state[i], state[i + 1], state[i + 2], state[i + 3]);
    MERKLIZE_UNROLL
    for (unsigned column = 0; column < 4; ++column) {
      Value sum = add(state[column], state[column + 4]);
      MERKLIZE_UNROLL
      for (unsigned i = column + 8; i < width; i += 8) sum = add(sum, add(state[i], state[i + 4]));
      MERKLIZE_UNROLL
      for (unsigned i = column; i < width; i += 4) state[i] = add(state[i], sum);
    }
  }

  MERKLIZE_INLINE static void partial_rounds(State& state) {
    if constexpr (Shared::entry_factor != 1) state[0] = times<Shared::entry_factor>(state[0]);
    enter(state, EachTrack());
    // The loop holds one period. The rounds that are left over come first, as the end of one.
    constexpr unsigned left_over = rounds % period;
    some_rounds<period - left_over>(state, 0, std::make_index_sequence<left_over>());
    MERKLIZE_KEEP_LOOP
    for (unsigned first = left_over; first < rounds; first += period)
      some_rounds<0>(state, first, std::make_index_sequence<period>());
    leave(state, std::make_index_sequence<twins>());
  }

 private:
  static constexpr Block block = outline_of<typename Arithmetic::Set>.block;
  static constexpr unsigned rounds = outline_of<typename Arithmetic::Set>.partial_rounds;
  static constexpr Tracks tracks = make_tracks(Arithmetic::Set::parameters, Shared::entry_factor);
  static constexpr unsigned twins = tracks.twins, singles = tracks.count - twins;
  using EachTrack = std::make_index_sequence<twins + singles>;

  /// After this many rounds, twins are back in their places and every track has reduced.
  static constexpr unsigned period = [] {
    for (unsigned i = 0; i < tracks.count; ++i) {
      if (Arithmetic::lazy_steps(tracks.items[i].factor) > 2) return 4U;
    }
    return 2U;
  }();

  template <unsigned Shift = 0>
  MERKLIZE_INLINE static Value add(const Value& a, const Value& b) {
    return Arithmetic::template add<Shift>(a, b);
  }

  template <u32 C>
  MERKLIZE_INLINE static Value times(const Value& x) {
    return Arithmetic::template times<C>(x);
  }

  MERKLIZE_INLINE static void multiply_by_block(Value& x0, Value& x1, Value& x2, Value& x3) {
    const Value front = add(x0, x1);
    const Value back = add(x2, x3);
    if constexpr (block == Block::a) {
      const Value all = add(front, back);
      const Value upper = add(all, x1);
      const Value lower = add(all, x3);
      x1 = add<1>(upper, x2);
      x3 = add<1>(lower, x0);
      x0 = add(upper, front);
      x2 = add(lower, back);
    } else {
      const Value upper = add<1>(back, x1);
      const Value lower = add<1>(front, x3);
      x1 = add<2>(upper, front);
      x3 = add<2>(lower, back);
      x0 = add(lower, x1);
      x2 = add(upper, x3);
    }
  }

  template <std::size_t... T>
  MERKLIZE_INLINE static void enter(State& state, std::index_sequence<T...> /*tracks*/) {
    (enter_track<T>(state), ...);
  }

  template <unsigned T>
  MERKLIZE_INLINE static void enter_track(State& state) {
    constexpr Track track = tracks.items[T];
    const Value x = state[track.element];
    if constexpr (track.twin == 0) {
      if constexpr (Shared::entry_factor != 1 || !Arithmetic::may_enter_unreduced(track.factor))
        state[track.element] = times<Shared::entry_factor>(x);
    } else {
      state[track.element] = times<track.sum_to_mean>(add(x, state[track.twin]));
      state[track.twin] = times<track.difference_to_earlier>(Arithmetic::subtract(x, state[track.twin]));
    }
  }

  template <std::size_t... T>
  MERKLIZE_INLINE static void leave([[maybe_unused]] State& state, std::index_sequence<T...> /*twins*/) {
    (part_twins<T>(state), ...);
  }

  template <unsigned T>
  MERKLIZE_INLINE static void part_twins(State& state) {
    constexpr Track track = tracks.items[T];
    const Value gap = times<track.earlier_to_gap>(state[track.twin]);
    state[track.twin] = Arithmetic::subtract(state[track.element], gap);
    state[track.element] = add(state[track.element], gap);
  }

  template <unsigned FirstPhase, std::size_t... I>
  MERKLIZE_INLINE static void some_rounds([[maybe_unused]] State& state, [[maybe_unused]] unsigned first,
                                          std::index_sequence<I...> /*rounds*/) {
    (partial_round<FirstPhase + I>(state, first + I, EachTrack()), ...);
  }

  /// `Phase` is the round's place in its period.
  template <unsigned Phase, std::size_t... T>
  MERKLIZE_INLINE static void partial_round(State& state, unsigned round, std::index_sequence<T...> /*tracks*/) {
    const Value boxed = Shared::partial_box(state[0], schedule_of<Arithmetic>().before_partial_box[round], round);
    Value total;
    if constexpr (std::is_class_v<typename Arithmetic::Word>) {
      // Lanes would wait for the S-box, so only one sum follows it on the way to the next.
      const Value others = Arithmetic::template total<twins>(Array<Value, sizeof...(T)>{current<T>(state)...});
      total = add(others, boxed);
      state[0] = Shared::template after_partial_box<true>(boxed, others);
    } else {
      total = Arithmetic::template total<twins>(Array<Value, sizeof...(T) + 1>{current<T>(state)..., boxed});
      state[0] = Shared::after_partial_box(boxed, total);
    }
    (step<Phase, T>(state, total), ...);
  }

  template <unsigned T>
  MERKLIZE_INLINE static Value current(const State& state) {
    constexpr unsigned element = tracks.items[T].element;
    return state[element];
  }

  template <unsigned Phase, unsigned T>
  MERKLIZE_INLINE static void step(State& state, const Value& total) {
    constexpr Track track = tracks.items[T];
    // Each mean of twins takes every other step. Steps are counted from the end, so that the last one reduces.
    constexpr unsigned steps_left = (period - 1 - Phase) / (track.twin == 0 ? 1 : 2);
    // With the factor 1, an element only gathers totals, and all of them leave it smaller than an external layer would.
    constexpr bool only_gathers = track.factor == 1 && track.twin == 0 && Arithmetic::lazy_steps(1) > 1;
    constexpr Step how =
        steps_left % Arithmetic::lazy_steps(track.factor) == 0 && !only_gathers ? Step::reduces : Step::may_grow;
    constexpr unsigned source = track.twin == 0 ? track.element : track.twin;
    const Value next = Arithmetic::template multiply_add<track.factor, how>(state[source], total);
    state[source] = state[track.element];
    state[track.element] = next;
  }
};

}  // namespace merklize::hash::poseidon2
