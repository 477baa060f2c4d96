// A CSV as people save it, read into ABI-encoded leaves. docs/lists.md has the rules.
#pragma once

#include <functional>
#include <string>

#include "io/table.hpp"
#include "merklize/stream.hpp"

namespace merklize::io {

struct CsvSink {
  RowSink row;
  /// Gets the line of a header that was skipped, and its cells for a message.
  std::function<void(u64 line, const std::string& names)> header;
  /// Optional. Once all is read, it gets the first string that has a space at an end and no quotes, counted from 1.
  std::function<void(u64 line, std::size_t column)> spaced_string = {};
};

/// The leaf of one row whose cells are parted by commas. Throws with the cause.
Bytes encode_csv_row(const RowFormat& format, std::string_view text);

/// Throws with the line, the column and the cause.
void read_csv(const Input& input, const TableOptions& options, const CsvSink& sink);

}  // namespace merklize::io
