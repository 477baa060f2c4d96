#include "io/lines.hpp"

#include <algorithm>

#include "io/file_kind.hpp"
#include "io/input.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10;

void give(const LeafSink& sink, ByteView leaf, u64 line) {
  try {
    sink(leaf);
  } catch (const InvalidArgument& error) {
    refuse("line ", line, ": ", error.what());
  }
}

/// Counts characters, from 1.
std::ptrdiff_t column_of(const Line& line, std::size_t byte) {
  return std::ranges::count_if(line.text.substr(0, byte), [](char c) { return (c & 0xc0) != 0x80; }) + 1;
}

}  // namespace

void for_each_line(const Input& input, const std::function<void(const Line&)>& visit) {
  Reader reader(input);
  std::string text;
  u64 number = 1;
  std::size_t scanned = 0;
  bool is_ascii = true;
  for (bool is_first = true, has_ended = false; !has_ended; is_first = false) {
    const std::size_t had = text.size();
    text.resize(had + block_bytes);
    text.resize(had + reader.read({reinterpret_cast<u8*>(&text[had]), block_bytes}));
    has_ended = text.size() < had + block_bytes;

    std::string_view rest = text;
    if (is_first) {
      if (const auto kind = describe_foreign_file(rest)) refuse(*kind);
      remove_byte_order_mark(rest);
    }
    for (;; ++number, scanned = 0, is_ascii = true) {
      // The string ends in a zero byte, which stops the inner loop.
      for (const char* const start = text.c_str() + (text.size() - rest.size());; ++scanned) {
        while (static_cast<signed char>(start[scanned]) > '\r') ++scanned;
        if (scanned == rest.size() || rest[scanned] == '\n' || rest[scanned] == '\r') break;
        is_ascii = is_ascii && static_cast<signed char>(rest[scanned]) > 0;
      }
      if (scanned > max_line_bytes) refuse("line ", number, " is longer than ", max_line_bytes, " bytes");
      const std::string_view after = rest.substr(scanned);
      // A last carriage return may be half of a line end.
      if (rest.empty() || (!has_ended && (after.empty() || after == "\r"))) break;
      const std::string_view end = after.substr(0, after.size() > 1 && after[0] == '\r' && after[1] == '\n' ? 2 : 1);
      visit({number, rest.substr(0, scanned), end, is_ascii});
      rest.remove_prefix(scanned + end.size());
    }
    text.erase(0, text.size() - rest.size());
  }
}

void check_text(const Line& line) {
  if (line.is_ascii) return;
  const std::size_t wrong = std::min(utf8_prefix(line.text), line.text.find('\0'));
  if (wrong == line.text.size()) return;
  refuse("line ", line.number, ", column ", column_of(line, wrong), ": byte 0x",
         to_hex(bytes_of(line.text.substr(wrong, 1))), " is not UTF-8 text: save the file as UTF-8");
}

void check_no_byte_order_mark(const Line& line) {
  if (line.is_ascii) return;
  const std::size_t mark = line.text.find(byte_order_mark);
  if (mark == std::string_view::npos) return;
  refuse("line ", line.number, ", column ", column_of(line, mark),
         ": a byte-order mark (U+FEFF) is past the start of the file, as when two files are joined: remove it");
}

void LineEnds::add(const Line& line) {
  if (line.end == "\r" && first_lone_return_ == 0) first_lone_return_ = line.number;
  has_line_feed_ = has_line_feed_ || line.end.ends_with('\n');
  if (first_lone_return_ == 0 || !has_line_feed_) return;
  refuse("line ", first_lone_return_,
         ": a lone carriage return (CR) could be text or a line end, since other lines end in LF: remove it, or end "
         "all lines alike");
}

void read_text_leaves(const Input& input, Doubts doubts, const LeafSink& sink) {
  u64 given = 0;
  LineEnds ends;
  for_each_line(input, [&](const Line& line) {
    if (doubts == Doubts::refused) ends.add(line);
    if (line.text.empty()) return;
    check_text(line);
    if (doubts == Doubts::refused) check_no_byte_order_mark(line);
    while (++given < line.number) give(sink, {}, given);
    give(sink, bytes_of(line.text), given);
  });
}

void read_hex_leaves(const Input& input, unsigned digest_bytes, const LeafSink& sink) {
  for_each_line(input, [&](const Line& line) {
    std::string_view digits = trim(line.text);
    if (digits.empty()) return;
    Bytes leaf;
    try {
      leaf = parse_bytes(digits, digest_bytes);
    } catch (const InvalidArgument& error) {
      check_text(line);
      remove_hex_prefix(digits);
      const std::size_t wrong = std::min(digits.find_first_not_of(hex_digits), digits.size() - 1);
      refuse("line ", line.number, ", column ", &digits[wrong] - line.text.data() + 1, ": ", quote(line.text),
             " is not a leaf in hex: ", error.what());
    }
    give(sink, leaf, line.number);
  });
}

}  // namespace merklize::io
