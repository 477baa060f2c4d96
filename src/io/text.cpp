#include "io/text.hpp"

#include "support/message.hpp"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <cstdio>
#include <locale>
#include <utility>

namespace merklize::io {
namespace {

/// Removes the first character, and gives it. If it is not UTF-8, removes one byte.
std::optional<char32_t> take_character(std::string_view& text) {
  namespace utf = boost::locale::utf;
  const char* next = text.data();
  const utf::code_point character = utf::utf_traits<char>::decode(next, text.data() + text.size());
  const bool is_valid = character != utf::illegal && character != utf::incomplete;
  text.remove_prefix(is_valid ? static_cast<std::size_t>(next - text.data()) : 1);
  return is_valid ? std::optional<char32_t>(character) : std::nullopt;
}

const std::locale& unicode() {
  static const std::locale locale("C.UTF-8");
  return locale;
}

/// Unicode's spaces, format characters and fillers, apart from ASCII's.
bool is_invisible(char32_t character) {
  constexpr auto ranges = std::to_array<std::pair<char32_t, char32_t>>({{0xa0, 0xa0},
                                                                        {0xad, 0xad},
                                                                        {0x34f, 0x34f},
                                                                        {0x61c, 0x61c},
                                                                        {0x115f, 0x1160},
                                                                        {0x1680, 0x1680},
                                                                        {0x180b, 0x180f},
                                                                        {0x2000, 0x200f},
                                                                        {0x2028, 0x202f},
                                                                        {0x205f, 0x206f},
                                                                        {0x3000, 0x3000},
                                                                        {0x3164, 0x3164},
                                                                        {0xfe00, 0xfe0f},
                                                                        {0xfeff, 0xfeff},
                                                                        {0xffa0, 0xffa0},
                                                                        {0xe0000, 0xe0fff}});
  return std::ranges::any_of(ranges, [&](auto range) { return character >= range.first && character <= range.second; });
}

std::string code_point(char32_t character) {
  std::array<char, 16> text{};
  static_cast<void>(std::snprintf(text.data(), text.size(), "U+%04X", static_cast<unsigned>(character)));
  return text.data();
}

}  // namespace

std::size_t utf8_prefix(std::string_view text) {
  const auto* const first_wide = std::ranges::find_if(text, [](char c) { return static_cast<u8>(c) >= 0x80; });
  for (std::string_view rest(first_wide, text.end()); !rest.empty();) {
    if (!take_character(rest)) return text.size() - rest.size() - 1;
  }
  return text.size();
}

std::string_view remove_blank_ends(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(no_break_space)))
    text.remove_prefix(is_blank(text.front()) ? 1 : no_break_space.size());
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(no_break_space)))
    text.remove_suffix(is_blank(text.back()) ? 1 : no_break_space.size());
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::wstring fold_case(std::string_view text) {
  std::wstring folded;
  while (!text.empty()) folded += std::toupper(static_cast<wchar_t>(take_character(text).value_or(0)), unicode());
  return folded;
}

bool is_letter(wchar_t character) { return std::isalpha(character, unicode()); }

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

bool has_any(std::string_view text, char first, char last) {
  return std::ranges::any_of(text, [&](char c) { return c >= first && c <= last; });
}

Bytes parse_hex_digits(std::string_view digits) {
  if (std::optional<Bytes> bytes = from_hex(digits)) return std::move(*bytes);
  const std::size_t wrong = digits.find_first_not_of(hex_digits);
  if (wrong == std::string_view::npos) refuse("it has an odd number of hex digits, ", digits.size());
  std::string_view rest = digits.substr(wrong);
  take_character(rest);
  const std::string_view character = digits.substr(wrong, digits.size() - wrong - rest.size());
  refuse(describe_odd_character(character).value_or(quote(character) + " is not a hex digit"));
}

Bytes parse_bytes(std::string_view text, unsigned digest_bytes) {
  if (auto digests = digest_bytes > 0 ? parse_digests(text, digest_bytes) : std::nullopt) return std::move(*digests);
  remove_hex_prefix(text);
  return parse_hex_digits(text);
}

std::string escape(std::string_view text, bool backslashes) {
  std::string escaped;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_character(text).value_or(0);
    const std::string_view spelling = before.substr(0, before.size() - text.size());
    if (character == '\n' || character == '\r') {
      escaped += character == '\n' ? "\\n" : "\\r";
    } else if (character < 0x20 || (character >= 0x7f && character < 0xa0)) {
      for (const u8 byte : bytes_of(spelling)) escaped += "\\x" + to_hex({&byte, 1});
    } else {
      escaped += character == '\\' && backslashes ? "\\\\" : spelling;
    }
  }
  return escaped;
}

std::optional<std::string> unescape(std::string_view text) {
  std::string plain;
  for (std::size_t slash = text.find('\\'); slash != std::string_view::npos; slash = text.find('\\')) {
    plain += text.substr(0, slash);
    const std::string_view code = text.substr(slash + 1, 1);
    const std::optional<Bytes> byte = code == "x" ? from_hex(text.substr(slash + 2, 2)) : std::nullopt;
    if (byte && !byte->empty()) {
      plain += text_of(*byte);
    } else if (code == "n" || code == "r" || code == "\\") {
      plain += code == "n" ? "\n" : code == "r" ? "\r" : "\\";
    } else {
      return std::nullopt;
    }
    text.remove_prefix(slash + (byte ? 4 : 2));
  }
  return plain += text;
}

std::string quote(std::string_view text) {
  constexpr std::size_t most = 90;
  std::string shown;
  for (std::string_view rest = text.substr(0, most); !rest.empty();) {
    const std::string_view before = rest;
    const char32_t character = take_character(rest).value_or(0);
    shown += is_invisible(character) ? concat("<", code_point(character), ">")
                                     : escape(before.substr(0, before.size() - rest.size()));
  }
  return concat("\"", shown, text.size() > most ? "...\"" : "\"");
}

std::optional<std::string> describe_odd_character(std::string_view text) {
  while (!text.empty()) {
    const char32_t character = take_character(text).value_or(U'\ufffd');
    if (character < ' ' || character > '~') return concat("it holds the character ", code_point(character));
  }
  return std::nullopt;
}

}  // namespace merklize::io
