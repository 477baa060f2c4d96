#include "cli/key_file.hpp"

#include <algorithm>

#include "io/file_kind.hpp"
#include "io/input.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {

Option key_file_option() { return {key_file_name, "FILE", "holds 32 bytes in hex, for keyed blake3"}; }

std::optional<Key> read_key(const Arguments& arguments) try {
  constexpr std::string_view spaces = " \t\r\n";
  const std::optional<std::string> path = arguments.text(key_file_name);
  if (!path) return std::nullopt;
  const io::InputFile file(*path);
  std::string_view text = file.peek();
  if (const auto kind = io::describe_foreign_file(text)) refuse(*kind);
  remove_byte_order_mark(text);
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  text = text.substr(0, text.find_last_not_of(spaces) + 1);
  remove_hex_prefix(text);
  const std::optional<Bytes> bytes = from_hex(text);
  if (!bytes) refuse("it must hold ", 2 * sizeof(Key), " hex digits, and nothing else");
  if (bytes->size() != sizeof(Key)) refuse("a key is ", sizeof(Key), " bytes, not ", bytes->size());
  Key key{};
  std::ranges::copy(*bytes, key.begin());
  return key;
} catch (const InvalidArgument& error) {
  refuse("the file that --key-file names: ", error.what());
}

}  // namespace merklize::cli
