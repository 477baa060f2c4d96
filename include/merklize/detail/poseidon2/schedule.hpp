// A set's constants in the form that an arithmetic uses, worked out at compile time.
//
// The state is always the true one times a known factor, its *gauge*. That begins as 2^32, for Montgomery words. Linear
// layers keep it and full rounds change it, so each round's constants are scaled to match, and the data never are. A
// partial round needs its S-box to keep the gauge, so before those rounds the gauge is set to the arithmetic's unit.
// But an internal layer with a scale is left unscaled, which changes the gauge in every round and keeps the diagonal
// small. Then a factor after each S-box brings that one element into line.
#pragma once

#include "merklize/detail/poseidon2/parameters.hpp"

namespace merklize::hash::poseidon2 {

/// `Constants` gives `Set`, `unit`, `adds_in_box` and the encodings `offset` and `multiplier`.
template <class Constants>
struct alignas(16) Schedule {
  static constexpr Outline outline = outline_of<typename Constants::Set>;
  static constexpr unsigned width = outline.width;
  static constexpr bool adds_in_box = Constants::adds_in_box;

  /// For each full round, or with `adds_in_box` only for the first of each half, where the first half's serve teams.
  Array<Array<typename Constants::Offset, width>, adds_in_box ? 2 : full_rounds> before_box;
  /// The first round's constants, and then each next round's, taken back through the external layer.
  Array<u32, width> before_mix;
  Array<Array<u32, width>, adds_in_box ? full_rounds : 1> in_box;
  Array<typename Constants::Multiplier, width> diagonal;
  Array<typename Constants::Multiplier, outline.partial_rounds> after_partial_box;
  /// The last is spare, for a caller that fetches a round ahead.
  Array<typename Constants::Offset, outline.partial_rounds + 1> before_partial_box;
  /// The state is multiplied by these before the partial rounds, and to give Montgomery words at the end.
  u32 entry_factor, exit_factor;
};

constexpr Array<Array<u32, 4>, 4> inverse_block(const Field& field, Block block) {
  // Gauss-Jordan elimination, in which neither block has a pivot of zero.
  Array<Array<u32, 4>, 4> left{};
  Array<Array<u32, 4>, 4> right{};
  for (unsigned i = 0; i < 16; ++i) left[i / 4][i % 4] = block_entry(block, i / 4, i % 4);
  for (unsigned i = 0; i < 4; ++i) right[i][i] = 1;
  for (unsigned pivot = 0; pivot < 4; ++pivot) {
    const u32 inverse = field.divide(1, left[pivot][pivot]);
    for (unsigned step = 0; step < 4; ++step) {
      // The pivot's own row comes first, and is divided by the pivot.
      const unsigned row = (pivot + step) % 4;
      const u32 factor = step == 0 ? inverse - 1 : field.negative(left[row][pivot]);
      for (unsigned i = 0; i < 4; ++i) {
        left[row][i] = field.add(left[row][i], field.multiply(factor, left[pivot][i]));
        right[row][i] = field.add(right[row][i], field.multiply(factor, right[pivot][i]));
      }
    }
  }
  return right;
}

/// The state that the external layer takes to `mixed`.
template <unsigned Width>
constexpr Array<u32, Width> unmixed(const Field& field, Block block, const Array<u32, Width>& mixed) {
  const auto inverse = inverse_block(field, block);
  Array<u32, Width> state{};
  for (unsigned column = 0; column < 4; ++column) {
    u32 sum = 0;
    for (unsigned i = column; i < Width; i += 4) sum = field.add(sum, mixed[i]);
    const u32 correction = field.negative(field.divide(sum, Width / 4 + 1));
    for (unsigned i = 0; i < Width; ++i) {
      const u32 term = field.add(mixed[i - i % 4 + column], correction);
      state[i] = field.add(state[i], field.multiply(inverse[i % 4][column], term));
    }
  }
  return state;
}

template <class Constants>
constexpr Schedule<Constants> make_schedule() {
  constexpr const Parameters& parameters = Constants::Set::parameters;
  constexpr Outline outline = parameters.outline;
  static_assert(is_supported(outline), "see Outline for the permutations that are supported");
  constexpr Field field{outline.modulus};
  constexpr unsigned half = full_rounds / 2;

  Schedule<Constants> schedule{};
  u32 gauge = field.montgomery_factor();
  unsigned used = 0;
  const auto next_constant = [&] { return field.multiply(parameters.round_constants[used++], gauge); };
  const auto gauge_after_box = [&] {
    return field.multiply(Constants::unit, field.power(field.divide(gauge, Constants::unit), outline.degree));
  };

  for (unsigned round = 0; round < full_rounds; ++round) {
    if (round == half) {
      schedule.entry_factor = parameters.scale == 1 ? field.divide(Constants::unit, gauge) : 1;
      gauge = field.multiply(gauge, schedule.entry_factor);
      for (unsigned i = 0; i < outline.partial_rounds; ++i) {
        schedule.before_partial_box[i] = Constants::offset(next_constant());
        schedule.after_partial_box[i] = Constants::multiplier(field.divide(gauge, gauge_after_box()));
        gauge = field.divide(gauge, parameters.scale);
      }
    }
    Array<u32, outline.width> constants{};
    for (u32& constant : constants.items) constant = next_constant();
    if (Constants::adds_in_box && round == 0) schedule.before_mix = unmixed(field, outline.block, constants);
    if (Constants::adds_in_box && round % half > 0) {
      schedule.in_box[round - 1] = unmixed(field, outline.block, constants);
    } else {
      auto& offsets = schedule.before_box[Constants::adds_in_box ? round / half : round];
      for (unsigned i = 0; i < outline.width; ++i) offsets[i] = Constants::offset(constants[i]);
    }
    gauge = gauge_after_box();
  }
  schedule.exit_factor = field.divide(field.montgomery_factor(), gauge);
  for (unsigned i = 0; i < outline.width; ++i)
    schedule.diagonal[i] = Constants::multiplier(parameters.diagonal[i] % field.p);
  return schedule;
}

template <class Constants>
inline constexpr Schedule<Constants> host_schedule = make_schedule<Constants>();

#ifdef __CUDACC__
template <class Constants>
static __constant__ const Schedule<Constants> constant_schedule = host_schedule<Constants>;
template <class Constants>
static __device__ const Schedule<Constants> global_schedule = host_schedule<Constants>;
#endif

/// The schedule of an arithmetic, in memory that the caller can read at run time. A GPU's constant memory serves a
/// warp one address at a time, so threads that read different entries use a copy in global memory.
template <class Arithmetic, bool DiffersByThread = false>
MERKLIZE_INLINE const Schedule<typename Arithmetic::Constants>& schedule_of() {
#ifdef __CUDA_ARCH__
  if constexpr (DiffersByThread) {
    return global_schedule<typename Arithmetic::Constants>;
  } else {
    return constant_schedule<typename Arithmetic::Constants>;
  }
#else
  return host_schedule<typename Arithmetic::Constants>;
#endif
}

}  // namespace merklize::hash::poseidon2
