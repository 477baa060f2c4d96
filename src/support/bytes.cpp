#include "merklize/bytes.hpp"

#include <array>

namespace merklize {
namespace {

constexpr std::string_view digits = "0123456789abcdef";
constexpr u8 not_a_digit = 0xff;

constexpr std::array<u8, 256> digit_values = [] {
  std::array<u8, 256> values{};
  values.fill(not_a_digit);
  for (u8 value = 0; value < 16; ++value) {
    values[static_cast<u8>(digits[value])] = value;
    if (value >= 10) values['A' + value - 10] = value;
  }
  return values;
}();

}  // namespace

std::string to_hex(ByteView bytes) {
  std::string text(2 * bytes.size(), '0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    text[2 * i] = digits[bytes[i] / 16];
    text[2 * i + 1] = digits[bytes[i] % 16];
  }
  return text;
}

std::optional<Bytes> from_hex(std::string_view text) {
  if (text.size() % 2 != 0) return std::nullopt;
  Bytes bytes(text.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const u8 high = digit_values[static_cast<u8>(text[2 * i])];
    const u8 low = digit_values[static_cast<u8>(text[2 * i + 1])];
    if ((high | low) == not_a_digit) return std::nullopt;
    bytes[i] = static_cast<u8>(16 * high + low);
  }
  return bytes;
}

}  // namespace merklize
