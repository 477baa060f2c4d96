// The GPUs of this machine, for callers whose input is in host memory. This header needs none of CUDA's.
#pragma once

#include <string>
#include <vector>

#include "merklize/device.hpp"

namespace merklize::gpu {

struct Card {
  std::string name;
  /// 90 for sm_90.
  int architecture = 0;
  int multiprocessors = 0;
  u64 memory_bytes = 0;
};

/// In the order of their ordinals. Throws a DeviceError that says why if there is none.
std::vector<Card> cards();

/// The architectures that this build has code for, as in "sm_80, sm_90".
std::string built_architectures();

/// One GPU, fed by at most `threads` threads (zero is as many as help). A stream takes under 256 MiB of its memory.
/// Throws DeviceError if the card is missing or busy, or this build has no code for it. Every call leaves its thread's
/// CUDA context as it found it, and starts none on another card.
Device device(int ordinal = 0, unsigned threads = 0);

}  // namespace merklize::gpu
