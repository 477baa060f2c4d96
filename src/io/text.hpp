// Small things that every reader and writer of text needs.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/spelling.hpp"

namespace merklize::io {

/// How many bytes at the start are well-formed UTF-8.
std::size_t utf8_prefix(std::string_view text);
inline bool is_utf8(std::string_view text) { return utf8_prefix(text) == text.size(); }

/// Whether it is ASCII, and neither a space nor a control character below that.
inline bool is_ink(char c) { return static_cast<signed char>(c) > ' '; }
/// The same as `trim`, which spares most text this call.
std::string_view remove_blank_ends(std::string_view text);
/// Without spaces, tabs and no-break spaces at either end.
inline std::string_view trim(std::string_view text) {
  return text.empty() || (is_ink(text.front()) && is_ink(text.back())) ? text : remove_blank_ends(text);
}
/// Of ASCII letters.
std::string lower_case(std::string_view text);
/// Equal for UTF-8 that differs only in the case of its letters, in any script.
std::wstring fold_case(std::string_view text);
/// In any script.
bool is_letter(wchar_t character);
std::vector<std::string> split(std::string_view text, char separator);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text[0]); }
/// Whether any character is from `first` to `last`.
bool has_any(std::string_view text, char first, char last);

inline constexpr std::string_view hex_digits = "0123456789abcdefABCDEF";
/// Throws, with the reason that these are not the digits of whole bytes.
Bytes parse_hex_digits(std::string_view digits);
/// The same, with or without 0x. Unless `digest_bytes` is zero, it also takes digests of that size in base64.
Bytes parse_bytes(std::string_view text, unsigned digest_bytes);

/// Spells control characters, stray bytes and, unless told not to, backslashes as \n, \r, \xHH and \\.
std::string escape(std::string_view text, bool backslashes = true);
std::optional<std::string> unescape(std::string_view text);
/// For a message: in quotes, with invisible characters as their code points, and cut short if it is long.
std::string quote(std::string_view text);
/// For a message: the code point of the first character that is not printable ASCII, if there is one.
std::optional<std::string> describe_odd_character(std::string_view text);

}  // namespace merklize::io
