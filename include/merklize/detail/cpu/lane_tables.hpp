// Fills a hash's tables for each width of vectors. Only the functions that carry a target attribute use its
// instructions, so no code that other files share does.
#pragma once

#ifndef __clang__
// GCC notes that a vector's ABI depends on the instruction set, but vectors pass only between inlined functions.
#pragma GCC diagnostic ignored "-Wpsabi"
#endif

#include "merklize/detail/cpu/lane_kernel.hpp"

// GCC otherwise leaves each mix of a round as one chain, and the processor cannot see far enough to overlap them.
// It does not reach the steps that a hash outlines: Poseidon2 would be slower for it.
#ifdef __clang__
#define MERKLIZE_INTERLEAVE_CHAINS
#else
#define MERKLIZE_INTERLEAVE_CHAINS gnu::optimize("schedule-insns", "sched-pressure")
#endif

namespace merklize::detail {

/// The vectors that every processor has, or that the compiler makes of scalars.
struct PortableVectors {
  static constexpr unsigned bytes = 16;

  template <class Operation, class R, class... Arguments>
  static void run(const HashFunction& function, const LaneJob& job, Arguments... arguments) {
    Operation::template run<Lanes<typename R::Scalar, bytes>>(R(function), job, arguments...);
  }
};

#ifdef __x86_64__
struct Avx2Vectors {
  static constexpr unsigned bytes = 32;

  template <class Operation, class R, class... Arguments>
  [[MERKLIZE_AVX2, MERKLIZE_INTERLEAVE_CHAINS]] static void run(const HashFunction& function, const LaneJob& job,
                                                                Arguments... arguments) {
    Operation::template run<Lanes<typename R::Scalar, bytes>>(R(function), job, arguments...);
  }
};

struct Avx512Vectors {
  static constexpr unsigned bytes = 64;

  template <class Operation, class R, class... Arguments>
  [[MERKLIZE_AVX512, MERKLIZE_INTERLEAVE_CHAINS]] static void run(const HashFunction& function, const LaneJob& job,
                                                                  Arguments... arguments) {
    Operation::template run<Lanes<typename R::Scalar, bytes>>(R(function), job, arguments...);
  }
};
#else
using Avx2Vectors = PortableVectors;
using Avx512Vectors = PortableVectors;
#endif

template <class R, class Vectors>
constexpr LaneTable lane_table() {
  using H = typename R::Type;
  LaneTable table{};
  table.lanes = Vectors::bytes / sizeof(typename H::Scalar);
  table.vector_bytes = Vectors::bytes;
  table.takes_uneven_lanes = TakesUnevenLanes<H>;
  table.leaves = Vectors::template run<HashLeaves, R>;
  table.nodes = Vectors::template run<HashNodes, R, NodeRule>;
  if constexpr (Extendable<H>) table.extend = Vectors::template run<ExtendLeaves, R, u64>;
  if constexpr (Resumable<H>) table.resume = Vectors::template run<ResumeLeaves, R, const LaneStates&, u8* const*>;
  if constexpr (ChunkedLeaf<H>) {
    table.chunks = Vectors::template run<HashChunks, R, u64>;
    table.parents = Vectors::template run<JoinChains, R>;
  }
  return table;
}

template <class H, Features Needed, class R = Roles<H, Needed>>
inline constexpr LaneTables lane_tables = {
    {lane_table<R, PortableVectors>(), lane_table<R, Avx2Vectors>(), lane_table<R, Avx512Vectors>()}};

}  // namespace merklize::detail
