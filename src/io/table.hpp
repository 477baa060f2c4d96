// What the readers of typed rows share.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/abi.hpp"
#include "io/lines.hpp"

namespace merklize::io {

inline constexpr std::size_t max_columns = 16384;

struct TableOptions : RowFormat {
  /// Either the name of each type's column, or its number from 0. With neither, a row has just the types' columns.
  std::vector<std::string> names = {};
  std::vector<std::size_t> numbers = {};
  /// Whether a CSV's first row is a header. Unless it is said, or there are names, the row must show it, which it
  /// cannot if every type is a string.
  std::optional<bool> has_header = {};
  Doubts doubts = Doubts::refused;
  /// So many rows at the start are neither encoded nor given to the sink, for a caller that has had them already.
  u64 skipped_rows = 0;

  [[nodiscard]] bool is_all_strings() const { return std::ranges::all_of(types, &AbiType::is_string); }
  [[nodiscard]] bool picks_columns() const { return !names.empty() || !numbers.empty(); }
  /// These two are for columns that are not picked by name.
  [[nodiscard]] std::size_t column_of(std::size_t type) const { return numbers.empty() ? type : numbers[type]; }
  [[nodiscard]] std::size_t least_columns() const {
    return numbers.empty() ? types.size() : std::ranges::max(numbers) + 1;
  }
};

/// What it throws as InvalidArgument is reported with the row's place.
using RowSink = std::function<void(const Row&)>;

}  // namespace merklize::io
