// For the files of this folder, each of which compiles the kernels of one family of hashes.
#pragma once

#include "hashes/built_in.hpp"
#include "merklize/detail/gpu/kernel_table.cuh"
#include "rules/presets.hpp"
#include "runtime/kernel_tables.hpp"

namespace merklize::gpu {

template <Hash Id>
const detail::KernelTable& built_in_kernels() {
  return detail::kernel_table<typename BuiltIn<Id>::Type, features_of(Id)>();
}

}  // namespace merklize::gpu
