// Cuts lines into rows of cells, with libcsv.
#pragma once

#include <csv.h>

#include <string>
#include <vector>

#include "io/table.hpp"
#include "io/text.hpp"

namespace merklize::io {

struct Cell {
  std::string text;
  bool is_quoted = false;

  [[nodiscard]] bool is_blank() const { return trim(text).empty(); }
};

struct CsvRow {
  /// Where it begins.
  u64 line = 0;
  std::vector<Cell> cells;

  /// The cells up to the last that holds something.
  [[nodiscard]] std::size_t used_cells() const {
    std::size_t used = cells.size();
    while (used > 0 && cells[used - 1].is_blank()) --used;
    return used;
  }
  /// Where a header has this name, in any letter case.
  [[nodiscard]] std::vector<std::size_t> columns_named(std::string_view name) const;
};

class CsvParser {
 public:
  explicit CsvParser(char delimiter);
  CsvParser(const CsvParser&) = delete;
  CsvParser& operator=(const CsvParser&) = delete;
  ~CsvParser() { csv_free(&parser_); }

  /// The columns in which spaces are part of the value, even next to a quote.
  void keep_spaces_in(std::vector<bool> columns) { keeps_spaces_ = std::move(columns); }

  /// Gives the row if this line completes one. It lasts until the next call. Throws at a stray quote or a row that
  /// is too long.
  const CsvRow* add(const Line& line);
  /// Whether the next line begins a row.
  [[nodiscard]] bool is_between_rows() const { return is_complete_; }
  /// Gives up the row that `add` has just given.
  CsvRow take_row() { return std::move(row_); }
  /// Throws if a quote is still open.
  void finish() const;

 private:
  static void end_cell(void* text, std::size_t size, void* self);
  static void end_row(int terminator, void* self);
  void parse(std::string_view piece, u64 line);
  /// Which spaces count depends on the column, and libcsv does not say which cells had quotes.
  void parse_by_cell(const Line& line);
  /// Whether the line has no space or quote, is too short to have too many cells, and lies next to its end.
  [[nodiscard]] bool can_parse_at_once(const Line& line) const;

  csv_parser parser_{};
  char delimiter_;
  std::vector<bool> keeps_spaces_;
  CsvRow row_;
  std::size_t cells_ = 0;
  u64 row_bytes_ = 0;
  bool is_complete_ = true;
  bool cell_has_quote_ = false;
  bool ran_out_of_memory_ = false;
};

}  // namespace merklize::io
