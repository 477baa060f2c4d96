// A CSV as people save it, read into ABI-encoded leaves. docs/lists.md has the rules.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/abi.hpp"
#include "io/lines.hpp"
#include "merklize/stream.hpp"

namespace merklize::io {

/// If every type is a string, `columns` or `has_header` is given.
struct CsvOptions {
  std::vector<AbiType> types;
  /// The header's name for each type. Without them, the columns are the types' in order.
  std::vector<std::string> columns = {};
  /// Whether the first row is a header. Unless it is said, the row must show it.
  std::optional<bool> has_header = {};
  Doubts doubts = Doubts::refused;

  [[nodiscard]] bool is_all_strings() const { return std::ranges::all_of(types, &AbiType::is_string); }
};

struct CsvSink {
  /// Gets each leaf, and its values as they are written.
  std::function<void(ByteView leaf, std::span<const std::string_view> values)> row;
  /// Gets the line of a header that was skipped, and its cells for a message.
  std::function<void(u64 line, const std::string& names)> header;
};

/// Throws with the line, the column and the cause.
void read_csv(const Input& input, const CsvOptions& options, const CsvSink& sink);

}  // namespace merklize::io
