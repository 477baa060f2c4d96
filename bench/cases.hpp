// What the benchmark builds.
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

std::vector<Case> gpu_cases();
std::vector<Case> cpu_cases();

}  // namespace merklize::bench
