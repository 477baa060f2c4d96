// Reads any bytes as each kind of list; the first byte says which. Whatever is taken must mean what it says.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "io/csv.hpp"
#include "io/input.hpp"
#include "io/json_list.hpp"
#include "io/lines.hpp"
#include "io/path_file.hpp"
#include "io/proof_list.hpp"
#include "io/root_list.hpp"
#include "io/text.hpp"
#include "merklize/json.hpp"

namespace merklize::io {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

const TableOptions& choose_table(u8 choice) {
  static const std::vector<TableOptions> tables = {
      {{parse_types("address,uint256")}},
      {{parse_types("int8,string,bool")}},
      {{parse_types("bytes,bytes2")}, {"b", "a"}},
      {{parse_types("string")}, {}, {}, false},
      {{parse_types("string,string")}, {}, {}, true},
      {{parse_types("string,int16")}, {"key", "c"}},
      {{parse_types("int24:2,string,bytes1"), true}, {}, {2, 0, 3}},
      {{parse_types("uint256:18")}},
  };
  return tables[choice % tables.size()];
}

/// The leaf decodes to the row's values.
void check_row(const TableOptions& options, const Row& row) {
  const auto decoded = decode_row(options, row.leaf);
  require(decoded.has_value() && row.line > 0);
  for (std::size_t i = 0; decoded && i < row.values.size(); ++i) {
    const AbiType& type = options.types[i];
    require(encode_field(type, (*decoded)[i]) == encode_field(type, row.values[i]));
    require(!type.is_string() || ((*decoded)[i] == row.values[i] && is_utf8(row.values[i])));
  }
}

void read_table(ByteView text, const TableOptions& options) {
  static_cast<void>(decode_row(options, text));
  read_csv(input_of(text), options, {[&](const Row& row) { check_row(options, row); }, [](u64, const std::string&) {}});
}

/// No row is lost or made up: there are as many as the JSON library finds by itself.
void read_json_table(ByteView text, const TableOptions& options) {
  u64 rows = 0;
  const auto dump = read_json_list(input_of(text), options, [&](const Row& row) {
    check_row(options, row);
    ++rows;
  });
  std::string_view plain = text_of(text);
  remove_byte_order_mark(plain);
  const auto whole = nlohmann::json::parse(plain);
  require(rows == (dump ? whole.at("values") : whole).size());
  require(!dump || (dump->slots.size() == rows && dump->nodes.size() == whole.at("tree").size()));
}

/// The pieces hold all of the text that is not blank, in order.
void cut_proofs(ByteView text) {
  const auto without_blanks = [](std::string_view some) {
    std::string kept(some);
    std::erase_if(kept, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
    return kept;
  };
  std::string joined;
  for_each_batch_of_proofs(input_of(text), [&](std::span<const ProofText> batch) {
    for (const ProofText& proof : batch) joined += proof.text;
  });
  std::string_view all = text_of(text);
  remove_byte_order_mark(all);
  require(without_blanks(joined) == without_blanks(all));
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
    read_hex_leaves(input_of(text), 24, [&](ByteView leaf) { require(4 * leaf.size() <= 3 * text.size()); });
  } else if (data[0] == 'n') {
    static_cast<void>(unescape(text_of(text)));
    require(unescape(escape(text_of(text))) == text_of(text));
  } else if (data[0] == 'j') {
    for_each_list_entry(input_of(text), [](const ListEntry& entry) {
      if (entry.is_record) {
        const json::RootRecord record = json::read_record(entry.text);
        const json::RootRecord again = json::read_record(json::write_record(record));
        require(again.name == record.name && again.scheme == record.scheme && again.root == record.root &&
                again.shape == record.shape);
      } else {
        require(parse_listed_root(entry.text, 2).root.size() == 2);
      }
    });
  } else if (data[0] == 'p') {
    require(parse_path(text_of(text), 32).size() % 32 == 0);
  } else if (data[0] == 'm') {
    cut_proofs(text);
  } else if (data[0] == 'v') {
    require(decode_row(choose_table(1), encode_csv_row(choose_table(1), text_of(text))).has_value());
  } else if (data[0] >= 'A') {
    read_json_table(text, choose_table(static_cast<u8>(data[0] - 'A')));
  } else {
    read_table(text, choose_table(static_cast<u8>(data[0] - '0')));
  }
  return 0;
} catch (const InvalidArgument&) {
  return 0;
}

}  // namespace merklize::io
