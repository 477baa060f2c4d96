// The types of Solidity that a list may have.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "merklize/bytes.hpp"

namespace merklize::io {

inline constexpr std::size_t word_bytes = 32;
inline constexpr std::size_t address_bytes = 20;

struct AbiType {
  enum class Kind : u8 { address, boolean, string, bytes, fixed_bytes, unsigned_integer, signed_integer };

  std::string name;
  Kind kind;
  /// Of a fixed-size value.
  unsigned bytes = 0;
  /// An integer is written with up to this many decimal places, and stands for that times 10^places.
  unsigned places = 0;

  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool has_any_length() const { return bytes == 0; }
  [[nodiscard]] bool is_integer() const { return kind == Kind::unsigned_integer || kind == Kind::signed_integer; }
};

/// From names joined by commas, such as address,uint256:18. Throws at one that is not supported.
std::vector<AbiType> parse_types(std::string_view names);

}  // namespace merklize::io
