// What a CSV's row is, if it is not data. docs/lists.md has the rule for a header.
#pragma once

#include <span>
#include <string>

#include "io/abi.hpp"
#include "io/csv_parser.hpp"

namespace merklize::io {

/// Whether any cell is a value of its type, strings apart. The row has a cell for each type.
bool has_typed_value(const CsvRow& row, std::span<const AbiType> types);

/// Whether the typed cells all read as names, and one is a usual name for a column. The row has a cell for each type.
bool is_plainly_header(const CsvRow& row, std::span<const AbiType> types);

/// If spaces or bars seem to part the row's values or names, says so for a message.
std::optional<std::string> explain_other_delimiter(const CsvRow& row, std::span<const AbiType> types);

/// The likely reason that a row has too few cells, for a message.
std::string explain_short_row(const CsvRow& row, std::span<const AbiType> types, bool is_first);

}  // namespace merklize::io
