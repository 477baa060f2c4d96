// Reads any bytes as each kind of list; the first byte says which. Whatever is taken must mean what it says.
#include <cstdlib>

#include "io/csv.hpp"
#include "io/input.hpp"
#include "io/lines.hpp"
#include "io/root_list.hpp"
#include "io/text.hpp"
#include "merklize/json.hpp"

namespace merklize::io {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void read_table(ByteView text, u8 choice) {
  static const std::vector<CsvOptions> tables = {
      {parse_types("address,uint256")},          {parse_types("int8,string,bool")},
      {parse_types("bytes,bytes2"), {"b", "a"}}, {parse_types("string"), {}, false},
      {parse_types("string,string"), {}, true},  {parse_types("string,int16"), {"a", "c"}},
  };
  const CsvOptions& options = tables[choice % tables.size()];
  const auto check_row = [&](ByteView leaf, std::span<const std::string_view> values) {
    const auto decoded = decode_row(options.types, leaf);
    require(decoded.has_value());
    for (std::size_t i = 0; decoded && i < values.size(); ++i)
      require(!options.types[i].is_string() || ((*decoded)[i] == values[i] && is_utf8(values[i])));
  };
  static_cast<void>(decode_row(options.types, text));
  read_csv(input_of(text), options, {check_row, [](u64, const std::string&) {}});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const u8* data, std::size_t size) try {  // NOLINT(readability-identifier-naming)
  if (size == 0) return 0;
  const ByteView text(data + 1, size - 1);
  if (data[0] == 'l') {
    read_text_leaves(input_of(text), Doubts::refused, [](ByteView leaf) {
      require(is_utf8(text_of(leaf)) && text_of(leaf).find_first_of("\r\n") == std::string_view::npos);
    });
  } else if (data[0] == 'x') {
    read_hex_leaves(input_of(text), [&](ByteView leaf) { require(2 * leaf.size() <= text.size()); });
  } else if (data[0] == 'n') {
    static_cast<void>(unescape(text_of(text)));
    require(unescape(escape(text_of(text))) == text_of(text));
  } else if (data[0] == 'j') {
    for_each_list_entry(input_of(text), [](const ListEntry& entry) {
      if (entry.is_record) {
        static_cast<void>(json::read_record(entry.text));
      } else {
        require(parse_listed_root(entry.text, 2).root.size() == 2);
      }
    });
  } else {
    read_table(text, static_cast<u8>(data[0] - '0'));
  }
  return 0;
} catch (const InvalidArgument&) {
  return 0;
}

}  // namespace merklize::io
