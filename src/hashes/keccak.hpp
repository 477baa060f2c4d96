#pragma once

#include "hashes/built_in.hpp"
#include "merklize/hash/keccak.hpp"

namespace merklize {

template <>
struct BuiltIn<Hash::keccak256> {
  using Type = hash::Keccak256;
  static constexpr std::string_view name = "keccak256";
};

template <>
struct BuiltIn<Hash::sha3_256> {
  using Type = hash::Sha3_256;
  static constexpr std::string_view name = "sha3-256";
};

template <>
struct BuiltIn<Hash::shake128> {
  using Type = hash::Shake128;
  static constexpr std::string_view name = "shake128";
};

template <>
struct BuiltIn<Hash::keccak_u64> {
  using Type = hash::KeccakU64;
  static constexpr std::string_view name = "keccak-u64";
};

}  // namespace merklize
