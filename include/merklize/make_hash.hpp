// Compiles a hash of your own for the verifier. This header is C++20, and docs/hashes.md shows it in use.
#pragma once

#include "merklize/detail/host_table.hpp"

namespace merklize {

/// H meets hash/contract.hpp. The result serves `verify` and `digest_of`, and a builder refuses it.
template <class H>
HashFunction make_hash(std::string_view name) {
  if constexpr (hash::require_tree_hash<H>()) return detail::register_user_hash<H>(name, nullptr, nullptr);
  return {};
}

}  // namespace merklize
