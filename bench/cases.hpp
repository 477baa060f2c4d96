// What the benchmark builds.
#pragma once

#include "case.hpp"

namespace merklize::bench {

std::vector<Case> gpu_cases();
std::vector<Case> cpu_cases();

/// Shapes of every kind that provers have, in combination. Each has from about `bytes` to four times that of input.
std::vector<Case> random_cases(u64 seed, u64 bytes);

}  // namespace merklize::bench
