#pragma once

#include "hashes/built_in.hpp"
#include "merklize/hash/blake3.hpp"

namespace merklize {

template <>
struct BuiltIn<Hash::blake3> {
  using Type = hash::Blake3;
  static constexpr std::string_view name = "blake3";
};

template <>
struct BuiltIn<Hash::blake3_192> {
  using Type = hash::Blake3_192;
  static constexpr std::string_view name = "blake3-192";
};

}  // namespace merklize
