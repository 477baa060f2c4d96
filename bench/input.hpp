// The bytes that every case hashes, and the roots that they must give.
#pragma once

#include <vector>

#include "cases.hpp"

namespace merklize::bench {

/// Word `index` of the input, which every device can compute for itself (SplitMix64).
MERKLIZE_INLINE u64 random_word(u64 index) {
  u64 z = (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

/// At least that many bytes of the input.
std::vector<u64> random_input(u64 bytes);

/// The roots of the case's trees from the CPU builder, joined.
Bytes expected_roots(const Case& task);

}  // namespace merklize::bench
