#include "merklize/gpu_device.hpp"
#include "runtime/errors.hpp"
#include "runtime/kernel_tables.hpp"
#include "support/message.hpp"

namespace merklize::gpu {

std::string built_architectures() {
  std::string list;
  for (const int built : compiled_architectures()) list += concat(list.empty() ? "sm_" : ", sm_", built / 10);
  return list;
}

std::vector<Card> cards() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "counting the GPUs");
  std::vector<Card> found;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, ordinal), "asking about the GPU");
    found.push_back({card.name, 10 * card.major + card.minor, card.multiProcessorCount, card.totalGlobalMem});
  }
  return found;
}

}  // namespace merklize::gpu
