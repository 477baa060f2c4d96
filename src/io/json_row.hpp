// One row of a JSON list: an array, an object or a single value.
#pragma once

#include <string>
#include <vector>

#include "io/table.hpp"
#include "support/json_events.hpp"

namespace merklize::io {

/// The name by which the key of a map is picked.
inline constexpr std::string_view map_key_name = "key";

/// Gathers rows from their events, one after another, and gives each to the sink. It throws InvalidArgument with the
/// cause alone, and `path` then says where.
class JsonRow {
 public:
  /// Both must outlive this.
  JsonRow(const TableOptions& options, const RowSink& sink);

  /// Makes the key of a map the first column of the next row.
  void begin_with_key(const JsonEvent& key);
  /// Says whether the event completed a row.
  bool add(const JsonEvent& event);
  /// If one value is at fault.
  [[nodiscard]] std::optional<u64> line_at_fault() const;
  /// From the row to the value at fault, such as [1] or ["amount"].
  [[nodiscard]] std::string path() const;

 private:
  enum class Form : u8 { none, single, array, object };

  void begin(const JsonEvent& event);
  void add_column(const JsonEvent& event);
  void fill(std::size_t field, const JsonEvent& event);
  void finish();

  const TableOptions& options_;
  const RowSink& sink_;
  RowEncoder encoder_{options_};
  Form form_ = Form::none;
  unsigned depth_ = 0;
  u64 rows_ = 0;
  u64 line_ = 0;
  bool has_key_ = false;
  std::size_t columns_ = 0;
  /// Of the rows before, or zero.
  std::size_t usual_columns_ = 0;
  std::size_t least_columns_ = options_.least_columns();
  /// The name of the current member, and of each type's, in lower case.
  std::string member_;
  std::vector<std::string> names_;
  /// For each type, its value, and the line of that. A member's line is zero until the row has given it.
  std::vector<std::string> texts_;
  std::vector<std::string_view> values_;
  std::vector<u64> lines_;
  std::optional<std::size_t> field_at_fault_;
};

}  // namespace merklize::io
