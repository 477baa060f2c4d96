#include "io/abi_integer.hpp"

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <limits>
#include <optional>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

// Nearly every value fits the first, which is many times faster.
using NarrowInteger = __uint128_t;
using WideInteger = boost::multiprecision::uint512_t;

// So many digits fit 128 bits.
constexpr std::size_t narrow_decimal_digits = 38;
constexpr std::size_t narrow_hex_digits = 32;
// More significant digits than this do not fit 256 bits, and no more than this fit 512.
constexpr std::size_t wide_digits = 80;

constexpr auto powers_of_ten = [] {
  std::array<NarrowInteger, narrow_decimal_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// Its magnitude is the digits of `whole`, then those of `fraction`, then so many zeros.
struct Numeral {
  bool is_negative = false;
  bool is_hex = false;
  std::string_view whole;
  std::string_view fraction;
  std::size_t zeros = 0;
};

[[noreturn, gnu::cold]] void refuse_number(const AbiType& type, std::string_view text) {
  const auto has_only = [&](std::string_view characters) {
    return text.find_first_not_of(characters) == std::string_view::npos;
  };
  if (starts_with_digit(text) && has_only("0123456789.,+-eE") && text.find_first_of("eE") != std::string_view::npos) {
    refuse(
        "it is in scientific notation, which may have lost digits: write them all, and keep the column as text in a "
        "spreadsheet");
  }
  if (type.places > 0) refuse("it is not a decimal amount: write digits, with no separator but one point between them");
  if (starts_with_digit(text) && has_only("0123456789.,' _")) {
    refuse("it has a fraction or separators: write a whole number, in the smallest unit, in digits alone",
           has_only("0123456789.") ? concat(", or give the type its decimal places, as in ", type.name, ":18") : "");
  }
  refuse("it is not a whole number in decimal digits, or 0x and hex digits");
}

/// Removes the digits at the start, and gives them.
inline std::string_view take_digits(std::string_view& text, bool is_hex) {
  const auto is_in_base = [&](char c) { return is_digit(c) || (is_hex && (c | 0x20) >= 'a' && (c | 0x20) <= 'f'); };
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_in_base));
  text.remove_prefix(digits.size());
  return digits;
}

Numeral parse_numeral(const AbiType& type, std::string_view text) {
  Numeral numeral;
  numeral.is_negative = text.starts_with('-');
  text.remove_prefix(numeral.is_negative ? 1 : 0);
  std::string_view rest = text;
  numeral.is_hex = type.places == 0 && !numeral.is_negative && text.starts_with('0') && remove_hex_prefix(rest);
  numeral.whole = take_digits(rest, numeral.is_hex);
  if (type.places > 0 && rest.size() > 1 && rest[0] == '.') {
    rest.remove_prefix(1);
    numeral.fraction = take_digits(rest, false);
  }
  if (numeral.whole.empty() || !rest.empty()) refuse_number(type, text);
  if (numeral.fraction.size() > type.places)
    refuse("it has ", numeral.fraction.size(), " decimal places, and the type has ", type.places);
  if (numeral.is_negative && type.kind == AbiType::Kind::unsigned_integer) refuse("it is negative");
  numeral.zeros = type.places - numeral.fraction.size();
  return numeral;
}

NarrowInteger with_digits(NarrowInteger value, std::string_view digits, bool is_hex) {
  for (const char c : digits)
    value = value * (is_hex ? 16U : 10U) + static_cast<unsigned>(is_digit(c) ? c - '0' : (c | 0x20) - 'a' + 10);
  return value;
}

[[gnu::noinline]] WideInteger wide_magnitude(const Numeral& numeral) {
  constexpr std::size_t digits_in_group = 15;
  const std::string all = concat(numeral.whole, numeral.fraction).append(numeral.zeros, '0');
  const std::string_view digits = std::string_view(all).substr(std::min(all.find_first_not_of('0'), all.size()));
  if (digits.size() > wide_digits) refuse("it is out of range");
  WideInteger value;
  for (std::size_t at = 0; at < digits.size(); at += digits_in_group) {
    const std::string_view group = digits.substr(at, digits_in_group);
    const u64 scale = numeral.is_hex ? u64{1} << (4 * group.size()) : static_cast<u64>(powers_of_ten[group.size()]);
    value = value * scale + static_cast<u64>(with_digits(0, group, numeral.is_hex));
  }
  return value;
}

template <class Integer>
void store_integer(const AbiType& type, const Integer& magnitude, bool is_negative, AbiWord word) {
  // A negative number is the complement of one less than its magnitude, which has the range of a positive one.
  const bool is_below_zero = is_negative && magnitude != 0;
  const Integer rest = magnitude - (is_below_zero ? 1 : 0);
  const unsigned bits = 8 * type.bytes - (type.kind == AbiType::Kind::signed_integer ? 1 : 0);
  if (bits < 8 * sizeof(Integer) && (rest >> bits) != 0) refuse("it is out of range");
#pragma GCC unroll 4
  for (unsigned low = 0; low < 8 * word_bytes; low += 64) {
    const u64 limb = low < 8 * sizeof(Integer) ? static_cast<u64>((rest >> low) & ~u64{0}) : 0;
    boost::endian::store_big_u64(&word[word_bytes - sizeof(u64) - low / 8], is_below_zero ? ~limb : limb);
  }
}

[[gnu::noinline]] void encode_numeral(const AbiType& type, std::string_view text, AbiWord word) {
  const Numeral numeral = parse_numeral(type, text);
  if (numeral.whole.size() + type.places > (numeral.is_hex ? narrow_hex_digits : narrow_decimal_digits)) {
    store_integer(type, wide_magnitude(numeral), numeral.is_negative, word);
    return;
  }
  const NarrowInteger digits = with_digits(with_digits(0, numeral.whole, numeral.is_hex), numeral.fraction, false);
  store_integer(type, digits * powers_of_ten[numeral.zeros], numeral.is_negative, word);
}

/// The commonest spelling: a few digits alone, too few to overflow.
std::optional<u64> parse_short_decimal(std::string_view text) {
  if (text.empty() || text.size() > std::numeric_limits<u64>::digits10) return std::nullopt;
  u64 value = 0;
  for (const char c : text) {
    if (!is_digit(c)) return std::nullopt;
    value = 10 * value + static_cast<u64>(c - '0');
  }
  return value;
}

}  // namespace

void encode_integer(const AbiType& type, std::string_view text, AbiWord word) {
  if (const std::optional<u64> value = type.places == 0 ? parse_short_decimal(text) : std::nullopt) {
    store_integer(type, *value, false, word);
  } else {
    encode_numeral(type, text, word);
  }
}

std::string spell_integer(const AbiType& type, ByteView field) {
  const bool is_negative = type.kind == AbiType::Kind::signed_integer && field[0] >= 0x80;
  WideInteger value;
  for (const u8 byte : field) value = value * 256U + byte;
  std::string digits = (is_negative ? WideInteger((WideInteger(1) << (8 * type.bytes)) - value) : value).str();
  if (type.places > 0) {
    digits.insert(0, type.places + 1 - std::min<std::size_t>(digits.size(), type.places + 1), '0');
    digits.insert(digits.size() - type.places, ".");
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.pop_back();
  }
  return is_negative ? "-" + digits : digits;
}

}  // namespace merklize::io
