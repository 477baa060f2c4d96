// Solidity's `abi.encode` and `abi.encodePacked` of a row of values, from the way people write them. Nothing is
// guessed or padded.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/abi_type.hpp"
#include "merklize/bytes.hpp"
#include "merklize/error.hpp"

namespace merklize::io {

/// A value that is not of its type.
struct BadValue : InvalidArgument {
  BadValue(std::size_t which, const std::string& why) : InvalidArgument(why), field(which) {}
  std::size_t field;
};

/// How a row of values becomes a leaf.
struct RowFormat {
  std::vector<AbiType> types;
  /// At most one type of a packed row has any length.
  bool is_packed = false;
};

struct Row {
  ByteView leaf;
  /// As they are written.
  std::span<const std::string_view> values;
  /// The bytes of each value, with no padding, which are the same however it is written.
  std::span<const ByteView> fields;
  /// Where it begins.
  u64 line;
};

class RowEncoder {
 public:
  /// The format must outlive this.
  explicit RowEncoder(const RowFormat& format);
  RowEncoder(const RowEncoder&) = delete;
  RowEncoder& operator=(const RowEncoder&) = delete;

  /// The values are trimmed already. The row lasts until the next call. Throws BadValue.
  Row encode(std::span<const std::string_view> values, u64 line = 0);

 private:
  const RowFormat& format_;
  /// It keeps the size of the longest row so far.
  Bytes padded_;
  Bytes packed_;
  std::vector<ByteView> fields_;
};

/// The field that one value has in a row. Throws BadValue.
Bytes encode_field(const AbiType& type, std::string_view value);
bool is_value_of(const AbiType& type, std::string_view value);

/// A field in the one spelling that its type has for it. An amount has its decimal point.
std::string spell_field(const AbiType& type, ByteView field);

/// The values, if `leaf` is exactly their encoding.
std::optional<std::vector<std::string>> decode_row(const RowFormat& format, ByteView leaf);

}  // namespace merklize::io
