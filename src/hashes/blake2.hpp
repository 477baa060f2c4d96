#pragma once

#include "hashes/built_in.hpp"
#include "merklize/hash/blake2.hpp"

namespace merklize {

template <>
struct BuiltIn<Hash::blake2b_256> {
  using Type = hash::Blake2b;
  static constexpr std::string_view name = "blake2b-256";
};

template <>
struct BuiltIn<Hash::blake2s_256> {
  using Type = hash::Blake2s;
  static constexpr std::string_view name = "blake2s-256";
};

template <>
struct BuiltIn<Hash::blake2s_7r> {
  using Type = hash::Blake2s7Rounds;
  static constexpr std::string_view name = "blake2s-7r";
};

}  // namespace merklize
