// Finds rows that are valid as they are read, but probably not what their author meant.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/abi.hpp"
#include "io/csv_parser.hpp"

namespace merklize::io {

/// How a message about too many cells ends.
inline constexpr std::string_view stray_delimiter_advice =
    "remove any thousands separator, and quote any other cell that holds the delimiter";

/// Looks at each data row, and throws once the rows so far show that cells may have shifted.
class RowDoubts {
 public:
  /// `columns` has the column of each type. Both must outlive this.
  RowDoubts(std::span<const AbiType> types, std::span<const std::size_t> columns, char delimiter);

  /// The row has every column that is read.
  void add(const CsvRow& row);
  /// Throws if the last row is one of totals.
  void finish() const;

 private:
  struct RowWidth {
    u64 line = 0;
    std::size_t cells = 0;
  };

  /// The evidence that a column's number may run on into the next column.
  struct Boundary {
    /// A line on which the two read as one number with a thousands separator.
    u64 split_line = 0;
    /// Whether the next column holds something else than a number on any line.
    bool has_text_after = false;
  };

  void compare_widths(const CsvRow& row);
  void look_for_split_numbers(const CsvRow& row);

  std::span<const AbiType> types_;
  std::span<const std::size_t> columns_;
  /// Of the types, the one whose column is furthest right.
  std::size_t last_;
  /// The columns of strings, if there are numbers for them to label.
  std::vector<std::size_t> label_columns_;
  RowWidth narrowest_{0, max_columns + 1};
  /// The widest row whose last value could go on past the columns that are read.
  RowWidth widest_overflow_;
  std::vector<Boundary> boundaries_;
  /// Set while the latest row is labelled as a total.
  u64 total_line_ = 0;
};

}  // namespace merklize::io
