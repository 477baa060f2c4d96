// Compiles a hash of your own into the GPU builder's kernels. Include it in one .cu file, compiled as C++20.
#pragma once

#include "merklize/detail/gpu/kernel_table.cuh"
#include "merklize/detail/host_table.hpp"
#include "merklize/gpu.hpp"

namespace merklize::gpu {

/// H meets hash/contract.hpp. The result serves the GPU builder and the verifier.
template <class H>
HashFunction make_hash(std::string_view name) {
  if constexpr (hash::require_tree_hash<H>())
    return detail::register_user_hash<H>(name, nullptr, &detail::kernel_table<H, detail::user_features>());
  return {};
}

}  // namespace merklize::gpu
