#include "io/csv_parser.hpp"

#include "support/message.hpp"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

namespace merklize::io {
namespace {

// Cells keep their memory from row to row, unless the row was longer than this.
constexpr u64 most_kept_bytes = 2048;
constexpr std::size_t buffer_step_bytes = std::size_t{256} << 10;

// NOLINTBEGIN(readability-implicit-bool-conversion): libcsv's tests give an int
int is_nothing(unsigned char /*c*/) { return 0; }
int is_space(unsigned char c) { return c == ' '; }
// NOLINTEND(readability-implicit-bool-conversion)

}  // namespace

std::vector<std::size_t> CsvRow::columns_named(std::string_view name) const {
  const std::wstring folded = fold_case(name);
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string_view text = trim(cells[column].text);
    // A character has at most four bytes, so a longer cell need not be folded.
    if (text.size() <= 4 * name.size() && fold_case(text) == folded) found.push_back(column);
  }
  return found;
}

CsvParser::CsvParser(char delimiter) : delimiter_(delimiter) {
  csv_init(&parser_, CSV_STRICT | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  if (delimiter == '\t') csv_set_space_func(&parser_, is_space);
  csv_set_blk_size(&parser_, buffer_step_bytes);
}

void CsvParser::end_cell(void* text, std::size_t size, void* self) {
  CsvParser& parser = *static_cast<CsvParser*>(self);
  // No exception may pass through libcsv.
  try {
    if (parser.cells_ == parser.row_.cells.size()) parser.row_.cells.emplace_back();
    Cell& cell = parser.row_.cells[parser.cells_++];
    cell.text.clear();
    cell.text.append(static_cast<const char*>(text), size);
    cell.is_quoted = std::exchange(parser.cell_has_quote_, false);
  } catch (const std::bad_alloc&) {
    parser.ran_out_of_memory_ = true;
  }
}

void CsvParser::end_row(int /*terminator*/, void* self) { static_cast<CsvParser*>(self)->is_complete_ = true; }

void CsvParser::parse(std::string_view piece, u64 line) {
  const bool has_failed = csv_parse(&parser_, piece.data(), piece.size(), end_cell, end_row, this) != piece.size();
  if (ran_out_of_memory_ || (has_failed && csv_error(&parser_) != CSV_EPARSE)) throw std::bad_alloc();
  if (has_failed)
    refuse("line ", line, ", column ", cells_ + 1, ": a stray quote in ", quote(piece),
           ": put the whole cell in quotes, and double any within it");
  if (cells_ > max_columns) refuse("line ", row_.line, ": a row may have at most ", max_columns, " cells");
}

void CsvParser::parse_by_cell(const Line& line) {
  for (std::string_view rest = line.text; !rest.empty();) {
    const std::string_view piece = rest.substr(0, std::min(rest.find(delimiter_), rest.size() - 1) + 1);
    const bool keeps_spaces = cells_ < keeps_spaces_.size() && keeps_spaces_[cells_];
    // With no test, libcsv takes spaces and tabs.
    csv_set_space_func(&parser_, keeps_spaces ? is_nothing : delimiter_ == '\t' ? is_space : nullptr);
    cell_has_quote_ = cell_has_quote_ || std::ranges::find(piece, '"') != piece.end();
    parse(piece, line.number);
    rest.remove_prefix(piece.size());
  }
  parse(line.end.empty() ? "\n" : line.end, line.number);
}

bool CsvParser::can_parse_at_once(const Line& line) const {
  const auto needs_care = [this](char c) { return c == '"' || c == ' ' || (c == '\t' && delimiter_ != c); };
  return line.text.size() < max_columns && !line.end.empty() && line.end.data() == std::to_address(line.text.end()) &&
         std::ranges::none_of(line.text, needs_care);
}

const CsvRow* CsvParser::add(const Line& line) {
  if (is_complete_) {
    is_complete_ = false;
    row_.line = line.number;
    if (row_bytes_ > most_kept_bytes) row_.cells.clear();
    cells_ = 0;
    row_bytes_ = 0;
  }
  row_bytes_ += line.text.size() + line.end.size();
  if (row_bytes_ > max_line_bytes)
    refuse("line ", row_.line, ": the row is longer than ", max_line_bytes, " bytes: is a quote left open?");
  if (can_parse_at_once(line)) {
    parse({line.text.data(), line.text.size() + line.end.size()}, line.number);
  } else {
    parse_by_cell(line);
  }
  if (!is_complete_) return nullptr;
  row_.cells.resize(cells_);
  if (row_bytes_ > buffer_step_bytes) csv_free(&parser_);  // only its buffer, which it makes again
  return &row_;
}

void CsvParser::finish() const {
  if (!is_complete_) refuse("line ", row_.line, ", column ", cells_ + 1, ": a quote is never closed");
}

}  // namespace merklize::io
