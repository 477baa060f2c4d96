#include "io/csv.hpp"

#include <algorithm>
#include <utility>

#include "io/csv_delimiter.hpp"
#include "io/csv_doubts.hpp"
#include "io/csv_header.hpp"
#include "io/csv_parser.hpp"
#include "io/input.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

std::string describe(const CsvRow& row) {
  std::string names;
  for (std::size_t column = 0; column < std::min<std::size_t>(row.used_cells(), 12); ++column)
    names += concat(column == 0 ? "" : ", ", quote(row.cells[column].text));
  return names;
}

/// Turns rows into leaves, once the delimiter is known.
class Table {
 public:
  Table(const TableOptions& options, const CsvSink& sink, char delimiter)
      : options_(options), sink_(sink), delimiter_(delimiter), parser_(delimiter) {
    if (!options.names.empty()) return;
    std::vector<std::size_t> columns(options.types.size());
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = options.column_of(i);
    use_columns(std::move(columns), options.least_columns());
  }

  void add(const Line& line) {
    if (!line.is_ascii && parser_.is_between_rows() && refuses_doubts() && line.text.starts_with(byte_order_mark))
      check_no_byte_order_mark(line);
    const bool is_empty = parser_.is_between_rows() && line.text.empty();
    const CsvRow* row = is_empty ? nullptr : parser_.add(line);
    // Only in a string could a carriage return be text.
    if (parser_.is_between_rows() && refuses_doubts() && has_strings_) line_ends_.add(line);
    if (row == nullptr || is_blank_row(*row)) return;
    const bool is_first = first_row_cells_ == 0;
    if (is_first) {
      first_row_line_ = row->line;
      first_row_cells_ = row->cells.size();
    }
    if (is_first && take_header(*row)) {
      sink_.header(row->line, describe(*row));
    } else {
      give_leaf(*row);
    }
  }

  void finish() const {
    parser_.finish();
    if (doubts_) doubts_->finish();
    if (spaced_line_ != 0 && sink_.spaced_string) sink_.spaced_string(spaced_line_, spaced_column_ + 1);
  }

 private:
  [[nodiscard]] bool refuses_doubts() const { return options_.doubts == Doubts::refused; }

  void use_columns(std::vector<std::size_t> columns, std::size_t width) {
    columns_ = std::move(columns);
    needed_cells_ = std::ranges::max(columns_) + 1;
    width_ = width;
    std::vector<bool> strings(width);
    for (std::size_t i = 0; i < columns_.size(); ++i) strings[columns_[i]] = options_.types[i].is_string();
    last_may_be_blank_ = strings.back() || needed_cells_ < width;
    parser_.keep_spaces_in(std::move(strings));
    if (refuses_doubts()) doubts_.emplace(options_.types, columns_, delimiter_);
  }

  [[nodiscard]] bool is_blank_row(const CsvRow& row) const {
    if (row.used_cells() > 0) return false;
    if (row.cells.empty() || !options_.is_all_strings() || width_ == 0) return true;
    if (std::ranges::any_of(row.cells, [](const Cell& cell) { return cell.is_quoted && cell.text.empty(); }))
      return false;
    refuse("line ", row.line,
           ": this could be a blank row or a row of blank strings: delete it, or write \"\" for an empty string");
  }

  void check_width(const CsvRow& row) const {
    if (row.cells.size() != width_ || first_row_cells_ != width_) check_unusual_width(row);
  }

  void check_unusual_width(const CsvRow& row) const {
    if (row.cells.size() < needed_cells_) {
      refuse("line ", row.line, ", column ", row.cells.size() + 1, ": the row ends after ", row.cells.size(),
             " of its ", needed_cells_, " cells (", describe(row), "): ",
             options_.numbers.empty() || row.line != first_row_line_
                 ? explain_short_row(row, options_.types, row.line == first_row_line_)
                 : explain_other_delimiter(row, options_.types)
                       .value_or("--columns counts from 1, and a title does not belong in the list"));
    }
    if (row.used_cells() > width_) {
      refuse("line ", row.line, ", column ", row.used_cells(), ": the row has ", row.used_cells(), " cells, not ",
             width_, options_.picks_columns() ? ":" : ": pick columns with --columns,", " ", stray_delimiter_advice);
    }
    // Where the last column may be blank, a stray delimiter would shift the cells and go unnoticed.
    if (last_may_be_blank_ && std::max(row.cells.size(), width_) != std::max(first_row_cells_, width_)) {
      refuse("line ", row.line, ", column ", row.cells.size(), ": the row has ", row.cells.size(),
             " cells, but the first has ", first_row_cells_, ": ", stray_delimiter_advice);
    }
  }

  void find_columns(const CsvRow& header) {
    std::vector<std::size_t> columns;
    for (const std::string& name : options_.names) {
      const std::vector<std::size_t> found = header.columns_named(name);
      if (found.empty()) {
        refuse("line ", header.line, ": the header has no column ", quote(name), ": ",
               explain_other_delimiter(header, options_.types).value_or("the first row holds " + describe(header)));
      }
      if (found.size() > 1)
        refuse("line ", header.line, ", column ", found[1] + 1, ": a second column is named ", quote(name));
      columns.push_back(found[0]);
    }
    use_columns(std::move(columns), header.used_cells());
  }

