// Ties each enumerator of Hash to its type. Each family has a header beside this one, so that its tables compile alone.
#pragma once

#include <array>
#include <utility>

#include "merklize/hash.hpp"

namespace merklize {

inline constexpr unsigned built_in_hashes = static_cast<unsigned>(Hash::poseidon2_risc0) + 1;

/// Has the `Type` and the `name` of one hash.
template <Hash Id>
struct BuiltIn;

/// An array of `make.operator()<Id>()` for every built-in hash, in the order of the enumerators.
template <class Make>
constexpr auto for_each_built_in(const Make& make) {
  return [&]<unsigned... Id>(std::integer_sequence<unsigned, Id...>) {
    return std::array{make.template operator()<static_cast<Hash>(Id)>()...};
  }(std::make_integer_sequence<unsigned, built_in_hashes>());
}

}  // namespace merklize
