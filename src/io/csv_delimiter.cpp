#include "io/csv_delimiter.hpp"

#include "support/message.hpp"

#include <algorithm>

namespace merklize::io {

std::optional<char> declared_delimiter(const Line& line) {
  for (const char delimiter : csv_delimiters) {
    if (line.number == 1 && line.text == std::string("sep=") + delimiter) return delimiter;
  }
  return std::nullopt;
}

bool FirstRow::add(const Line& line) {
  if (lines_.empty()) number_ = line.number;
  bytes_ += line.text.size() + line.end.size();
  quotes_ += static_cast<u64>(std::ranges::count(line.text, '"'));
  // A row that has not ended by a limit is wrong under any delimiter, and the table says how.
  if (quotes_ % 2 == 0 || bytes_ > max_line_bytes || lines_.size() >= max_columns) {
    last_ = line;
  } else {
    lines_.emplace_back(line.text, line.end);
  }
  return last_.has_value();
}

void FirstRow::replay(const std::function<void(const Line&)>& visit) const {
  for (std::size_t i = 0; i < lines_.size(); ++i) visit({number_ + i, lines_[i].first, lines_[i].second});
  if (last_) visit(*last_);
}

char FirstRow::delimiter() const {
  if (!options_.names.empty()) return csv_delimiters[best_delimiter()];
  const std::size_t chosen =
      options_.types.size() == 1 && options_.is_all_strings() && !options_.picks_columns() ? 0 : best_delimiter();
  // A string takes anything, so alice;12,50 would otherwise pass for "alice;12" and 50.
  for (const char rarer : csv_delimiters.substr(chosen + 1)) {
    if (swallows(csv_delimiters[chosen], rarer)) {
      refuse("line ", number_, ": the ", rarer == ';' ? "semicolon" : "tab",
             " here could be text or a delimiter: if it is text, put that cell in quotes, and if not, check that the "
             "other cells are of --types");
    }
  }
  return csv_delimiters[chosen];
}

std::size_t FirstRow::best_delimiter() const {
  std::vector<Fit> fits;
  for (const char candidate : csv_delimiters) fits.push_back(fit(candidate));
  const auto best = std::ranges::max_element(fits);
  if (*best >= Fit::fits && std::ranges::count(fits, *best) > 1) {
    refuse("line ", number_,
           ": more than one of comma, semicolon and tab could separate these cells: put each in quotes");
  }
  return static_cast<std::size_t>(best - fits.begin());
}

bool FirstRow::swallows(char chosen, char other) const {
  if (fit(other) < Fit::splits) return false;
  const std::optional<CsvRow> row = cut_at(chosen);
  if (!row) return false;
  for (std::size_t i = 0; i < options_.types.size(); ++i) {
    const std::size_t column = options_.column_of(i);
    if (options_.types[i].is_string() && column < row->cells.size() &&
        row->cells[column].text.find(other) != std::string::npos)
      return true;
  }
  return false;
}

std::optional<CsvRow> FirstRow::cut_at(char candidate) const try {
  CsvParser parser(candidate);
  if (!options_.picks_columns()) parser.keep_spaces_in({options_.types[0].is_string()});
  const CsvRow* row = nullptr;
  replay([&](const Line& line) { row = parser.add(line); });
  return row == nullptr ? CsvRow() : parser.take_row();
} catch (const InvalidArgument&) {
  return std::nullopt;
}

FirstRow::Fit FirstRow::fit(char candidate) const {
  const std::optional<CsvRow> row = cut_at(candidate);
  if (!row) return Fit::stray_quote;
  if (row->cells.size() < 2) return Fit::one_cell;
  // A tab after a comma is only spacing.
  if (candidate == '\t' && (row->cells[0].text.ends_with(',') || row->cells[0].text.ends_with(';'))) return Fit::splits;
  if (!options_.names.empty()) {
    return std::ranges::all_of(options_.names,
                               [&](const std::string& name) { return !row->columns_named(name).empty(); })
               ? Fit::fits
               : Fit::splits;
  }
  if (row->cells.size() < options_.least_columns() ||
      (!options_.picks_columns() && row->used_cells() > options_.types.size()))
    return Fit::splits;
  for (std::size_t i = 0; i < options_.types.size(); ++i) {
    const AbiType& type = options_.types[i];
    if (!type.is_string() && !is_value_of(type, trim(row->cells[options_.column_of(i)].text))) return Fit::fits;
  }
  return Fit::parses;
}

}  // namespace merklize::io
