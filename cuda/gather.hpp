// The kernels that serve every hash.
#pragma once

#include "merklize/detail/gpu/jobs.hpp"

namespace merklize::gpu {

inline constexpr unsigned gather_threads = 256;

/// Copies out the stored siblings and the rows of each query, and zeros where there are none. It takes a block for each
/// query, and one more that sets the status.
struct GatherJob {
  TreeRef nodes;
  Queries queries;
  u8* paths;
  u8* rows;
  u64 row_bytes;
  u32* status;
  /// Unless it is zero, each word of the rows and of layer 0 is reduced by it.
  u32 modulus;
  Matrices kind;
  u32 matrices;
};

/// The matrices of a GatherJob, in the caller's order. Most trees have few, and a launch is quicker with a short list.
template <unsigned Most>
using GatheredRows = Array<detail::Segment, Most>;
inline constexpr unsigned few_matrices = 4;

/// Takes a GatherJob and GatheredRows<Most>.
template <unsigned Most>
const void* gather_kernel();

/// Takes a Segment and a `u64*`, a thread a row. It lowers that word to the first row that lies outside its view.
const void* find_bad_row_kernel();

}  // namespace merklize::gpu
