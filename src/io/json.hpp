// JSON that carries users' text. This is the one place where such text is put into it or taken out.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "merklize/shape.hpp"

namespace merklize::io {

/// The most that a list of roots may give as a name, or as all of a record but its root.
inline constexpr u64 max_name_bytes = u64{2} << 20;

/// Valid UTF-8 as a JSON string.
std::string json_string(std::string_view text);

/// Options by their names on the command line. A flag has one empty value.
using OptionValues = std::map<std::string, std::vector<std::string>, std::less<>>;

/// What `root --json` says of one input: enough to compute its root again, but for any key.
struct RootRecord {
  std::string name;
  Bytes root;
  u64 leaves = 0;
  /// As --shape spells it, or empty if the leaves differ in size.
  std::string shape;
  bool is_keyed = false;
  OptionValues rules;
  OptionValues reading;
};

/// One line. Throws InvalidArgument if it is too long to be read back.
std::string write_record(const RootRecord& record);
/// Throws InvalidArgument.
RootRecord read_record(std::string_view text);

}  // namespace merklize::io
