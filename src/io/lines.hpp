// Text a line at a time, whatever ends the lines, and with no byte-order mark.
#pragma once

#include <functional>
#include <string_view>

#include "merklize/stream.hpp"

namespace merklize::io {

inline constexpr u64 max_line_bytes = u64{16} << 20;

struct Line {
  /// From 1.
  u64 number;
  std::string_view text;
  /// "\n", "\r\n" or "\r", or nothing at the end of the input.
  std::string_view end;
  /// Whether the text is known to be ASCII with no zero byte, which spares it the checks below.
  bool is_ascii = false;
};

/// What a reader does with input that it can read, but that may not mean what it is read as.
enum class Doubts : u8 {
  refused,
  /// For a saved root, which must still check, and which shows whether the reading was right.
  allowed,
};

/// Throws at a line that is too long, and at a file of another kind, such as UTF-16. Other bytes are not checked.
void for_each_line(const Input& input, const std::function<void(const Line&)>& visit);

/// Throws unless the line is UTF-8 text.
void check_text(const Line& line);

/// Throws if the line has a byte-order mark, which joining two files leaves behind.
void check_no_byte_order_mark(const Line& line);

/// Throws once it has seen both a line that ends in a lone CR and one that ends in LF.
class LineEnds {
 public:
  void add(const Line& line);

 private:
  u64 first_lone_return_ = 0;
  bool has_line_feed_ = false;
};

/// Gets each leaf of a list. What it throws as InvalidArgument is reported with the leaf's line.
using LeafSink = std::function<void(ByteView leaf)>;

/// A line is a leaf. Blank lines at the end are none.
void read_text_leaves(const Input& input, Doubts doubts, const LeafSink& sink);
/// A line is a leaf in hex, or a digest in base64 if `digest_bytes` is not zero. Blank lines are none.
void read_hex_leaves(const Input& input, unsigned digest_bytes, const LeafSink& sink);

}  // namespace merklize::io
