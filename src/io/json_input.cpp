#include "io/json_input.hpp"

#include <utility>

#include "io/file_kind.hpp"
#include "io/input.hpp"
#include "support/spelling.hpp"

namespace merklize::io {

void read_json_input(const Input& input, const std::function<void(const JsonEvent&)>& visit) {
  Reader reader(input);
  Bytes block(std::size_t{64} << 10);
  bool is_first = true;
  const auto next_block = [&] {
    const std::string_view text = text_of(ByteView(block).first(reader.read(block)));
    if (const auto kind = std::exchange(is_first, false) ? describe_foreign_file(text) : std::nullopt)
      throw BadJson(std::string(*kind));
    return text;
  };
  read_json(next_block, visit);
}

}  // namespace merklize::io
