#include "io/abi.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cstring>
#include <utility>

#include "io/text.hpp"
#include "merklize/hash.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

using Kind = AbiType::Kind;
using Integer = boost::multiprecision::uint512_t;

using Word = std::array<u8, word_bytes>;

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

[[noreturn]] void refuse_number(const AbiType& type, std::string_view text) {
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
  if (digits.empty() || !std::ranges::all_of(digits, is_in_base)) refuse_number(type, text);
  if (is_negative && type.kind == Kind::unsigned_integer) refuse("it is negative");

  // What is left fits in 512 bits, or is too long for 256.
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  const Integer limit = Integer(1) << bits;
  const Integer magnitude = digits.size() > 80 ? limit + 1 : value_of(digits, is_hex ? 16 : 10);
  if (magnitude > limit || (magnitude == limit && !is_negative)) refuse("it is out of range");
  return word_of(is_negative ? (Integer(1) << 256) - magnitude : magnitude);
}

/// The digits of an amount in its smallest unit.
std::string scale_amount(const AbiType& type, std::string_view text) {
  const std::string_view unsigned_text = text.substr(text.starts_with('-') ? 1 : 0);
  const std::size_t point = unsigned_text.find('.');
  const std::string_view whole = unsigned_text.substr(0, point);
  const std::string_view fraction = point == std::string_view::npos ? "0" : unsigned_text.substr(point + 1);
  for (const std::string_view digits : {whole, fraction}) {
    if (digits.empty() || !std::ranges::all_of(digits, is_digit)) refuse_number(type, unsigned_text);
  }
  if (fraction.size() > type.places)
    refuse("it has ", fraction.size(), " decimal places, and the type has ", type.places);
  return concat(text.starts_with('-') ? "-" : "", whole, fraction).append(type.places - fraction.size(), '0');
}

Word parse_word(const AbiType& type, std::string_view text) {
  if (type.places > 0) return parse_integer(type, scale_amount(type, text));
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

/// Where a value of a fixed size lies in its word.
ByteView field_in(const AbiType& type, ByteView word) {
  return type.kind == Kind::fixed_bytes ? word.first(type.bytes) : word.last(type.bytes);
}

/// The value of any length that a head points at, if it lies within the leaf.
std::optional<ByteView> tail_at(ByteView head, ByteView leaf) {
  const auto low_bits = [](ByteView word) { return boost::endian::load_big_u64(&word[word_bytes - sizeof(u64)]); };
  if (low_bits(head) > leaf.size() - word_bytes) return std::nullopt;
  const ByteView tail = leaf.subspan(low_bits(head));
  return low_bits(tail) > tail.size() - word_bytes ? std::nullopt
                                                   : std::optional(tail.subspan(word_bytes, low_bits(tail)));
}

/// These two say whether the leaf has room for the fields. They check no padding.
bool find_padded_fields(std::span<const AbiType> types, ByteView leaf, std::span<ByteView> fields) {
  if (leaf.size() < types.size() * word_bytes) return false;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const ByteView head = leaf.subspan(i * word_bytes, word_bytes);
    const std::optional<ByteView> field = types[i].has_any_length() ? tail_at(head, leaf) : field_in(types[i], head);
    if (!field) return false;
    fields[i] = *field;
  }
  return true;
}

bool find_packed_fields(std::span<const AbiType> types, ByteView leaf, std::span<ByteView> fields) {
  std::size_t fixed_bytes = 0;
  for (const AbiType& type : types) fixed_bytes += type.bytes;
  if (leaf.size() < fixed_bytes) return false;
  const std::size_t other_bytes = leaf.size() - fixed_bytes;
  for (std::size_t i = 0; i < types.size(); ++i) {
    fields[i] = leaf.first(types[i].has_any_length() ? other_bytes : types[i].bytes);
    leaf = leaf.subspan(fields[i].size());
  }
  return true;
}

std::string spell_integer(const AbiType& type, ByteView field) {
  const bool is_negative = type.kind == Kind::signed_integer && field[0] >= 0x80;
  std::string digits =
      (is_negative ? Integer((Integer(1) << (8 * type.bytes)) - integer_of(field)) : integer_of(field)).str();
  if (type.places > 0) {
    digits.insert(0, type.places + 1 - std::min<std::size_t>(digits.size(), type.places + 1), '0');
    digits.insert(digits.size() - type.places, ".");
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.ends_with('.')) digits.pop_back();
  }
  return is_negative ? "-" + digits : digits;
}

}  // namespace

Row RowEncoder::encode(std::span<const std::string_view> values, u64 line) {
  const std::vector<AbiType>& types = format_.types;
  padded_.resize(types.size() * word_bytes);
  for (std::size_t i = 0; i < types.size(); ++i) {
    const AbiType& type = types[i];
    if (values[i].empty() && !type.is_string())
      throw BadValue(i, concat("the cell is empty, but must hold a value of type ", type.name));
    try {
      const Word head = type.is_string()           ? append_tail(bytes_of(values[i]), padded_)
                        : type.kind == Kind::bytes ? append_tail(parse_hex_value(type, values[i]), padded_)
                                                   : parse_word(type, values[i]);
      std::memcpy(&padded_[i * word_bytes], head.data(), word_bytes);
    } catch (const InvalidArgument& error) {
      throw BadValue(i, concat(quote(values[i]), " is not a valid ", type.name, ": ",
                               describe_odd_character(values[i]).value_or(error.what())));
    }
  }
  find_padded_fields(types, padded_, fields_);
  if (!format_.is_packed) return {padded_, values, fields_, line};
  packed_.clear();
  for (const ByteView field : fields_) packed_.insert(packed_.end(), field.begin(), field.end());
  return {packed_, values, fields_, line};
}

Bytes encode_field(const AbiType& type, std::string_view value) {
  const RowFormat format{{type}};
  RowEncoder encoder(format);
  const ByteView field = encoder.encode({&value, 1}).fields[0];
  return {field.begin(), field.end()};
}

bool is_value_of(const AbiType& type, std::string_view value) try {
  encode_field(type, value);
  return true;
} catch (const BadValue&) {
  return false;
}

std::string spell_field(const AbiType& type, ByteView field) {
  if (type.is_integer()) return spell_integer(type, field);
  if (type.is_string()) return std::string(text_of(field));
  if (type.kind == Kind::boolean) return field[0] == 0 ? "false" : "true";
  return "0x" + (type.kind == Kind::address ? with_checksum(field) : to_hex(field));
}

std::optional<std::vector<std::string>> decode_row(const RowFormat& format, ByteView leaf) {
  std::vector<ByteView> fields(format.types.size());
  if (!(format.is_packed ? find_packed_fields : find_padded_fields)(format.types, leaf, fields)) return std::nullopt;
  std::vector<std::string> values;
  values.reserve(fields.size());
  for (const AbiType& type : format.types) values.push_back(spell_field(type, fields[values.size()]));
  const std::vector<std::string_view> views(values.begin(), values.end());
  RowEncoder encoder(format);
  return std::ranges::equal(encoder.encode(views).leaf, leaf) ? std::optional(std::move(values)) : std::nullopt;
}

}  // namespace merklize::io
