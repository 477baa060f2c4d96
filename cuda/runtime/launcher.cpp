#include "runtime/launcher.hpp"

#include <algorithm>
#include <climits>
#include <map>

#include "runtime/errors.hpp"
#include "runtime/kernel_tables.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

/// What a block may have without asking.
constexpr u32 default_shared_bytes = 48 << 10;
constexpr u64 max_grid_rows = 65535;

/// Asking for its attributes is what loads a kernel.
cudaFuncAttributes load_kernel(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
  return attributes;
}

/// Only code from PTX for sm_90 or later waits for the kernel before it, and a newer card may be running older code.
bool awaits_earlier_kernels(const void* kernel, int device) {
  thread_local std::map<std::pair<const void*, int>, bool> known;
  const auto found = known.find({kernel, device});
  if (found != known.end()) return found->second;
  return known[{kernel, device}] = load_kernel(kernel).ptxVersion >= 90;
}

const detail::KernelTable& table_for(const HashFunction& function, int device) {
  const detail::KernelTable& table = kernel_table_of(function);
  if (table.on_fast_doubles == nullptr || function.arithmetic == Arithmetic::integers) return table;
  const bool wants_doubles = function.arithmetic == Arithmetic::doubles || has_fast_doubles(device);
  return wants_doubles ? *table.on_fast_doubles : table;
}

}  // namespace

Launcher::Launcher(const HashFunction& function, cudaStream_t stream)
    : device_(current_device()),
      table_(table_for(function, device_)),
      stream_(stream),
      target_{static_cast<unsigned>(device_attribute(cudaDevAttrMultiProcessorCount, device_)), table_.traits,
              static_cast<u32>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device_)),
              memory_bytes_a_cycle(device_),
              // A hash's kernels are compiled together, and nearly every tree needs this one.
              awaits_earlier_kernels(table_.kernels[static_cast<unsigned>(detail::Kernel::summit)], device_)} {
  table_.make_argument(function, hash_);
}

void Launcher::launch(detail::Kernel kernel, const Grid& grid, const void* job, const void* rows) {
  const void* code = table_.kernels[static_cast<unsigned>(kernel)];
  if (code == nullptr)
    refuse("the hash has no kernel number ", static_cast<unsigned>(kernel), ", which this call needs");
  launch(code, grid, {&hash_, job, rows});
}

void Launcher::launch(const void* kernel, const Grid& grid, std::array<const void*, 3> arguments) {
  if (grid.blocks > INT_MAX) refuse("the job needs ", grid.blocks, " blocks, and a launch has at most ", INT_MAX);
  // A kernel always gets the same limit, so that no thread lowers another's.
  if (grid.shared_bytes > default_shared_bytes)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(std::max(grid.shared_bytes, max_shared_bytes))),
          "reserving shared memory");
  std::array<cudaLaunchAttribute, 2> attributes{};
  unsigned used = 0;
  // Programmatic dependent launch hides the gap after the kernel before, whether that is ours or the caller's.
  if (!grid.follows_all && awaits_earlier_kernels(kernel, device_)) {
    attributes[used].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[used++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (grid.resident > 0) {
    const auto reserved = static_cast<u32>(device_attribute(cudaDevAttrReservedSharedMemoryPerBlock, device_));
    attributes[used].id = cudaLaunchAttributePreferredSharedMemoryCarveout;
    attributes[used++].val.sharedMemCarveout = std::min(
        detail::ceil_div(100 * grid.resident * (grid.shared_bytes + reserved), target_.shared_bytes + reserved), 100U);
  }

  const u64 planes = detail::ceil_div(grid.trees, max_grid_rows);
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(grid.blocks), static_cast<unsigned>(detail::ceil_div(grid.trees, planes)),
                        static_cast<unsigned>(planes));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream_;
  config.attrs = attributes.data();
  config.numAttrs = used;
  // The runtime only reads the arguments.
  check(cudaLaunchKernelExC(&config, kernel, const_cast<void**>(arguments.data())), "launching a kernel");
}

void Launcher::clear(u8* first, u64 bytes, u64 count, u64 stride) {
  if (stride <= INT_MAX) {
    check(cudaMemset2DAsync(first, stride, 0, bytes, count, stream_), "padding the leaves");
    return;
  }
  // CUDA takes no such pitch, and few trees so large fit on a card.
  for (u64 i = 0; i < count; ++i) check(cudaMemsetAsync(first + i * stride, 0, bytes, stream_), "padding the leaves");
}

void Launcher::load(Span<const void* const> others) const {
  std::size_t stack_bytes = 0;
  for (const Span<const void* const> kernels : {Span<const void* const>(table_.kernels.items), others}) {
    for (const void* kernel : kernels)
      stack_bytes = std::max(stack_bytes, kernel == nullptr ? 0 : load_kernel(kernel).localSizeBytes);
  }
  std::size_t limit = 0;
  check(cudaDeviceGetLimit(&limit, cudaLimitStackSize), "asking about the GPU's stacks");
  if (stack_bytes > limit) check(cudaDeviceSetLimit(cudaLimitStackSize, stack_bytes), "enlarging the GPU's stacks");
}

}  // namespace merklize::gpu
