// What this processor offers.
#include <sched.h>

#include <algorithm>
#include <thread>

#include "cpu/lane_job.hpp"

namespace merklize::cpu {

std::string_view name(Vectors vectors) {
  constexpr std::array<std::string_view, 3> names = {"portable", "avx2", "avx512"};
  return names.at(static_cast<std::size_t>(vectors));
}

Vectors widest_vectors() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    return Vectors::avx512;
  }
  if (__builtin_cpu_supports("avx2")) return Vectors::avx2;
#endif
  return Vectors::portable;
}

unsigned available_threads() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

LaneKernel lane_kernel(Hash hash, Vectors vectors) {
  if (vectors > widest_vectors()) refuse("this processor has no ", name(vectors), " vectors");
#ifdef __x86_64__
  if (vectors == Vectors::avx512) return avx512_kernel(hash);
  if (vectors == Vectors::avx2) return avx2_kernel(hash);
#endif
  return portable_kernel(hash);
}

}  // namespace merklize::cpu
