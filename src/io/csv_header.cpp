#include "io/csv_header.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

// A longer cell is no column's name.
constexpr std::size_t most_name_bytes = 4096;
constexpr std::string_view name_punctuation = " _-()[]{}";

constexpr auto column_words = std::to_array<std::string_view>(
    {"address", "addresses", "account", "accounts", "wallet",   "wallets",    "recipient", "recipients",
     "holder",  "holders",   "owner",   "owners",   "user",     "users",      "amount",    "amounts",
     "value",   "values",    "balance", "balances", "quantity", "quantities", "token",     "tokens",
     "index",   "indexes",   "indices", "id",       "ids",      "column",     "columns"});

/// At most `most` of the runs between separators.
std::vector<std::string_view> words_of(std::string_view text, std::string_view separators, std::size_t most) {
  std::vector<std::string_view> words;
  while (!text.empty() && words.size() < most) {
    const std::string_view word = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!trim(word).empty()) words.push_back(trim(word));
  }
  return words;
}

bool is_name(std::string_view text) {
  if (text.empty() || text.size() > most_name_bytes) return false;
  const std::wstring characters = fold_case(text);
  return is_letter(characters[0]) && std::ranges::all_of(characters, [](wchar_t c) {
           const auto ascii = static_cast<char>(c);
           return is_letter(c) || (c < 0x80 && (is_digit(ascii) || name_punctuation.find(ascii) != std::string::npos));
         });
}

bool names_a_column(std::string_view text, const AbiType& type) {
  return is_name(text) && std::ranges::any_of(words_of(text, name_punctuation, text.size()), [&](auto word) {
           const std::string lower = lower_case(word);
           return lower == type.name || std::ranges::count(column_words, lower) > 0;
         });
}

bool is_typed_value(std::string_view text, const AbiType& type) { return !type.is_string() && is_value_of(type, text); }

/// Whether `test` holds for a cell and the type in its place.
template <class Test>
bool holds_for_a_typed_cell(const CsvRow& row, std::span<const AbiType> types, const Test& test) {
  for (std::size_t i = 0; i < std::min(types.size(), row.cells.size()); ++i) {
    if (!types[i].is_string() && test(trim(row.cells[i].text), types[i])) return true;
  }
  return false;
}

/// Whether these are cells of the table, in any order, and not the words of a title.
bool are_cells(std::span<const std::string_view> words, std::span<const AbiType> types) {
  constexpr std::size_t most_tried = 16;
  words = words.first(std::min(words.size(), most_tried));
  types = types.first(std::min(types.size(), most_tried));
  const auto fits = [&](std::string_view word, const auto& test) {
    return std::ranges::any_of(types, [&](const AbiType& type) { return test(word, type); });
  };
  const auto count = [&](const auto& test) {
    return std::ranges::count_if(words, [&](std::string_view word) { return fits(word, test); });
  };
  const auto strings = std::ranges::count_if(types, &AbiType::is_string);
  const auto needed = std::max<std::ptrdiff_t>(std::min(std::ssize(words), std::ssize(types)) - strings, 1);
  return count(is_typed_value) >= needed || count(names_a_column) >= needed;
}

}  // namespace

bool has_typed_value(const CsvRow& row, std::span<const AbiType> types) {
  return holds_for_a_typed_cell(row, types, is_typed_value);
}

bool is_plainly_header(const CsvRow& row, std::span<const AbiType> types) {
  return !holds_for_a_typed_cell(row, types, [](std::string_view text, const AbiType&) { return !is_name(text); }) &&
         holds_for_a_typed_cell(row, types, names_a_column);
}

std::optional<std::string> explain_other_delimiter(const CsvRow& row, std::span<const AbiType> types) {
  if (row.used_cells() != 1) return std::nullopt;
  const std::string& text = row.cells[0].text;
  const bool has_bars = words_of(text, "|", 2).size() > 1;
  const std::vector<std::string_view> words = words_of(text, " ", max_columns);
  if (!has_bars && (words.size() < 2 || !are_cells(words, types))) return std::nullopt;
  return concat("its cells seem to be parted by ", has_bars ? "bars (|)" : "spaces",
                ", and the delimiter must be a comma, a semicolon or a tab");
}

std::string explain_short_row(const CsvRow& row, std::span<const AbiType> types, bool is_first) {
  if (const auto explanation = explain_other_delimiter(row, types)) return *explanation;
  std::vector<std::string_view> cells;
  for (const Cell& cell : row.cells | std::views::take(row.used_cells())) cells.push_back(trim(cell.text));
  const bool is_phrase = cells.size() == 1 && cells[0].find(' ') != std::string_view::npos;
  if (is_first && !is_phrase && (cells.size() > 1 || are_cells(cells, types)))
    return concat("--types names ", types.size(), " types, so it has a type too many, or the row lacks a cell");
  if (!is_first && has_typed_value(row, types)) return "a cell is missing";
  return "a title, a note or a total does not belong in the list";
}

}  // namespace merklize::io
