#include "io/json_list.hpp"

#include <algorithm>
#include <utility>

#include "io/first_places.hpp"
#include "io/json_input.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

/// Tells which form a list has from its first events, and hands each on.
class JsonList {
  using Kind = JsonEvent::Kind;

 public:
  JsonList(const TableOptions& options, const RowSink& sink) : options_(options), row_(options, sink) {}

  void add(const JsonEvent& event) try {
    if (event.depth == 0) {
      begin_or_end(event);
    } else if (form_ == Form::array) {
      rows_ += row_.add(event) ? 1 : 0;
    } else if (dump_) {
      dump_->add(event);
    } else if (form_ == Form::map) {
      add_to_map(event);
    } else if (event.kind == Kind::key) {
      key_.text = event.text;
      key_.line = event.line;
    } else {
      begin_members(event);
    }
  } catch (const InvalidArgument& error) {
    refuse("line ", is_key_at_fault_ ? key_.line : row_.line_at_fault().value_or(event.line), ", at .", path(), ": ",
           error.what(),
           may_be_wrapped_ && rows_ == 0 ? ". If the list is inside this object, take it out first, as with jq" : "");
  }

  std::optional<DumpedTree> tree;

 private:
  enum class Form : u8 { unknown, array, map };

  struct MapKey {
    std::string text;
    u64 line = 0;
    FirstPlaces::Fingerprint fingerprint{};
  };

  void begin_or_end(const JsonEvent& event) {
    if (event.kind == Kind::array) {
      form_ = Form::array;
    } else if (event.kind == Kind::end) {
      if (dump_) tree = dump_->finish();
      if (form_ == Form::map) compare_waiting_key();
    } else if (event.kind != Kind::object) {
      refuse("a list is a JSON array or object");
    }
  }

  /// Only where keys are strings can a map begin with a dump's key.
  [[nodiscard]] bool is_dump(const JsonEvent& first_value) const {
    if (std::ranges::count(dump_keys, key_.text) == 0) return false;
    return !options_.types[0].is_string() || key_.text == "leafEncoding" ||
           (key_.text == "format" &&
            (first_value.text == standard_dump_format || first_value.text == simple_dump_format));
  }

  void begin_members(const JsonEvent& first_value) {
    const std::string first_key = key_.text;
    const JsonEvent key{Kind::key, 1, key_.line, first_key};
    if (is_dump(first_value)) {
      JsonDump& dump = dump_.emplace(options_, row_);
      dump.add(key);
      dump.add(first_value);
      return;
    }
    form_ = Form::map;
    may_be_wrapped_ = !options_.picks_columns() && !is_value_of(options_.types[0], trim(first_key));
    add_to_map(key);
    add_to_map(first_value);
  }

  void add_to_map(const JsonEvent& event) {
    if (event.depth == 1 && event.kind == Kind::key) {
      key_.text = event.text;
      key_.line = event.line;
      key_.fingerprint = keys_.fingerprint_of(bytes_of(key_.text));
      row_.begin_with_key(event);
    } else if (row_.add(event)) {
      compare_waiting_key();
      std::swap(waiting_, key_);
      ++rows_;
    }
  }

  void compare_waiting_key() {
    const auto first = rows_ == 0 ? std::nullopt : keys_.add(waiting_.fingerprint, {waiting_.line, rows_ - 1});
    if (!first) return;
    key_ = waiting_;
    is_key_at_fault_ = true;
    refuse("the key is repeated from line ", first->line, ", and other programs would drop one of its rows");
  }

  [[nodiscard]] std::string path() const {
    if (dump_) return dump_->path();
    return form_ == Form::unknown
               ? ""
               : concat("[", form_ == Form::map ? quote(key_.text) : std::to_string(rows_), "]", row_.path());
  }

  const TableOptions& options_;
  JsonRow row_;
  Form form_ = Form::unknown;
  std::optional<JsonDump> dump_;
  u64 rows_ = 0;
  MapKey key_;
  /// That of the row before, which is compared a row late, once its slot has been prefetched.
  MapKey waiting_;
  bool is_key_at_fault_ = false;
  bool may_be_wrapped_ = false;
  FirstPlaces keys_;
};

}  // namespace

std::optional<DumpedTree> read_json_list(const Input& input, const TableOptions& options, const RowSink& sink) {
  JsonList list(options, sink);
  read_json_input(input, [&](const JsonEvent& event) { list.add(event); });
  return std::move(list.tree);
}

}  // namespace merklize::io
