#include "io/abi.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <map>
#include <utility>

#include "io/text.hpp"
#include "merklize/hash.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

using Kind = AbiType::Kind;
using Integer = boost::multiprecision::uint512_t;

constexpr std::size_t word_bytes = 32;
constexpr std::size_t address_bytes = 20;
using Word = std::array<u8, word_bytes>;

std::map<std::string, AbiType> list_types() {
  std::map<std::string, AbiType> types;
  const auto add = [&](const std::string& name, Kind kind, unsigned bytes) { types[name] = {name, kind, bytes}; };
  add("address", Kind::address, address_bytes);
  add("bool", Kind::boolean, 1);
  add("string", Kind::string, 0);
  add("bytes", Kind::bytes, 0);
  for (unsigned bytes = 1; bytes <= word_bytes; ++bytes) {
    add(concat("bytes", bytes), Kind::fixed_bytes, bytes);
    add(concat("uint", 8 * bytes), Kind::unsigned_integer, bytes);
    add(concat("int", 8 * bytes), Kind::signed_integer, bytes);
  }
  types["uint"] = types["uint256"];
  types["int"] = types["int256"];
  return types;
}

AbiType parse_type(const std::string& name) {
  static const std::map<std::string, AbiType> types = list_types();
  if (const auto found = types.find(name); found != types.end()) return found->second;
  refuse(quote(name),
         " is not a supported type: they are address, bool, string, bytes, bytes1 to bytes32, uint8 to uint256 and "
         "int8 to int256");
}

Word word_of(const Integer& value) {
  std::array<u8, 2 * word_bytes> digits{};
  auto* const end = export_bits(value, digits.begin(), 8);
  const auto count = std::min<std::ptrdiff_t>(end - digits.begin(), word_bytes);
  Word word{};
  std::copy(end - count, end, word.end() - count);
  return word;
}

Integer integer_of(ByteView word) {
  Integer value;
  import_bits(value, word.data(), word.data() + word.size());
  return value;
}

/// EIP-55: a letter is a capital where the hash of the lower-case address has a high nibble.
std::string with_checksum(ByteView address) {
  std::string digits = to_hex(address);
  const Bytes hash = digest_of(Hash::keccak256, bytes_of(digits));
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (digits[i] >= 'a' && (hash[i / 2] << (i % 2 * 4) & 0x80) != 0)
      digits[i] = static_cast<char>(digits[i] - 'a' + 'A');
  }
  return digits;
}

Bytes parse_hex_value(const AbiType& type, std::string_view text) {
  if (!remove_hex_prefix(text)) refuse("it does not start with 0x");
  if (type.bytes > 0 && text.size() != std::size_t{2} * type.bytes &&
      text.find_first_not_of(hex_digits) == std::string_view::npos) {
    refuse("it has ", text.size(), " hex digits, not ", 2 * type.bytes);
  }
  Bytes bytes = parse_hex_digits(text);
  if (type.kind == Kind::address && has_any(text, 'A', 'F') && has_any(text, 'a', 'f') &&
      text != with_checksum(bytes)) {
    refuse("its mixed case is a wrong EIP-55 checksum, so it may be mistyped");
  }
  return bytes;
}

[[noreturn]] void refuse_number(std::string_view text) {
  const auto has_only = [&](std::string_view characters) {
    return text.find_first_not_of(characters) == std::string_view::npos;
  };
  if (starts_with_digit(text) && has_only("0123456789.,+-eE") && text.find_first_of("eE") != std::string_view::npos) {
    refuse(
        "it is in scientific notation, which may have lost digits: write them all, and keep the column as text in a "
        "spreadsheet");
  }
  if (starts_with_digit(text) && has_only("0123456789.,' _"))
    refuse("it has a fraction or separators: write a whole number, in the smallest unit, in digits alone");
  refuse("it is not a whole number in decimal digits, or 0x and hex digits");
}

Integer value_of(std::string_view digits, unsigned base) {
  constexpr std::size_t digits_in_word = 15;
  Integer value;
  for (std::size_t at = 0; at < digits.size(); at += digits_in_word) {
    const std::string_view group = digits.substr(at, digits_in_word);
    u64 low = 0;
    std::from_chars(group.data(), group.data() + group.size(), low, static_cast<int>(base));
    u64 scale = 1;
    for (std::size_t i = 0; i < group.size(); ++i) scale *= base;
    value = value * scale + low;
  }
  return value;
}

