#pragma once

#include "hashes/built_in.hpp"
#include "merklize/hash/poseidon2.hpp"

namespace merklize {

template <>
struct BuiltIn<Hash::poseidon2_babybear> {
  using Type = hash::Poseidon2BabyBear;
  static constexpr std::string_view name = "poseidon2-babybear";
};

template <>
struct BuiltIn<Hash::poseidon2_babybear_24> {
  using Type = hash::Poseidon2BabyBear24;
  static constexpr std::string_view name = "poseidon2-babybear-24";
};

template <>
struct BuiltIn<Hash::poseidon2_koalabear> {
  using Type = hash::Poseidon2KoalaBear;
  static constexpr std::string_view name = "poseidon2-koalabear";
};

template <>
struct BuiltIn<Hash::poseidon2_koalabear_24> {
  using Type = hash::Poseidon2KoalaBear24;
  static constexpr std::string_view name = "poseidon2-koalabear-24";
};

template <>
struct BuiltIn<Hash::poseidon2_sp1> {
  using Type = hash::Poseidon2Sp1;
  static constexpr std::string_view name = "poseidon2-sp1";
};

template <>
struct BuiltIn<Hash::poseidon2_risc0> {
  using Type = hash::Poseidon2Risc0;
  static constexpr std::string_view name = "poseidon2-risc0";
};

}  // namespace merklize
