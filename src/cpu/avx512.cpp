// Only the functions that carry the attribute use AVX-512, so none that other files share does.
#include "cpu/lane_kernel.hpp"

namespace merklize::cpu {
namespace {

struct Avx512 {
  static constexpr unsigned bytes = 64;

  template <class H>
  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq")]] static void run(const HashFunction& function,
                                                                        const LaneJob& job) {
    run_lanes<H, bytes>(function, job);
  }
};

}  // namespace

LaneKernel avx512_kernel(Hash hash) { return kernel_of<Avx512>(hash); }

}  // namespace merklize::cpu
