#include <array>

#include "gather.hpp"
#include "merklize/detail/gpu/common.cuh"
#include "merklize/detail/rows/row.hpp"
#include "runtime/kernel_tables.hpp"

namespace merklize::gpu {
namespace {

using detail::Segment;

__device__ void report_status(const GatherJob& job, const Segment& first) {
  __shared__ u32 first_bad;
  if (threadIdx.x == 0) first_bad = ~0U;
  __syncthreads();
  for (u32 query = threadIdx.x; query < job.queries.positions.size(); query += blockDim.x) {
    if (!is_good_query(job.queries, query, job.nodes.geometry.leaves, first)) atomicMin(&first_bad, query);
  }
  __syncthreads();
  if (threadIdx.x == 0) *job.status = first_bad + 1;
}

__device__ u32 reduced(const GatherJob& job, u32 word) { return job.modulus == 0 ? word : word % job.modulus; }

__device__ void gather_path(const GatherJob& job, u64 position, bool is_good) {
  const TreeRef& nodes = job.nodes;
  const u32 words = nodes.digest_bytes / sizeof(u32);
  auto* path = reinterpret_cast<u32*>(job.paths) + u64{blockIdx.x} * nodes.geometry.top * words;
  for (u32 at = threadIdx.x; at < nodes.geometry.top * words; at += blockDim.x) {
    const u32 layer = at / words;
    const u64 sibling = is_good ? nodes.geometry.sibling(position, layer) : Geometry::no_sibling;
    if (sibling == Geometry::no_sibling) {
      path[at] = 0;
    } else if (layer >= nodes.first_stored_layer) {
      const u32 word =
          reinterpret_cast<const u32*>(nodes.nodes)[(nodes.layer_offset(layer) + sibling) * words + at % words];
      path[at] = layer == 0 ? reduced(job, word) : word;
    }
  }
}

/// Byte `at` of what the segment gives a leaf, or zero past the end of a short row.
__device__ u8 leaf_byte(const Segment& segment, u64 tree, u64 index, u32 at) {
  const detail::Run run = locate_run(segment, tree, index, at / segment.run_bytes);
  return at % segment.run_bytes < run.bytes ? encoded_byte(segment, run.offset, at % segment.run_bytes) : 0;
}

__device__ void gather_rows(const GatherJob& job, const Segment* segments, u64 position, bool is_good) {
  u8* to = job.rows + blockIdx.x * job.row_bytes;
  for (u32 i = 0; i < job.matrices; to += segments[i++].leaf_bytes()) {
    const Segment& segment = segments[i];
    const u64 index = opened_row(job.kind, job.nodes.geometry.leaves, segment.leaves, position);
    const u32 unit = job.modulus == 0 ? 1 : sizeof(u32);
    for (u32 at = threadIdx.x * unit; at < segment.leaf_bytes(); at += blockDim.x * unit) {
      u32 word = 0;
      for (u32 byte = 0; byte < unit && is_good; ++byte)
        word |= u32{leaf_byte(segment, job.queries.tree, index, at + byte)} << (8 * byte);
      word = reduced(job, word);
      for (u32 byte = 0; byte < unit; ++byte) to[at + byte] = static_cast<u8>(word >> (8 * byte));
    }
  }
}

template <unsigned Most>
__global__ void __launch_bounds__(gather_threads)
    gather(const __grid_constant__ GatherJob job, const __grid_constant__ GatheredRows<Most> segments) {
  detail::await_earlier_kernels();
  if (blockIdx.x == job.queries.positions.size()) {
    report_status(job, segments[0]);
    return;
  }
  const u64 position = job.queries.leaf(blockIdx.x);
  const bool is_good = is_good_query(job.queries, blockIdx.x, job.nodes.geometry.leaves, segments[0]);
  gather_path(job, position, is_good);
  if (job.rows != nullptr) gather_rows(job, &segments[0], position, is_good);
}

__global__ void find_bad_row(const Segment segment, u64* first_bad) {
  detail::await_earlier_kernels();
  const u64 row = detail::thread_of_grid();
  if (row < segment.leaves && !detail::is_within(segment.offsets[row], segment.offsets[row + 1], segment.extent))
    atomicMin(reinterpret_cast<unsigned long long*>(first_bad), row);
}

}  // namespace

template <unsigned Most>
const void* gather_kernel() {
  return reinterpret_cast<const void*>(gather<Most>);
}
template const void* gather_kernel<few_matrices>();
template const void* gather_kernel<max_matrices>();

const void* find_bad_row_kernel() { return reinterpret_cast<const void*>(find_bad_row); }

Span<const int> compiled_architectures() {
  static constexpr std::array built{__CUDA_ARCH_LIST__};
  return built;
}

}  // namespace merklize::gpu
