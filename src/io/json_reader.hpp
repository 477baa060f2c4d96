// Reads JSON as a series of events, in linear time, holding one string or number at a time.
#pragma once

#include <functional>
#include <string_view>

#include "merklize/error.hpp"
#include "merklize/stream.hpp"

namespace merklize::io {

struct JsonEvent {
  /// `object` and `array` begin one, and `end` ends either.
  enum class Kind : u8 { object, array, end, key, string, number, boolean, null };

  Kind kind;
  /// How many objects and arrays are around it.
  unsigned depth;
  /// A key or a string, or a number or a boolean as it is written. It lasts until the next event. A number that is
  /// too long to fit 64 bits has no text.
  std::string_view text;
};

/// The input is not exactly one JSON value in UTF-8.
struct BadJson : InvalidArgument {
  enum class Cause : u8 { empty, more_follows, other };

  BadJson(Cause why, const std::string& message) : InvalidArgument(message), cause(why) {}
  Cause cause;
};

/// Throws BadJson. What the input or `visit` throws passes through.
void read_json(const Input& input, const std::function<void(const JsonEvent&)>& visit);

}  // namespace merklize::io
