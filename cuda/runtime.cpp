#include "runtime.hpp"

#include <algorithm>
#include <climits>
#include <cstdint>

namespace merklize::gpu {
namespace {

// What a block may have without asking, and what it may ask for on every card.
constexpr u32 default_shared_limit = 48 << 10;
constexpr int largest_shared_limit = 64 << 10;
constexpr u64 max_grid_rows = 65535;

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "asking about the GPU");
  return value;
}

std::string describe_missing_code() {
  int device = 0;
  cudaDeviceProp card{};
  const bool is_known = cudaGetDevice(&device) == cudaSuccess && cudaGetDeviceProperties(&card, device) == cudaSuccess;
  return concat("this build has code for ", built_architectures(), ", and none for ",
                is_known ? concat("the ", card.name, " (sm_", 10 * card.major + card.minor, ")") : "this GPU",
                ": build again with its architecture in CMAKE_CUDA_ARCHITECTURES");
}

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "asking what memory a pointer is in");
  return attributes;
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

void check_reachable(std::string_view what, const void* address, std::size_t alignment) {
  const cudaPointerAttributes attributes = attributes_of(address);
  if (attributes.type == cudaMemoryTypeUnregistered) {
    refuse(what, " must be in device, managed or pinned memory, not in pageable host memory");
  }
  if (attributes.devicePointer != address)
    refuse(what, " must be in memory that the current GPU can reach at that address");
  if (const auto past = reinterpret_cast<std::uintptr_t>(address) % alignment; past != 0) {
    refuse(what, " must begin at a multiple of ", alignment, " bytes, not ", past, " past one");
  }
}

void check_reachable(Sources sources) {
  for (const Matrix& matrix : sources) {
    if (matrix.rows == 0) continue;
    if (matrix.layout == Layout::ragged) check_reachable("the offsets of ragged rows", matrix.offsets, sizeof(u64));
    if (matrix.columns == 0) continue;
    const bool is_table = matrix.layout == Layout::column_table;
    check_reachable(is_table ? "a column table" : "a matrix", matrix.data, is_table ? sizeof(void*) : 1);
  }
}

bool is_pinned(const void* address) { return attributes_of(address).type == cudaMemoryTypeHost; }

void copy_async(void* to, const void* from, std::size_t bytes, cuda::stream_ref stream) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream.get()), "copying to or from the GPU");
}

void wait(cuda::stream_ref stream) { check(cudaStreamSynchronize(stream.get()), "waiting for the GPU"); }

Launcher::Launcher(cudaStream_t stream) : stream_(stream) {
  int device = 0;
  check(cudaGetDevice(&device), "finding the current GPU");
  multiprocessors_ = static_cast<unsigned>(attribute(cudaDevAttrMultiProcessorCount, device));
  // Only code for sm_90 and later waits for the kernel before it, and a card may be running older code.
  const int card = 100 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
                   10 * attribute(cudaDevAttrComputeCapabilityMinor, device);
  can_overlap_ = std::ranges::any_of(
      compiled_architectures(), [&](int built) { return 900 <= built && built / 100 == card / 100 && built <= card; });
}

void Launcher::launch(const void* kernel, void** arguments, const Grid& grid) {
  if (grid.blocks > INT_MAX) refuse("the job needs ", grid.blocks, " blocks, and a launch has at most ", INT_MAX);
  if (grid.shared_bytes > default_shared_limit) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, largest_shared_limit),
          "reserving shared memory");
  }
  // Our own kernels may start while the one before drains. The first follows the caller's work in the usual way.
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;

  const u64 planes = (grid.trees - 1) / max_grid_rows + 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(grid.blocks), static_cast<unsigned>((grid.trees - 1) / planes + 1),
                        static_cast<unsigned>(planes));
  config.blockDim = dim3(grid.threads);
  config.dynamicSmemBytes = grid.shared_bytes;
  config.stream = stream_;
  config.attrs = &overlap;
  config.numAttrs = can_overlap_ && has_launched_ ? 1 : 0;
  check(cudaLaunchKernelExC(&config, kernel, arguments), "launching a kernel");
  has_launched_ = true;
}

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

DeviceBuffer::DeviceBuffer(std::size_t bytes, cuda::stream_ref stream) : size_(bytes) {
  if (bytes == 0) return;
  void* data = nullptr;
  if (const cudaError_t status = cudaMallocAsync(&data, bytes, stream.get()); status != cudaSuccess) {
    check(status, concat("allocating ", bytes, " bytes"));
  }
  data_ = {static_cast<u8*>(data), Free{stream.get()}};
}

// A destructor cannot report a failure, and one that breaks the context shows in the next call.
void DeviceBuffer::Free::operator()(u8* data) const { static_cast<void>(cudaFreeAsync(data, stream)); }

Bytes download(ConstBuffer memory, cuda::stream_ref stream) {
  Bytes copy(memory.size());
  copy_async(copy.data(), memory.data(), copy.size(), stream);
  wait(stream);
  return copy;
}

}  // namespace merklize::gpu
