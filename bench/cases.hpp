// What the benchmark builds, and how much hashing that takes.
#pragma once

#include <string>
#include <vector>

#include "merklize/plan.hpp"

namespace merklize::bench {

/// A matrix whose cells are cut from one run of random bytes.
struct Source {
  /// With no data yet.
  Matrix view;
  u64 offset = 0;
};

struct Case {
  std::string name;
  Scheme scheme;
  std::vector<Source> sources;
  PlanOptions options = {};
  /// Above zero, the case times the opening of this many positions, and not the build.
  u64 queries = 0;

  [[nodiscard]] u64 input_bytes() const;
  [[nodiscard]] std::vector<Matrix> matrices(const u8* input) const;
  [[nodiscard]] Plan plan() const;
};

/// The hashing that a plan cannot do without.
struct Work {
  /// Blocks of rows, a compression or permutation each. What leaves share counts once.
  double blocks = 0;
  double pairs = 0;
};

Work work_of(const Plan& plan);

std::vector<Case> gpu_cases();
std::vector<Case> cpu_cases();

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