Word parse_integer(const AbiType& type, std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  // Most values fit a machine word, and then need no arithmetic on 512 bits.
  const unsigned bits = 8 * type.bytes - (type.kind == Kind::signed_integer ? 1 : 0);
  if (const auto small = parse_u64(text); small && !is_negative && std::cmp_less_equal(std::bit_width(*small), bits)) {
    Word word{};
    boost::endian::store_big_u64(&word[word_bytes - sizeof(u64)], *small);
    return word;
  }
  std::string_view digits = text;
  const bool is_hex = !is_negative && remove_hex_prefix(digits);
  const auto is_in_base = [&](char c) { return is_digit(c) || (is_hex && (c | 0x20) >= 'a' && (c | 0x20) <= 'f'); };
  if (digits.empty() || !std::ranges::all_of(digits, is_in_base)) refuse_number(text);
  if (is_negative && type.kind == Kind::unsigned_integer) refuse("it is negative");

  // What is left fits in 512 bits, or is too long for 256.
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  const Integer limit = Integer(1) << bits;
  const Integer magnitude = digits.size() > 80 ? limit + 1 : value_of(digits, is_hex ? 16 : 10);
  if (magnitude > limit || (magnitude == limit && !is_negative)) refuse("it is out of range");
  return word_of(is_negative ? (Integer(1) << 256) - magnitude : magnitude);
}

Word parse_word(const AbiType& type, std::string_view text) {
  if (type.is_integer()) return parse_integer(type, text);
  Word word{};
  if (type.kind == Kind::boolean) {
    const std::string lower = lower_case(text);
    if (lower != "true" && lower != "false") refuse("it is neither true nor false");
    word.back() = lower == "true" ? 1 : 0;
  } else {
    std::ranges::copy(parse_hex_value(type, text),
                      type.kind == Kind::address ? word.end() - address_bytes : word.begin());
  }
  return word;
}

/// Appends a value of any length, and gives the head that points at it.
Word append_tail(ByteView value, Bytes& encoded) {
  const std::size_t start = encoded.size();
  encoded.resize(start + word_bytes + (value.size() + word_bytes - 1) / word_bytes * word_bytes);
  std::ranges::copy(value, std::ranges::copy(word_of(value.size()), &encoded[start]).out);
  return word_of(start);
}

std::optional<std::string> decode_value(const AbiType& type, ByteView head, ByteView encoded) {
  const Integer number = integer_of(head);
  switch (type.kind) {
    case Kind::address:
      return "0x" + with_checksum(head.last(address_bytes));
    case Kind::boolean:
      return number == 0 ? "false" : "true";
    case Kind::fixed_bytes:
      return "0x" + to_hex(head.first(type.bytes));
    case Kind::unsigned_integer:
      return number.str();
    case Kind::signed_integer:
      return head[0] < 0x80 ? number.str() : "-" + Integer((Integer(1) << 256) - number).str();
    case Kind::string:
    case Kind::bytes:
      break;
  }
  if (number > encoded.size() - word_bytes) return std::nullopt;
  const ByteView tail = encoded.subspan(static_cast<std::size_t>(number));
  const Integer length = integer_of(tail.first(word_bytes));
  if (length > tail.size() - word_bytes) return std::nullopt;
  const ByteView value = tail.subspan(word_bytes, static_cast<std::size_t>(length));
  return type.is_string() ? std::string(text_of(value)) : "0x" + to_hex(value);
}

}  // namespace

std::vector<AbiType> parse_types(std::string_view names) {
  std::vector<AbiType> types;
  for (const std::string& name : split(names, ',')) types.push_back(parse_type(name));
  return types;
}

void encode_row(std::span<const AbiType> types, std::span<const std::string_view> values, Bytes& encoded) {
  encoded.assign(types.size() * word_bytes, 0);
  for (std::size_t i = 0; i < types.size(); ++i) {
    const AbiType& type = types[i];
    if (values[i].empty() && !type.is_string())
      throw BadValue(i, concat("the cell is empty, but must hold a value of type ", type.name));
    try {
      const Word head = type.is_string()           ? append_tail(bytes_of(values[i]), encoded)
                        : type.kind == Kind::bytes ? append_tail(parse_hex_value(type, values[i]), encoded)
                                                   : parse_word(type, values[i]);
      std::ranges::copy(head, &encoded[i * word_bytes]);
    } catch (const InvalidArgument& error) {
      throw BadValue(i, concat(quote(values[i]), " is not a valid ", type.name, ": ",
                               describe_odd_character(values[i]).value_or(error.what())));
    }
  }
}

std::optional<std::vector<std::string>> decode_row(std::span<const AbiType> types, ByteView encoded) {
  if (encoded.size() < types.size() * word_bytes) return std::nullopt;
  std::vector<std::string> values;
  for (const AbiType& type : types) {
    std::optional<std::string> value =
        decode_value(type, encoded.subspan(values.size() * word_bytes, word_bytes), encoded);
    if (!value) return std::nullopt;
    values.push_back(std::move(*value));
  }
  Bytes again;
  try {
    encode_row(types, std::vector<std::string_view>(values.begin(), values.end()), again);
  } catch (const BadValue&) {
    return std::nullopt;
  }
  return std::ranges::equal(again, encoded) ? std::optional(values) : std::nullopt;
}

}  // namespace merklize::io
