#include "io/json_row.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

/// What the event is, if a value of this type cannot be that.
std::optional<std::string_view> describe_misfit(const AbiType& type, JsonEvent::Kind kind) {
  using enum JsonEvent::Kind;
  if (kind == string || kind == key || (kind == number && type.is_integer())) return std::nullopt;
  if (kind == boolean) return type.kind == AbiType::Kind::boolean ? std::nullopt : std::optional("true or false");
  return kind == number ? "a number" : kind == null ? "null" : kind == array ? "an array" : "an object";
}

}  // namespace

JsonRow::JsonRow(const TableOptions& options, const RowSink& sink)
    : options_(options), sink_(sink), texts_(options.types.size()), values_(texts_.size()), lines_(texts_.size()) {
  for (const std::string& name : options.names) names_.push_back(lower_case(name));
}

void JsonRow::begin_with_key(const JsonEvent& key) {
  has_key_ = true;
  line_ = key.line;
  member_ = map_key_name;
  add_column(key);
}

[[gnu::flatten]] bool JsonRow::add(const JsonEvent& event) {
  if (form_ == Form::none) {
    begin(event);
    if (form_ != Form::single) return false;
    add_column(event);
  } else if (event.depth > depth_) {
    // Anything deeper lies in a column that is not read.
    if (event.depth > depth_ + 1 || event.kind == JsonEvent::Kind::end) return false;
    if (event.kind == JsonEvent::Kind::key) {
      member_ = lower_case(event.text);
    } else {
      add_column(event);
    }
    return false;
  }
  finish();
  return true;
}

void JsonRow::begin(const JsonEvent& event) {
  form_ = event.kind == JsonEvent::Kind::array    ? Form::array
          : event.kind == JsonEvent::Kind::object ? Form::object
                                                  : Form::single;
  depth_ = event.depth;
  if (!has_key_) line_ = event.line;
  if (form_ == Form::object && names_.empty())
    refuse("the row is an object, so --columns must name its members",
           has_key_ ? concat(", with \"", map_key_name, "\" for the map's key") : "");
  if (form_ != Form::object && !names_.empty()) refuse("--columns has names, but the row is no object");
}

void JsonRow::add_column(const JsonEvent& event) {
  const std::size_t column = columns_++;
  if (!options_.picks_columns()) {
    if (column < texts_.size()) fill(column, event);
    return;
  }
  for (std::size_t field = 0; field < texts_.size(); ++field) {
    if (names_.empty() ? options_.numbers[field] == column : names_[field] == member_) fill(field, event);
  }
}

void JsonRow::fill(std::size_t field, const JsonEvent& event) {
  const AbiType& type = options_.types[field];
  const bool is_repeated = std::exchange(lines_[field], event.line) != 0 && !names_.empty();
  if (const auto misfit = describe_misfit(type, event.kind); misfit || is_repeated) {
    field_at_fault_ = field;
    refuse(misfit ? concat("it is ", *misfit, ", but must be a value of type ", type.name)
                  : "the row has this member twice");
  }
  // A single value is encoded before its event ends.
  const std::string_view text = type.is_string() ? event.text : trim(event.text);
  values_[field] = form_ == Form::single ? text : texts_[field].assign(text);
}

void JsonRow::finish() {
  if (names_.empty() && (columns_ < least_columns_ || (columns_ > least_columns_ && options_.numbers.empty()))) {
    refuse("the row has ", columns_, columns_ == 1 ? " value" : " values", has_key_ ? " with its key" : "", ", but ",
           options_.numbers.empty() ? "--types has " : "--columns needs ", least_columns_,
           columns_ > least_columns_ ? ": pick columns with --columns" : "");
  }
  if (names_.empty() && usual_columns_ != 0 && usual_columns_ != columns_) {
    refuse("the row has ", columns_, " values and those before it have ", usual_columns_,
           ", so a column may have shifted, as it does after an amount such as 1,500");
  }
  usual_columns_ = columns_;
  for (std::size_t field = 0; field < names_.size(); ++field) {
    if (lines_[field] == 0) {
      refuse("the row has no member ", quote(options_.names[field]),
             has_key_ ? concat(": the map's key is named \"", map_key_name, "\"") : "");
    }
  }
  try {
    if (rows_++ >= options_.skipped_rows) sink_(encoder_.encode(values_, line_));
  } catch (const BadValue& error) {
    field_at_fault_ = error.field;
    throw;
  }
  form_ = Form::none;
  has_key_ = false;
  columns_ = 0;
  // Only members can be missing or repeated.
  if (!names_.empty()) std::ranges::fill(lines_, 0);
}

std::optional<u64> JsonRow::line_at_fault() const {
  return field_at_fault_ ? std::optional(lines_[*field_at_fault_]) : std::nullopt;
}

std::string JsonRow::path() const {
  if (!field_at_fault_ || form_ == Form::single) return "";
  const std::size_t field = *field_at_fault_;
  if (!names_.empty())
    return has_key_ && names_[field] == map_key_name ? "" : concat("[", quote(options_.names[field]), "]");
  const std::size_t keys = has_key_ ? 1 : 0;
  return options_.column_of(field) < keys ? "" : concat("[", options_.column_of(field) - keys, "]");
}

}  // namespace merklize::io