  void check_numbers_are_no_names(const CsvRow& row) const {
    const auto is_name = [&](std::size_t column) { return !row.columns_named(std::to_string(column + 1)).empty(); };
    if (!options_.numbers.empty() && std::ranges::all_of(options_.numbers, is_name)) {
      refuse("line ", row.line,
             ": --columns counts columns from 1, but this row has those numbers as if they were names: "
             "pass --header or --no-header");
    }
  }

  bool take_header(const CsvRow& row) {
    if (!options_.names.empty()) {
      find_columns(row);
      return true;
    }
    if (!options_.numbers.empty()) use_columns(columns_, std::max(width_, row.cells.size()));
    check_width(row);
    if (options_.has_header) return *options_.has_header;
    if (refuses_doubts()) check_numbers_are_no_names(row);
    CsvRow picked;
    for (const std::size_t column : columns_) picked.cells.push_back(row.cells[column]);
    if (has_typed_value(picked, options_.types)) return false;
    // Any other row is read as data, and so refused with the fault of its first typed cell.
    return !refuses_doubts() || is_plainly_header(picked, options_.types);
  }

  void give_leaf(const CsvRow& row) {
    check_width(row);
    if (doubts_) doubts_->add(row);
    if (rows_++ < options_.skipped_rows) return;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Cell& cell = row.cells[columns_[i]];
      values_[i] = trim(cell.text);
      if (values_[i].size() == cell.text.size() || !options_.types[i].is_string()) continue;
      values_[i] = cell.text;
      if (cell.is_quoted || spaced_line_ != 0) continue;
      spaced_line_ = row.line;
      spaced_column_ = columns_[i];
    }
    try {
      sink_.row(encoder_.encode(values_, row.line));
    } catch (const BadValue& error) {
      const bool may_be_header = row.line == first_row_line_ && !options_.has_header;
      refuse("line ", row.line, ", column ", columns_[error.field] + 1, ": ", error.what(),
             may_be_header ? ". If this row is a header, pass --header" : "");
    } catch (const InvalidArgument& error) {
      refuse("line ", row.line, ": ", error.what());
    }
  }

  const TableOptions& options_;
  const CsvSink& sink_;
  char delimiter_;
  CsvParser parser_;
  bool has_strings_ = std::ranges::any_of(options_.types, &AbiType::is_string);
  LineEnds line_ends_;
  /// The column of each type, how many cells a row must have, and how many it may fill.
  std::vector<std::size_t> columns_;
  std::size_t needed_cells_ = 0;
  std::size_t width_ = 0;
  bool last_may_be_blank_ = false;
  std::optional<RowDoubts> doubts_;
  /// Both are zero until there is a first row.
  u64 first_row_line_ = 0;
  std::size_t first_row_cells_ = 0;
  u64 rows_ = 0;
  /// Of the first string with a space at an end and no quotes. The line is zero if there is none.
  u64 spaced_line_ = 0;
  std::size_t spaced_column_ = 0;
  std::vector<std::string_view> values_{options_.types.size()};
  RowEncoder encoder_{options_};
};

}  // namespace

Bytes encode_csv_row(const RowFormat& format, std::string_view text) {
  CsvParser parser(',');
  std::vector<bool> strings(format.types.size());
  for (std::size_t i = 0; i < strings.size(); ++i) strings[i] = format.types[i].is_string();
  parser.keep_spaces_in(strings);
  const CsvRow* row = nullptr;
  for_each_line(input_of(bytes_of(text)), [&](const Line& line) {
    check_text(line);
    if (row == nullptr) {
      row = parser.add(line);
    } else if (!line.text.empty()) {
      refuse("they are more than one row");
    }
  });
  parser.finish();
  if (row == nullptr) refuse(R"(there are none: write "" for an empty string)");
  if (row->cells.size() != strings.size())
    refuse("there are ", row->cells.size(), ", but --types has ", strings.size());
  std::vector<std::string_view> values;
  values.reserve(strings.size());
  for (const Cell& cell : row->cells) values.push_back(strings[values.size()] ? cell.text : trim(cell.text));
  RowEncoder encoder(format);
  const ByteView leaf = encoder.encode(values).leaf;
  return {leaf.begin(), leaf.end()};
}

void read_csv(const Input& input, const TableOptions& options, const CsvSink& sink) {
  FirstRow first(options);
  std::optional<Table> table;
  const auto begin_table = [&] {
    Table& begun = table.emplace(options, sink, first.delimiter());
    first.replay([&](const Line& line) { begun.add(line); });
  };
  // What a blank row may hold before the delimiter is known.
  const std::string_view filler = options.is_all_strings() && options.names.empty() ? "" : ",;\t \"";
  for_each_line(input, [&](const Line& line) {
    if (!line.text.empty()) check_text(line);
    if (table) {
      table->add(line);
    } else if (const std::optional<char> declared = declared_delimiter(line)) {
      table.emplace(options, sink, *declared);
    } else if (!first.is_empty() || line.text.find_first_not_of(filler) != std::string_view::npos ||
               std::ranges::count(line.text, '"') % 2 == 1) {
      if (first.add(line)) begin_table();
    }
  });
  if (!table && !first.is_empty()) begin_table();
  if (table) table->finish();
}

}  // namespace merklize::io
