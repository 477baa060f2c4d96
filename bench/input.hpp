// The bytes that every case hashes, and the roots that they must give.
#pragma once

#include <list>
#include <vector>

#include "case.hpp"

namespace merklize::bench {

/// Word `index` of the input, which every device can compute for itself (SplitMix64).
MERKLIZE_INLINE u64 random_word(u64 index) {
  u64 z = (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

/// At least that many bytes of the input, in host memory. They last until the next call for more.
Span<u8> random_input(u64 bytes);

/// A case's matrices in host memory, over `random_input`.
struct HostSources {
  explicit HostSources(const Case& task);

  std::list<Bytes> tables;
  Sources sources;
};

/// The roots of the case's trees from the CPU builder, joined.
Bytes expected_roots(const Case& task);

}  // namespace merklize::bench
