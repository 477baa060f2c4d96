// Reads JSON as a series of events, in linear time, holding one string or number at a time. merklize::json has the
// code.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "merklize/bytes.hpp"
#include "merklize/error.hpp"

namespace merklize {

struct JsonEvent {
  /// `object` and `array` begin one, and `end` ends either.
  enum class Kind : u8 { object, array, end, key, string, number, boolean, null };

  Kind kind;
  /// How many objects and arrays are around it.
  unsigned depth;
  /// From 1.
  u64 line;
  /// A key or a string, or a number or a boolean as it is written. It lasts until the next event.
  std::string_view text;
};

/// The text is not exactly one JSON value in UTF-8, or is too deep or has too long a token.
struct BadJson : InvalidArgument {
  explicit BadJson(const std::string& why, u64 on_line = 0);

  /// The message without the line.
  [[nodiscard]] std::string_view cause() const;

  /// From 1, or zero if the fault is of the whole text.
  u64 line;
};

/// The fault in the syntax for which a reader of proofs or records threw `error`, if it was one and has a line. A
/// caller that cut the text from a file can then give the file's line in its place.
std::optional<BadJson> syntax_fault_behind(const std::exception& error);

/// Gives the next piece of a text, which lasts until the next call. It is empty at the end.
using TextBlocks = std::function<std::string_view()>;

/// Each throws BadJson. What `blocks` or `visit` throws passes through.
void read_json(const TextBlocks& blocks, const std::function<void(const JsonEvent&)>& visit);
void read_json(std::string_view text, const std::function<void(const JsonEvent&)>& visit);

/// Valid UTF-8 as a JSON string.
std::string json_string(std::string_view text);
/// For a message: the start of any text, as a JSON string in ASCII.
std::string json_excerpt(std::string_view text);

}  // namespace merklize
