#include "io/abi.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <utility>

#include "io/abi_integer.hpp"
#include "io/text.hpp"
#include "merklize/hash.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

using Kind = AbiType::Kind;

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

/// Fills the word.
void encode_fixed(const AbiType& type, std::string_view text, AbiWord word) {
  std::ranges::fill(word, u8{0});
  if (type.kind == Kind::boolean) {
    const std::string lower = lower_case(text);
    if (lower != "true" && lower != "false") refuse("it is neither true nor false");
    word.back() = lower == "true" ? 1 : 0;
  } else {
    std::ranges::copy(parse_hex_value(type, text),
                      type.kind == Kind::address ? word.end() - address_bytes : word.begin());
  }
}

AbiWord word_at(Bytes& encoded, std::size_t start) { return AbiWord(&encoded[start], word_bytes); }

void store_size(u64 size, AbiWord word) {
  std::ranges::fill(word, u8{0});
  boost::endian::store_big_u64(&word[word_bytes - sizeof(u64)], size);
}

/// Puts a value of any length at `start`, points the head at it, and gives its end. The bytes grow if they must.
std::size_t encode_tail(ByteView value, std::size_t head, std::size_t start, Bytes& encoded) {
  const std::size_t end = start + word_bytes + (value.size() + word_bytes - 1) / word_bytes * word_bytes;
  if (encoded.size() < end) encoded.resize(end);
  std::ranges::fill(word_at(encoded, end - word_bytes), u8{0});
  store_size(start, word_at(encoded, head));
  store_size(value.size(), word_at(encoded, start));
  std::ranges::copy(value, encoded.data() + start + word_bytes);
  return end;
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

std::string describe_bad_value(const AbiType& type, std::string_view value, const char* cause) {
  if (value.empty()) return concat("the cell is empty, but must hold a value of type ", type.name);
  return concat(quote(value), " is not a valid ", type.name, ": ", describe_odd_character(value).value_or(cause));
}

std::string advice_on_order(std::span<const AbiType> types, std::span<const std::string_view> values, std::size_t bad) {
  for (std::size_t other = 0; other < types.size(); ++other) {
    if (other != bad && is_value_of(types[bad], values[other]) && is_value_of(types[other], values[bad]))
      return ". The values may be in another order than --types";
  }
  return "";
}

}  // namespace

RowEncoder::RowEncoder(const RowFormat& format)
    : format_(format), padded_(format.types.size() * word_bytes), fields_(format.types.size()) {
  // With no tails, the fields stay here from row to row.
  find_padded_fields(format.types, padded_, fields_);
}

Row RowEncoder::encode(std::span<const std::string_view> values, u64 line) {
  const std::span<const AbiType> types = format_.types;
  std::size_t end = types.size() * word_bytes;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const AbiType& type = types[i];
    const std::size_t head = i * word_bytes;
    try {
      if (type.is_integer()) {
        encode_integer(type, values[i], word_at(padded_, head));
      } else if (type.is_string()) {
        end = encode_tail(bytes_of(values[i]), head, end, padded_);
      } else if (type.has_any_length()) {
        end = encode_tail(parse_hex_value(type, values[i]), head, end, padded_);
      } else {
        encode_fixed(type, values[i], word_at(padded_, head));
      }
    } catch (const InvalidArgument& error) {
      throw BadValue(i, describe_bad_value(type, values[i], error.what()) + advice_on_order(types, values, i));
    }
  }
  const ByteView padded(padded_.data(), end);
  if (end > types.size() * word_bytes) find_padded_fields(types, padded, fields_);
  if (!format_.is_packed) return {padded, values, fields_, line};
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
