#include "io/csv.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "io/csv_delimiter.hpp"
#include "io/csv_parser.hpp"
#include "io/text.hpp"

namespace merklize::io {
namespace {

std::string describe(const CsvRow& row) {
  std::string names;
  for (std::size_t column = 0; column < std::min<std::size_t>(row.used_cells(), 12); ++column)
    names += concat(column == 0 ? "" : ", ", quote(row.cells[column].text));
  return names;
}

/// What programs write where a value is missing, a spreadsheet's #N/A and #REF! among them.
bool marks_no_value(std::string_view text) {
  constexpr std::array words = {"n/a", "na", "nan", "null", "none", "undefined", "inf", "infinity"};
  return std::ranges::count(words, lower_case(text)) > 0 ||
         (text.size() > 1 && text[0] == '#' && !has_any(text, 'a', 'z'));
}

/// Whether a typed cell is a value, or a damaged one, and so not the name of a column.
bool looks_like_value(const AbiType& type, std::string_view text) {
  constexpr std::size_t telling_run = 16;
  if (text.empty() || type.is_string()) return false;
  if (text[0] == '+' || text[0] == '-') return true;
  if (type.kind == AbiType::Kind::boolean && (lower_case(text) == "true" || lower_case(text) == "false")) return true;
  const std::string_view before_digits(text.begin(), std::ranges::find_if(text, is_digit));
  if (before_digits != text && !has_any(lower_case(before_digits), 'a', 'z')) return true;
  if (marks_no_value(text)) return true;
  const auto is_hex = [](char c, bool /*wanted*/) { return hex_digits.find(c) != std::string_view::npos; };
  return std::search_n(text.begin(), text.end(), telling_run, true, is_hex) != text.end();
}

/// Turns rows into leaves, once the delimiter is known.
class Table {
 public:
  Table(const CsvOptions& options, const CsvSink& sink, char delimiter)
      : options_(options), sink_(sink), parser_(delimiter) {
    if (!options.columns.empty()) return;
    std::vector<std::size_t> in_order(options.types.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    use_columns(in_order, in_order.size());
  }

  void add(const Line& line) {
    const CsvRow* row = parser_.add(line);
    if (row == nullptr || is_blank_row(*row)) return;
    const bool is_first = first_row_cells_ == 0;
    if (is_first) first_row_cells_ = row->cells.size();
    if (is_first && take_header(*row)) {
      sink_.header(row->line, describe(*row));
    } else {
      give_leaf(*row, is_first && !options_.has_header);
    }
  }

  void finish() const { parser_.finish(); }

 private:
  void use_columns(std::vector<std::size_t> columns, std::size_t width) {
    columns_ = std::move(columns);
    width_ = width;
    std::vector<bool> strings(width);
    for (std::size_t i = 0; i < columns_.size(); ++i) strings[columns_[i]] = options_.types[i].is_string();
    last_may_be_blank_ = strings.back() || std::ranges::max(columns_) + 1 < width;
    parser_.keep_spaces_in(std::move(strings));
  }

  [[nodiscard]] bool is_blank_row(const CsvRow& row) const {
    if (row.used_cells() > 0) return false;
    if (row.cells.empty() || !options_.is_all_strings() || width_ == 0) return true;
    if (std::ranges::any_of(row.cells, &Cell::is_quoted_empty)) return false;
    refuse("line ", row.line,
           ": this could be a blank row or a row of blank strings: delete it, or write \"\" for an empty string");
  }

  void check_width(const CsvRow& row) const {
    const std::size_t needed = std::ranges::max(columns_) + 1;
    if (row.cells.size() < needed) {
      refuse("line ", row.line, ", column ", row.cells.size() + 1, ": the row ends after ", row.cells.size(),
             " of its ", needed, " cells (", describe(row),
             "): a title, a note or a total does not belong in the list");
    }
    if (row.used_cells() > width_) {
      refuse("line ", row.line, ", column ", row.used_cells(), ": the row has ", row.used_cells(), " cells, not ",
             width_, options_.columns.empty() ? ": pick columns with --columns, and" : ":",
             " quote any cell that holds the delimiter");
    }
    // Where the last column may be blank, a stray delimiter would shift the cells and go unnoticed.
    if (last_may_be_blank_ && std::max(row.cells.size(), width_) != std::max(first_row_cells_, width_)) {
      refuse("line ", row.line, ", column ", row.cells.size(), ": the row has ", row.cells.size(),
             " cells, but the first has ", first_row_cells_, ": quote any cell that holds the delimiter");
    }
  }

  void find_columns(const CsvRow& header) {
    std::vector<std::size_t> columns;
    for (const std::string& name : options_.columns) {
      const std::vector<std::size_t> found = header.columns_named(name);
      if (found.empty())
        refuse("line ", header.line, ": the header has no column ", quote(name), ": the first row holds ",
               describe(header));
      if (found.size() > 1)
        refuse("line ", header.line, ", column ", found[1] + 1, ": a second column is named ", quote(name));
      columns.push_back(found[0]);
    }
    use_columns(std::move(columns), header.used_cells());
  }

  bool take_header(const CsvRow& row) {
    if (!options_.columns.empty()) {
      find_columns(row);
      return true;
    }
    check_width(row);
    if (options_.has_header) return *options_.has_header;
    for (std::size_t i = 0; i < width_; ++i) {
      if (looks_like_value(options_.types[i], trim(row.cells[i].text))) return false;
    }
    const auto unnamed = static_cast<std::size_t>(std::ranges::find_if(row.cells, &Cell::is_blank) - row.cells.begin());
    if (unnamed < width_) {
      refuse("line ", row.line, ", column ", unnamed + 1,
             ": the cell is empty, so the row is neither data nor a header: delete a title, or pass --header");
    }
    return true;
  }

  void give_leaf(const CsvRow& row, bool may_be_header) {
    check_width(row);
    values_.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string_view text = row.cells[columns_[i]].text;
      values_.push_back(options_.types[i].is_string() ? text : trim(text));
    }
    try {
      encode_row(options_.types, values_, leaf_);
      sink_.row(leaf_, values_);
    } catch (const BadValue& error) {
      const bool may_be_name = may_be_header && !starts_with_digit(values_[error.field]);
      refuse("line ", row.line, ", column ", columns_[error.field] + 1, ": ", error.what(),
             may_be_name ? ". If this row is a header, pass --header" : "");
    } catch (const InvalidArgument& error) {
      refuse("line ", row.line, ": ", error.what());
    }
  }

