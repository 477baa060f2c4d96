#include "cli/lists.hpp"

#include "cli/command.hpp"
#include "cli/field_words.hpp"
#include "cli/repeats.hpp"
#include "io/csv.hpp"
#include "io/json_list.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

// The addresses of so many rows keep a stream under 256 MiB.
constexpr u64 most_streamed_addresses = 4'000'000;

std::optional<io::DumpedTree> parse_list(const Input& input, const Scheme& scheme, const Reading& reading,
                                         const io::LeafSink& sink, const io::CsvSink& table_sink) {
  const HashInfo& hash = scheme.hash.info();
  const bool has_abi_bytes = scheme.format == Format::openzeppelin && !scheme.prehashed && !reading.is_typed();
  const auto take_leaf = [&](ByteView leaf) {
    if (hash.modulus != 0) check_field_words(hash, leaf);
    if (scheme.prehashed) check_leaf(scheme, leaf);
    if (has_abi_bytes && (leaf.empty() || leaf.size() % io::word_bytes != 0)) {
      refuse("abi.encode gives whole words of ", io::word_bytes, " bytes, but this row has ", leaf.size(),
             ": for values such as addresses, use --input csv and --types");
    }
    sink(leaf);
  };
  const io::RowSink take_row = [&](const io::Row& row) {
    take_leaf(row.leaf);
    table_sink.row(row);
  };
  if (reading.input == InputKind::lines) io::read_text_leaves(input, reading.doubts, take_leaf);
  if (reading.input == InputKind::hex) io::read_hex_leaves(input, scheme.prehashed ? hash.digest_bytes : 0, take_leaf);
  if (reading.input == InputKind::csv)
    io::read_csv(input, reading.table, {take_row, table_sink.header, table_sink.spaced_string});
  if (reading.input != InputKind::json) return std::nullopt;
  std::optional<io::DumpedTree> dump = io::read_json_list(input, reading.table, take_row);
  if (dump && (scheme.format != Format::openzeppelin || scheme.prehashed != dump->is_simple)) {
    refuse("it is a ", dump->is_simple ? "simple" : "standard", " dump, whose tree is that of --scheme openzeppelin ",
           dump->is_simple ? "with" : "without", " --prehashed");
  }
  return dump;
}

}  // namespace

std::optional<io::DumpedTree> read_list(const Input& input, const Scheme& scheme, const Reading& reading,
                                        const ListSink& sink) {
  RepeatedAddresses repeats(reading.table.types, sink.holds_all ? ~u64{0} : most_streamed_addresses);
  const auto take_row = [&](const io::Row& row) {
    if (reading.warns) repeats.add(row);
    if (sink.row) sink.row(row);
  };
  const auto note_header = [](u64 line, const std::string& names) {
    tell(concat("skipped line ", line, " as a header: ", names));
  };
  const auto warn_of_spaces = [&](u64 line, std::size_t column) {
    if (!reading.warns) return;
    tell(concat("warning: line ", line, ", column ", column,
                " is the first string that begins or ends with a space, which is part of its leaf: remove such spaces, "
                "or put the cell in quotes if they are meant"));
  };
  std::optional<io::DumpedTree> dump =
      parse_list(input, scheme, reading, sink.leaf, {take_row, note_header, warn_of_spaces});
  repeats.warn();
  return dump;
}

void check_list_of_leaves(const Input& input, const Scheme& scheme, Reading reading, u64 valid_leaves) {
  reading.table.skipped_rows = valid_leaves;
  parse_list(input, scheme, reading, [](ByteView) {}, {[](const io::Row&) {}, [](u64, const std::string&) {}});
}

}  // namespace merklize::cli
