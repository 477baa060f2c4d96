#include "io/csv_doubts.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

/// Whether the cell could be a value of this type, or the rest of one.
bool could_hold(const AbiType& type, std::string_view text) {
  if (type.is_string()) return true;
  if (text.starts_with('-')) text.remove_prefix(1);
  if (type.kind != AbiType::Kind::boolean) return starts_with_digit(text);
  return lower_case(text) == "true" || lower_case(text) == "false";
}

/// Whether the two cells read as one number, such as 12,500.
bool reads_as_thousands(const Cell& left, const Cell& right) {
  if (left.is_quoted || right.is_quoted || right.text.size() < 3) return false;
  const std::string_view group = std::string_view(right.text).substr(0, 3);
  if (!parse_u64(group) || (right.text.size() > 3 && right.text[3] != '.')) return false;
  std::string_view leading = trim(left.text);
  if (leading.starts_with('-')) leading.remove_prefix(1);
  return leading.size() <= 3 && parse_u64(leading) && leading[0] != '0';
}

bool is_total_label(const Cell& cell) {
  constexpr auto labels = std::to_array<std::string_view>({"total", "totals", "grand total", "subtotal", "sum"});
  std::string_view text = trim(cell.text);
  if (text.ends_with(':')) text.remove_suffix(1);
  return !cell.is_quoted && std::ranges::any_of(labels, [&](std::string_view label) {
    return label.size() == text.size() && label == lower_case(text);
  });
}

}  // namespace

RowDoubts::RowDoubts(std::span<const AbiType> types, std::span<const std::size_t> columns, char delimiter)
    : types_(types),
      columns_(columns),
      last_(static_cast<std::size_t>(std::ranges::max_element(columns) - columns.begin())) {
  if (std::ranges::none_of(types, &AbiType::is_integer)) return;
  if (delimiter == ',') boundaries_.resize(columns[last_] + 1);
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].is_string()) label_columns_.push_back(columns[i]);
  }
}

void RowDoubts::add(const CsvRow& row) {
  if (row.cells.size() != narrowest_.cells || row.cells.size() > columns_[last_] + 1) compare_widths(row);
  if (row.cells.size() > 1) look_for_split_numbers(row);
  total_line_ = 0;
  for (const std::size_t column : label_columns_) {
    if (is_total_label(row.cells[column])) total_line_ = row.line;
  }
}

void RowDoubts::finish() const {
  if (total_line_ != 0)
    refuse("line ", total_line_,
           ": the last row looks like a total: delete it, or if it is data, put its name in quotes");
}

// Where rows may leave out their last cells, a row with a stray delimiter can pass for one that has them.
void RowDoubts::compare_widths(const CsvRow& row) {
  const RowWidth width{row.line, row.cells.size()};
  const std::size_t next = columns_[last_] + 1;
  if (width.cells < narrowest_.cells) narrowest_ = width;
  if (width.cells > std::max(next, widest_overflow_.cells) && could_hold(types_[last_], trim(row.cells[next].text)))
    widest_overflow_ = width;
  if (widest_overflow_.cells <= narrowest_.cells) return;
  refuse("line ", widest_overflow_.line, ", column ", next + 1, ": the row has ", widest_overflow_.cells,
         " cells, but line ", narrowest_.line, " has ", narrowest_.cells,
         ", so its cells may have shifted: ", stray_delimiter_advice, ", or give every row all its cells");
}

void RowDoubts::look_for_split_numbers(const CsvRow& row) {
  const bool has_spare_cell = row.cells.size() > boundaries_.size();
  for (std::size_t column = 0; column < boundaries_.size() && column + 1 < row.cells.size(); ++column) {
    Boundary& boundary = boundaries_[column];
    const Cell& next = row.cells[column + 1];
    const bool is_split = reads_as_thousands(row.cells[column], next);
    // Nobody writes zero as 000. Any other three digits are in doubt only in a column that is not all numbers.
    const bool is_certain = is_split && next.text.starts_with("000");
    if (is_certain || (is_split && has_spare_cell)) boundary.split_line = row.line;
    boundary.has_text_after = boundary.has_text_after || !starts_with_digit(trim(next.text));
    if (is_certain || (boundary.split_line != 0 && boundary.has_text_after)) {
      refuse("line ", boundary.split_line, ", column ", column + 1,
             ": this cell and the next read as one number with a thousands separator: remove it, or if they are two "
             "values, put either in quotes");
    }
  }
}

}  // namespace merklize::io
