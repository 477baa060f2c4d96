#include "io/path_file.hpp"

#include "io/input.hpp"
#include "io/lines.hpp"
#include "io/text.hpp"
#include "support/json_events.hpp"
#include "support/message.hpp"

namespace merklize::io {

Bytes parse_path(std::string_view text, unsigned digest_bytes) {
  if (text.size() > max_path_file_bytes) refuse("it is longer than ", max_path_file_bytes, " bytes");
  Bytes path;
  const auto add = [&](u64 line, std::string_view spelling) {
    const std::optional<Bytes> digest = parse_digests(spelling, digest_bytes);
    if (!digest || digest->size() != digest_bytes)
      refuse("line ", line, ": ", quote(spelling), " is not a digest of ", digest_bytes, " bytes in hex or base64");
    path.insert(path.end(), digest->begin(), digest->end());
  };
  remove_byte_order_mark(text);
  const std::string_view start = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (start.starts_with('{'))
    refuse("it is a JSON object: a path is only the array of digests, and a proof file has its own leaves");
  if (start.starts_with('[')) {
    read_json(text, [&](const JsonEvent& event) {
      if (event.depth == 0) return;
      if (event.kind != JsonEvent::Kind::string)
        refuse("line ", event.line, ": each digest of a path must be a string");
      add(event.line, trim(event.text));
    });
  } else {
    for_each_line(input_of(bytes_of(text)), [&](const Line& line) {
      if (!trim(line.text).empty()) add(line.number, trim(line.text));
    });
  }
  return path;
}

}  // namespace merklize::io
