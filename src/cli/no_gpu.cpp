// Stands in for merklize::gpu in a build without it.
#include "merklize/error.hpp"
#include "merklize/gpu_device.hpp"

namespace merklize::gpu {
namespace {

[[noreturn]] void fail() { throw DeviceError("no GPU: this build has no CUDA code, since it was made without nvcc"); }

}  // namespace

std::vector<Card> cards() { fail(); }
Device device(int /*ordinal*/, unsigned /*threads*/) { fail(); }
std::string built_architectures() { return "none"; }

}  // namespace merklize::gpu
