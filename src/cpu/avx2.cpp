// Only the functions that carry the attribute use AVX2, so none that other files share does.
#include "cpu/lane_kernel.hpp"

namespace merklize::cpu {
namespace {

struct Avx2 {
  static constexpr unsigned bytes = 32;

  template <class H>
  [[gnu::target("avx2")]] static void run(const HashFunction& function, const LaneJob& job) {
    run_lanes<H, bytes>(function, job);
  }
};

}  // namespace

LaneKernel avx2_kernel(Hash hash) { return kernel_of<Avx2>(hash); }

}  // namespace merklize::cpu
