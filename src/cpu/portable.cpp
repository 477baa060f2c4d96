// The vectors that every processor has, or that the compiler makes of scalars.
#include "cpu/lane_kernel.hpp"

namespace merklize::cpu {
namespace {

struct Portable {
  static constexpr unsigned bytes = 16;

  template <class H>
  static void run(const HashFunction& function, const LaneJob& job) {
    run_lanes<H, bytes>(function, job);
  }
};

}  // namespace

LaneKernel portable_kernel(Hash hash) { return kernel_of<Portable>(hash); }

}  // namespace merklize::cpu
