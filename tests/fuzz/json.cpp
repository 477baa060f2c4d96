// Reads any bytes as JSON through the filter, in blocks of any size, and with the JSON library alone. They must agree.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "support/json_events.hpp"
#include "support/spelling.hpp"

namespace merklize {
namespace {

/// Writes the events out as JSON again.
std::string rewrite(std::string_view text, std::size_t block_bytes) {
  using enum JsonEvent::Kind;
  std::string block;
  const auto next_block = [&] {
    block = std::string(text.substr(0, block_bytes));
    text.remove_prefix(block.size());
    return std::string_view(block);
  };
  std::string again;
  std::string closers;
  read_json(next_block, [&](const JsonEvent& event) {
    if (event.kind == end) {
      again += closers.back();
      closers.pop_back();
      return;
    }
    if (!again.empty() && again.back() != '[' && again.back() != '{' && again.back() != ':') again += ',';
    if (event.kind == object || event.kind == array) {
      again += event.kind == object ? '{' : '[';
      closers += event.kind == object ? '}' : ']';
    } else if (event.kind == key || event.kind == string) {
      again += json_string(event.text) + (event.kind == key ? ":" : "");
    } else {
      again += event.kind == null ? "null" : event.text;
    }
  });
  return again;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const u8* data, std::size_t size) {  // NOLINT(readability-identifier-naming)
  if (size == 0) return 0;
  std::string_view text = text_of({data + 1, size - 1});
  const std::string_view given = text;
  remove_byte_order_mark(text);
  const auto expected = nlohmann::ordered_json::parse(text, nullptr, false);
  // The library alone takes a zero byte for the end.
  const bool is_json = !expected.is_discarded() && text.find('\0') == std::string_view::npos;
  try {
    const std::string again = rewrite(given, byte_order_mark.size() + data[0]);
    if (!is_json || nlohmann::ordered_json::parse(again) != expected) std::abort();
  } catch (const BadJson& error) {
    const std::string_view why = error.what();
    if (is_json && !why.ends_with("too deeply") && why.find("longer than") == std::string_view::npos) std::abort();
  }
  return 0;
}

}  // namespace merklize
