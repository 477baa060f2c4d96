#include "io/csv_delimiter.hpp"

#include <algorithm>

#include "io/csv_parser.hpp"

namespace merklize::io {

bool FirstRow::add(const Line& line) {
  if (lines_.empty()) number_ = line.number;
  lines_.emplace_back(line.text, line.end);
  bytes_ += line.text.size() + line.end.size();
  quotes_ += static_cast<u64>(std::ranges::count(line.text, '"'));
  // A row that has not ended by a limit is wrong under any delimiter, and the table says how.
  return quotes_ % 2 == 0 || bytes_ > max_line_bytes || lines_.size() > max_columns;
}

void FirstRow::replay(const std::function<void(const Line&)>& visit) const {
  for (std::size_t i = 0; i < lines_.size(); ++i) visit({number_ + i, lines_[i].first, lines_[i].second});
}

char FirstRow::delimiter() const {
  constexpr std::string_view delimiters = ",;\t";
  const auto splits = [&](char candidate) { return fit(candidate) >= Fit::splits; };
  if (options_.columns.empty() && options_.types.size() == 1 && options_.is_all_strings() &&
      (splits(';') || splits('\t'))) {
    refuse("line ", number_,
           ": a semicolon or a tab here could be text or a delimiter: put the text in quotes, or pick a column with "
           "--columns");
  }
  std::vector<Fit> fits;
  for (const char candidate : delimiters) fits.push_back(fit(candidate));
  const auto best = std::ranges::max_element(fits);
  if (*best >= Fit::fits && std::ranges::count(fits, *best) > 1) {
    refuse("line ", number_,
           ": more than one of comma, semicolon and tab could separate these cells: put each in quotes");
  }
  return delimiters[static_cast<std::size_t>(best - fits.begin())];
}

FirstRow::Fit FirstRow::fit(char candidate) const {
  CsvParser parser(candidate);
  const CsvRow* row = nullptr;
  try {
    replay([&](const Line& line) { row = parser.add(line); });
  } catch (const InvalidArgument&) {
    return Fit::stray_quote;
  }
  if (row == nullptr || row->cells.size() < 2) return Fit::one_cell;
  // A tab after a comma is only spacing.
  if (candidate == '\t' && (row->cells[0].text.ends_with(',') || row->cells[0].text.ends_with(';'))) return Fit::splits;
  if (!options_.columns.empty()) {
    return std::ranges::all_of(options_.columns,
                               [&](const std::string& name) { return !row->columns_named(name).empty(); })
               ? Fit::fits
               : Fit::splits;
  }
  if (row->cells.size() < options_.types.size() || row->used_cells() > options_.types.size()) return Fit::splits;
  std::vector<std::string_view> values;
  values.reserve(row->cells.size());
  for (const Cell& cell : row->cells) values.push_back(trim(cell.text));
  try {
    Bytes leaf;
    encode_row(options_.types, values, leaf);
    return Fit::parses;
  } catch (const BadValue&) {
    return Fit::fits;
  }
}

}  // namespace merklize::io
