// Tells from its first bytes that a file is not what its reader expects.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace merklize::io {

/// For a file that is mistaken for UTF-8 text, such as a workbook or UTF-16: what it is, and what to do about it.
std::optional<std::string_view> describe_foreign_file(std::string_view start);

/// Whether this is hex written out as text: a value a line, or a JSON array of them.
bool is_hex_text(std::string_view start);

}  // namespace merklize::io
