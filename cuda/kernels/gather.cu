// Opens stored nodes and rows, a block a query.
#include "kernels/common.cuh"

namespace merklize::gpu {
namespace {

constexpr unsigned gather_threads = 256;

__device__ void report_status(const GatherJob& job) {
  __shared__ u32 first_outside;
  if (threadIdx.x == 0) first_outside = ~0U;
  __syncthreads();
  for (u32 query = threadIdx.x; query < job.count; query += blockDim.x) {
    if (job.queries.positions[query] >> job.queries.shift >= job.nodes.geometry.leaves)
      atomicMin(&first_outside, query);
  }
  __syncthreads();
  if (threadIdx.x == 0) *job.status = first_outside + 1;
}

__device__ void gather_path(const GatherJob& job, u64 position, bool is_inside) {
  const Geometry& geometry = job.nodes.geometry;
  const u32 units = job.nodes.digest_bytes / sizeof(u64);
  auto* path = reinterpret_cast<u64*>(job.queries.paths + blockIdx.x * job.queries.path_bytes);
  for (u32 at = threadIdx.x; at < geometry.top * units; at += blockDim.x) {
    const u32 layer = at / units;
    const u64 index = layer == 0 ? position : geometry.parent(0, position) >> (layer - 1);
    if (!is_inside || !geometry.has_sibling(layer, index) || (index ^ 1) == geometry.nodes(layer)) {
      path[at] = 0;
    } else if (layer >= job.nodes.first_stored_layer) {
      path[at] = reinterpret_cast<const u64*>(job.nodes.node(layer, index ^ 1))[at % units];
    }
  }
}

__device__ void gather_rows(const GatherJob& job, u64 position, bool is_inside) {
  u8* to = job.rows + blockIdx.x * job.row_bytes;
  for (u32 i = 0; i < job.matrices; ++i) {
    const Matrix& matrix = job.matrix[i];
    const u32 stored_bytes = static_cast<u32>(matrix.columns) * matrix.element_bytes;
    const u32 bytes = stored_bytes << matrix.log_rows_per_leaf;
    const u64 index =
        opened_row(job.kind, job.nodes.geometry.leaves, matrix.rows >> matrix.log_rows_per_leaf, position);
    for (u32 at = threadIdx.x; at < bytes; at += blockDim.x) {
      const Row row = locate_row(matrix, job.tree, index, at / stored_bytes);
      to[at] = is_inside && at % stored_bytes < row.bytes ? encoded_byte(matrix, row.offset, at % stored_bytes) : 0;
    }
    to += bytes;
  }
}

/// The block after the last query's sets the status.
__global__ void __launch_bounds__(gather_threads) gather(const __grid_constant__ GatherJob job) {
  await_earlier_kernels();
  if (blockIdx.x == job.count) {
    report_status(job);
    return;
  }
  const u64 position = job.queries.positions[blockIdx.x] >> job.queries.shift;
  const bool is_inside = position < job.nodes.geometry.leaves;
  gather_path(job, position, is_inside);
  if (job.rows != nullptr) gather_rows(job, position, is_inside);
}

}  // namespace

void launch_gather(Launcher& launcher, const GatherJob& job) {
  launch(launcher, gather, {job.count + 1, 1, gather_threads}, job);
}

}  // namespace merklize::gpu
