// Timing, and what it yields.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace merklize::bench {

struct Result {
  std::string name;
  double ms = 0;
  /// The plain way of doing the same, where there is one.
  std::optional<double> baseline_ms = {};
  /// The least time that the hashing could take, over the time that the case took.
  std::optional<double> ceiling_share = {};
  /// Compressions or permutations.
  std::optional<double> hashes = {};
};

/// Chooses the cases, and takes their results.
struct Run {
  std::function<bool(const std::string& name)> wants;
  std::function<void(const Result& result)> report;
  /// If set, random shapes take the place of the usual cases.
  std::optional<std::uint64_t> seed;
};

double once_ms(const std::function<void()>& call);
/// Wall time after a warm-up, over 5 to 201 calls: as many as fit in a twentieth of a second.
double median_ms(const std::function<void()>& call);

/// Each gives the name of its device.
std::string run_on_gpu(const Run& run);
std::string run_on_cpu(const Run& run);

void time_verification(const Run& run);

}  // namespace merklize::bench
