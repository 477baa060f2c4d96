// How numbers, digests, masks and shapes are spelt, in files and on the command line alike. merklize::json has the
// code.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "merklize/shape.hpp"

namespace merklize {

inline ByteView bytes_of(std::string_view text) { return {reinterpret_cast<const u8*>(text.data()), text.size()}; }
inline std::string_view text_of(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
/// Removes one from the start, if it is there.
void remove_byte_order_mark(std::string_view& text);
/// Removes a leading 0x or 0X, and says whether there was one.
bool remove_hex_prefix(std::string_view& text);

/// Decimal digits alone.
inline std::optional<u64> parse_u64(std::string_view text) {
  u64 value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Hex of any length, with or without 0x, or base64 of a whole number of digests. Text that is as long as one digest's
/// base64 is read as that.
std::optional<Bytes> parse_digests(std::string_view text, unsigned digest_bytes);

/// first:N or last:N.
std::optional<Mask> parse_mask(std::string_view text);
std::string spell(const Mask& mask);

/// ROWSxROW_BYTES for each matrix, joined by commas.
std::optional<Shape> parse_shape(std::string_view text);
std::string spell(const Shape& shape);

}  // namespace merklize
