// Solidity's `abi.encode` of a row of values, from the way people write them. Nothing is guessed or padded.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "merklize/bytes.hpp"
#include "merklize/error.hpp"

namespace merklize::io {

struct AbiType {
  enum class Kind : u8 { address, boolean, string, bytes, fixed_bytes, unsigned_integer, signed_integer };

  std::string name;
  Kind kind;
  /// Of a fixed-size value.
  unsigned bytes = 0;

  [[nodiscard]] bool is_string() const { return kind == Kind::string; }
  [[nodiscard]] bool is_integer() const { return kind == Kind::unsigned_integer || kind == Kind::signed_integer; }
};

/// From names joined by commas. Throws at one that is not supported.
std::vector<AbiType> parse_types(std::string_view names);

/// A value that is not of its type.
struct BadValue : InvalidArgument {
  BadValue(std::size_t which, const std::string& why) : InvalidArgument(why), field(which) {}
  std::size_t field;
};

/// Replaces `encoded`. The values are trimmed already. Throws BadValue.
void encode_row(std::span<const AbiType> types, std::span<const std::string_view> values, Bytes& encoded);

/// The values, if `encoded` is exactly their encoding.
std::optional<std::vector<std::string>> decode_row(std::span<const AbiType> types, ByteView encoded);

}  // namespace merklize::io
