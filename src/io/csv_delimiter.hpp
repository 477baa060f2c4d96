// Finds which of comma, semicolon and tab separates a CSV's cells.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "io/csv.hpp"
#include "io/lines.hpp"

namespace merklize::io {

/// Holds back the first row, and tries each delimiter on it.
class FirstRow {
 public:
  explicit FirstRow(const CsvOptions& options) : options_(options) {}

  /// Says whether the row is complete.
  bool add(const Line& line);
  [[nodiscard]] bool is_empty() const { return lines_.empty(); }
  void replay(const std::function<void(const Line&)>& visit) const;
  /// Throws if it is in doubt.
  [[nodiscard]] char delimiter() const;

 private:
  /// How well a delimiter explains the row, from worst to best.
  enum class Fit : u8 { stray_quote, one_cell, splits, fits, parses };

  [[nodiscard]] Fit fit(char candidate) const;

  const CsvOptions& options_;
  std::vector<std::pair<std::string, std::string>> lines_;
  u64 number_ = 0;
  u64 bytes_ = 0;
  u64 quotes_ = 0;
};

}  // namespace merklize::io
