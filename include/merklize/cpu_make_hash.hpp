// Compiles a hash of your own for the CPU builder's vector lanes. Include it in one C++20 file that nvcc does not
// compile. It needs no flag for AVX2 or AVX-512.
#pragma once

#include "merklize/cpu.hpp"
#include "merklize/detail/cpu/lane_tables.hpp"
#include "merklize/detail/host_table.hpp"

namespace merklize::cpu {

/// H meets hash/contract.hpp. The result serves the CPU builder and the verifier.
template <class H>
HashFunction make_hash(std::string_view name) {
  if constexpr (hash::require_tree_hash<H>())
    return detail::register_user_hash<H>(name, &detail::lane_tables<H, detail::user_features>, nullptr);
  return {};
}

}  // namespace merklize::cpu
