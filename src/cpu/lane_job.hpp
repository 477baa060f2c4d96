// The one thing that is compiled for each instruction set: hashing a few equally long messages side by side.
#pragma once

#include <array>

#include "merklize/cpu.hpp"

namespace merklize::cpu {

inline constexpr unsigned max_lanes = 16;

/// Puts messages that do not lie in one piece where a job's `from` points, a block at a time.
class Stager {
 public:
  virtual void stage(u32 bytes) = 0;

 protected:
  ~Stager() = default;
};

enum class Goal : u8 {
  output,  ///< the hash of each message
  state,   ///< the state after messages of whole blocks, for a later job to resume from
  chunk,   ///< the chain of each of the chunks that follow `first_chunk`
  parent,  ///< the chain of each pair of chains
};

struct LaneJob {
  /// Lanes past `lanes` are read too, so they repeat a message.
  std::array<const u8*, max_lanes> from;
  std::array<u8*, max_lanes> to;
  unsigned lanes = 0;
  u32 bytes = 0;
  u64 output_bytes = 0;
  Goal goal = Goal::output;
  Stager* stager = nullptr;
  u64 first_chunk = 0;
  /// If `resumed_bytes` is above zero, each lane goes on from its state after that many.
  u32 resumed_bytes = 0;
  std::array<const u8*, max_lanes> states;
};

struct LaneKernel {
  unsigned lanes;
  void (*run)(const HashFunction& function, const LaneJob& job);
};

LaneKernel portable_kernel(Hash hash);
LaneKernel avx2_kernel(Hash hash);
LaneKernel avx512_kernel(Hash hash);

/// Throws if this processor lacks the vectors.
LaneKernel lane_kernel(Hash hash, Vectors vectors);

}  // namespace merklize::cpu
