// Saved lists of roots: lines of "HEX  NAME", or JSON records.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "merklize/stream.hpp"

namespace merklize::io {

struct ListEntry {
  /// Where it begins.
  u64 line;
  /// Whether the list is of JSON records, as its first entry shows.
  bool is_record;
  /// A line, or the lines of an indented record, with those that were skipped left empty.
  std::string_view text;
};

/// Skips blank lines, and comments that start with #. Throws at an array of records.
void for_each_list_entry(const Input& input, const std::function<void(const ListEntry&)>& visit);

struct ListedRoot {
  Bytes root;
  std::string name;
};

/// Throws InvalidArgument unless the line is a root of that size and a name.
ListedRoot parse_listed_root(std::string_view line, unsigned root_bytes);

}  // namespace merklize::io