  const CsvOptions& options_;
  const CsvSink& sink_;
  CsvParser parser_;
  /// The column of each type, and how many columns a row may fill.
  std::vector<std::size_t> columns_;
  std::size_t width_ = 0;
  bool last_may_be_blank_ = false;
  /// Zero until there is a first row.
  std::size_t first_row_cells_ = 0;
  std::vector<std::string_view> values_;
  Bytes leaf_;
};

}  // namespace

void check_csv_options(const CsvOptions& options) {
  if (options.columns.empty()) {
    if (options.is_all_strings() && !options.has_header)
      refuse("every type is string, so a header looks like data: pass --header or --no-header");
    return;
  }
  if (options.has_header == false) refuse("--columns takes names from the header, so it cannot go with --no-header");
  if (options.columns.size() != options.types.size()) {
    refuse("--columns has ", options.columns.size(), " names, but --types has ", options.types.size(), " types");
  }
  if (std::ranges::count(options.columns, "") > 0) refuse("--columns has an empty name");
}

void read_csv(const Input& input, const CsvOptions& options, const CsvSink& sink) {
  check_csv_options(options);
  FirstRow first(options);
  std::optional<Table> table;
  const auto begin_table = [&] {
    Table& begun = table.emplace(options, sink, first.delimiter());
    first.replay([&](const Line& line) { begun.add(line); });
  };
  // What a blank row may hold before the delimiter is known.
  const std::string_view filler = options.is_all_strings() && options.columns.empty() ? "" : ",;\t \"";
  for_each_line(input, [&](const Line& line) {
    check_text(line);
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
