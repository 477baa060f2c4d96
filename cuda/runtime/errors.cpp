#include "runtime/errors.hpp"

#include <map>
#include <mutex>
#include "merklize/gpu_device.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

std::string describe_missing_code() {
  int device = 0;
  cudaDeviceProp card{};
  const bool is_known = cudaGetDevice(&device) == cudaSuccess && cudaGetDeviceProperties(&card, device) == cudaSuccess;
  return concat("this build has code for ", built_architectures(), ", and none for ",
                is_known ? concat("the ", card.name, " (sm_", 10 * card.major + card.minor, ")") : "this GPU",
                ": build again with its architecture in CMAKE_CUDA_ARCHITECTURES");
}

/// For what the driver is slow to answer.
int slow_attribute(cudaDeviceAttr which, int device) {
  static std::mutex mutex;
  static std::map<std::pair<cudaDeviceAttr, int>, int> known;
  const std::scoped_lock lock(mutex);
  const auto found = known.find({which, device});
  return found != known.end() ? found->second : known[{which, device}] = device_attribute(which, device);
}

}  // namespace

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // reported here, so that it does not surface in the caller's next check
  switch (status) {
    case cudaErrorMemoryAllocation:
      throw OutOfDeviceMemory(concat("the GPU is out of memory while ", doing));
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      throw DeviceError(
          concat("no GPU: the NVIDIA driver is missing, or older than CUDA ", CUDART_VERSION / 1000, " needs"));
    case cudaErrorNoDevice:
      throw DeviceError("no GPU: the NVIDIA driver finds none");
    case cudaErrorNoKernelImageForDevice:
      throw DeviceError(describe_missing_code());
    default:
      throw DeviceError(concat("CUDA failed while ", doing, ": ", cudaGetErrorString(status)));
  }
}

int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current GPU");
  return device;
}

int device_attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "asking about the GPU");
  return value;
}

bool has_fast_doubles(int device) { return slow_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device) <= 2; }

double memory_bytes_a_cycle(int device) {
  // The bus moves data on both edges of its clock.
  const double bytes_a_clock = 2.0 * device_attribute(cudaDevAttrGlobalMemoryBusWidth, device) / 8;
  return bytes_a_clock * slow_attribute(cudaDevAttrMemoryClockRate, device) /
         slow_attribute(cudaDevAttrClockRate, device);
}

}  // namespace merklize::gpu
