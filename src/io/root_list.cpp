#include "io/root_list.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "io/lines.hpp"
#include "io/text.hpp"
#include "merklize/json.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

/// Cuts by layout and not by syntax, so that a damaged record does not take the next one with it.
class EntryCutter {
 public:
  explicit EntryCutter(const std::function<void(const ListEntry&)>& visit) : visit_(visit) {}

  void add(const Line& line) {
    std::string_view text = line.text;
    remove_byte_order_mark(text);  // which joining two lists leaves
    const std::string_view indented = text;
    const std::size_t indent = text.find_first_not_of(" \t");
    if (indent == std::string_view::npos || text[indent] == '#') return;
    text.remove_prefix(indent);
    if (trim(text).empty()) return;
    const bool opens = text.starts_with('{');
    if (is_first_ && text.starts_with('['))
      refuse("it is a JSON array: give its records one after another, as jq -c '.[]' writes them");
    if (std::exchange(is_first_, false)) has_records_ = opens;
    if (opens && indent <= indent_) flush();
    if (record_.empty()) {
      if (!has_records_ || !opens || trim(text).ends_with('}')) {
        visit_({line.number, has_records_, has_records_ ? indented : text});
        return;
      }
      first_line_ = last_line_ = line.number;
      indent_ = indent;
    }
    const u64 line_ends = line.number - std::exchange(last_line_, line.number);
    if (record_.size() + line_ends + indented.size() > max_line_bytes)
      refuse("line ", first_line_, ": the record is longer than ", max_line_bytes, " bytes");
    record_.append(line_ends, '\n').append(indented);
    if (text.starts_with('}') && indent <= indent_) flush();
  }

  void flush() {
    if (!record_.empty()) visit_({first_line_, true, record_});
    record_.clear();
  }

 private:
  const std::function<void(const ListEntry&)>& visit_;
  bool is_first_ = true;
  bool has_records_ = false;
  /// A record of several lines that has not ended yet, and its first and latest lines.
  std::string record_;
  u64 first_line_ = 0;
  u64 last_line_ = 0;
  std::size_t indent_ = 0;
};

}  // namespace

void for_each_list_entry(const Input& input, const std::function<void(const ListEntry&)>& visit) {
  EntryCutter cutter(visit);
  for_each_line(input, [&](const Line& line) {
    if (!line.text.empty()) cutter.add(line);
  });
  cutter.flush();
}

ListedRoot parse_listed_root(std::string_view line, unsigned root_bytes) {
  const bool is_escaped = line.starts_with('\\');
  line.remove_prefix(is_escaped ? 1 : 0);
  const std::string_view digits = line.substr(0, line.find_first_of(" \t"));
  line.remove_prefix(digits.size());
  line.remove_prefix(line.starts_with("  ") || line.starts_with(" *") ? 2 : std::min<std::size_t>(line.size(), 1));
  if (line.size() > json::max_name_bytes) refuse("its name is longer than ", json::max_name_bytes, " bytes");
  const std::optional<Bytes> root = parse_digests(digits, root_bytes);
  const std::optional<std::string> name = is_escaped ? unescape(line) : std::string(line);
  if (!root || !name || name->empty()) refuse("it is not ", 2 * root_bytes, " hex digits, a space and a name");
  if (root->size() != root_bytes) {
    refuse("it has ", root->size(), " bytes of root, not ", root_bytes,
           ": the options, such as --hash, must be those that made the list");
  }
  return {*root, *name};
}

}  // namespace merklize::io
