#pragma once

#include "hashes/built_in.hpp"
#include "merklize/hash/sha256.hpp"

namespace merklize {

template <>
struct BuiltIn<Hash::sha256> {
  using Type = hash::Sha256;
  static constexpr std::string_view name = "sha256";
};

}  // namespace merklize
