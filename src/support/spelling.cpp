#include "support/spelling.hpp"

#include <algorithm>

#include "support/message.hpp"

namespace merklize {
namespace {

/// RFC 4648's standard alphabet, with its padding. Bits after the last byte must be zero, so no two texts agree.
std::optional<Bytes> from_base64(std::string_view text) {
  constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  if (text.size() % 4 != 0) return std::nullopt;
  text.remove_suffix(text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0);
  Bytes bytes;
  u32 bits = 0;
  unsigned count = 0;
  for (const char c : text) {
    const std::size_t value = alphabet.find(c);
    if (value == std::string_view::npos) return std::nullopt;
    bits = bits << 6 | static_cast<u32>(value);
    count += 6;
    if (count >= 8) bytes.push_back(static_cast<u8>(bits >> (count -= 8)));
  }
  return bits % (1U << count) == 0 ? std::optional(std::move(bytes)) : std::nullopt;
}

/// Removes the text up to the first separator, and that too. Gives it without spaces around it.
std::string_view take_until(std::string_view& text, char separator) {
  std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
  return part.substr(0, part.find_last_not_of(' ') + 1);
}

}  // namespace

void remove_byte_order_mark(std::string_view& text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
}

bool remove_hex_prefix(std::string_view& text) {
  const bool has_prefix = text.starts_with("0x") || text.starts_with("0X");
  if (has_prefix) text.remove_prefix(2);
  return has_prefix;
}

std::optional<Bytes> parse_digests(std::string_view text, unsigned digest_bytes) {
  std::string_view digits = text;
  remove_hex_prefix(digits);
  std::optional<Bytes> hex = from_hex(digits);
  if (hex && text.size() != std::size_t{(digest_bytes + 2) / 3} * 4) return hex;
  std::optional<Bytes> base64 = from_base64(text);
  return base64 && base64->size() % digest_bytes == 0 ? std::move(base64) : std::move(hex);
}

std::optional<Mask> parse_mask(std::string_view text) {
  const std::string_view end = take_until(text, ':');
  const std::optional<u64> bytes = parse_u64(text);
  if ((end != "first" && end != "last") || !bytes || *bytes > max_digest_bytes) return std::nullopt;
  return Mask{end == "first" ? Mask::End::first : Mask::End::last, static_cast<unsigned>(*bytes)};
}

std::string spell(const Mask& mask) {
  return concat(mask.end == Mask::End::first ? "first:" : "last:", mask.kept_bytes);
}

std::optional<Shape> parse_shape(std::string_view text) {
  if (text.empty() || text.ends_with(',')) return std::nullopt;
  Shape shape;
  while (!text.empty()) {
    std::string_view sizes = take_until(text, ',');
    const std::optional<u64> rows = parse_u64(take_until(sizes, 'x'));
    const std::optional<u64> row_bytes = parse_u64(take_until(sizes, ','));
    if (!rows || !row_bytes || *row_bytes > max_leaf_bytes) return std::nullopt;
    shape.push_back({*rows, *row_bytes});
  }
  return shape;
}

std::string spell(const Shape& shape) {
  std::string text;
  for (const MatrixShape& matrix : shape) text += concat(text.empty() ? "" : ",", matrix.rows, "x", matrix.row_bytes);
  return text;
}

}  // namespace merklize
