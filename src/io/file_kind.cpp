#include "io/file_kind.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/text.hpp"

namespace merklize::io {

std::optional<std::string_view> describe_foreign_file(std::string_view start) {
  using namespace std::string_view_literals;
  constexpr std::string_view utf16 = "it is UTF-16 text: save the file as UTF-8";
  constexpr auto signatures = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\xff\xfe\0\0"sv, "it is UTF-32 text: save the file as UTF-8"},
      {"\xff\xfe", utf16},
      {"\xfe\xff", utf16},
      {"PK\3\4", "it is a zip archive, such as an xlsx or ods workbook: unpack it, or save the sheet as CSV in UTF-8"},
      {"\xd0\xcf\x11\xe0", "it is an xls workbook, or another Office file: save the sheet as CSV in UTF-8"},
      {"\x1f\x8b", "it is a gzip file: decompress it first"},
      {"\x28\xb5\x2f\xfd", "it is a zstd file: decompress it first"},
      {"\3757zXZ", "it is an xz file: decompress it first"},
  });
  for (const auto& [signature, description] : signatures) {
    if (start.starts_with(signature) && (!is_utf8(signature) || start.find('\0') != std::string_view::npos))
      return description;
  }
  // Without a byte-order mark, every other byte of Latin text in UTF-16 is zero.
  const auto is_zero = [&](std::size_t at) { return start[at] == '\0'; };
  if (start.size() >= 4 && is_zero(0) == is_zero(2) && is_zero(1) == is_zero(3) && is_zero(0) != is_zero(1))
    return utf16;
  return std::nullopt;
}

bool is_hex_text(std::string_view start) {
  constexpr std::string_view separators = " \t\r\n,\"[]";
  remove_byte_order_mark(start);
  bool has_digits = false;
  while (!start.empty()) {
    std::string_view word = start.substr(0, start.find_first_of(separators));
    start.remove_prefix(std::min(word.size() + 1, start.size()));
    remove_hex_prefix(word);
    if (word.find_first_not_of(hex_digits) != std::string_view::npos) return false;
    has_digits = has_digits || !word.empty();
  }
  return has_digits;
}

}  // namespace merklize::io
