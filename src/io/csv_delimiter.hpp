// Finds which of comma, semicolon and tab separates a CSV's cells.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "io/csv.hpp"
#include "io/csv_parser.hpp"

namespace merklize::io {

/// From the commonest in text to the rarest.
inline constexpr std::string_view csv_delimiters = ",;\t";

/// From a first line such as "sep=;", which programs write to tell Excel.
std::optional<char> declared_delimiter(const Line& line);

/// Holds back the first row, and tries each delimiter on it.
class FirstRow {
 public:
  explicit FirstRow(const TableOptions& options) : options_(options) {}

  /// Says whether the row is complete. If so, the line is not copied, and must last while this is used.
  bool add(const Line& line);
  [[nodiscard]] bool is_empty() const { return lines_.empty() && !last_; }
  void replay(const std::function<void(const Line&)>& visit) const;
  /// Throws if it is in doubt.
  [[nodiscard]] char delimiter() const;

 private:
  /// How well a delimiter explains the row, from worst to best.
  enum class Fit : u8 { stray_quote, one_cell, splits, fits, parses };

  /// Nothing if it has a stray quote.
  [[nodiscard]] std::optional<CsvRow> cut_at(char candidate) const;
  [[nodiscard]] Fit fit(char candidate) const;
  [[nodiscard]] std::size_t best_delimiter() const;
  /// Whether a string, cut at `chosen`, has `other` outside quotes.
  [[nodiscard]] bool swallows(char chosen, char other) const;

  const TableOptions& options_;
  std::vector<std::pair<std::string, std::string>> lines_;
  std::optional<Line> last_;
  u64 number_ = 0;
  u64 bytes_ = 0;
  u64 quotes_ = 0;
};

}  // namespace merklize::io
