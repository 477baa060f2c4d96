#include "measure.hpp"

#include <algorithm>
#include <chrono>

namespace merklize::bench {

double once_ms(const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double median_ms(const std::function<void()>& call) {
  call();
  call();
  std::vector<double> times;
  double total = 0;
  while (times.size() < 5 || (total < 50 && times.size() < 201)) {
    times.push_back(once_ms(call));
    total += times.back();
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace merklize::bench
