#include "cli/reading.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 default_leaf_bytes = 1024;

constexpr auto input_kinds = std::to_array<std::string_view>({"chunks", "lines", "hex", "csv", "json"});

InputKind parse_input_kind(const Arguments& arguments) {
  const std::string name = arguments.text("input").value_or("chunks");
  const auto* found = std::ranges::find(input_kinds, name);
  if (found == input_kinds.end()) refuse("--input is chunks, lines, hex, csv or json, not ", io::quote(name));
  return static_cast<InputKind>(found - input_kinds.begin());
}

MatrixFile parse_matrix(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const u64 row_bytes = colon == std::string::npos ? 0 : parse_u64(text.substr(colon + 1)).value_or(0);
  if (colon == 0 || row_bytes == 0 || row_bytes > max_stream_leaf_bytes) {
    refuse("--matrix takes FILE:ROW_BYTES, with from 1 to ", max_stream_leaf_bytes, " bytes, not ", io::quote(text));
  }
  return {text.substr(0, colon), row_bytes};
}

/// A record's columns are names unless it says otherwise, since the first records had only names.
void parse_columns(const Arguments& arguments, Purpose purpose, io::TableOptions& options) {
  const std::optional<std::string> text = arguments.text("columns");
  if (!text) return;
  const std::vector<std::string> columns = io::split(*text, ',');
  if (columns.size() != options.types.size())
    refuse("--columns has ", columns.size(), " names or numbers, but --types has ", options.types.size(), " types");
  if (std::ranges::count(columns, "") > 0) refuse("--columns has an empty name");
  if (purpose == Purpose::check_record
          ? !arguments.has(numbered_columns_key)
          : !std::ranges::all_of(columns, [](const std::string& column) { return parse_u64(column).has_value(); })) {
    options.names = columns;
    return;
  }
  for (const std::string& column : columns) {
    const u64 number = parse_u64(column).value_or(0);
    if (number == 0 || number > io::max_columns)
      refuse("--columns counts from 1 to ", io::max_columns, ", so it cannot take ", io::quote(column));
    options.numbers.push_back(number - 1);
  }
}

io::TableOptions parse_table_options(const Arguments& arguments, const Scheme& scheme, InputKind input,
                                     Purpose purpose) {
  const std::string_view kind = input_kinds[static_cast<std::size_t>(input)];
  if (purpose != Purpose::check_record && !arguments.has("scheme"))
    refuse("--input ", kind, " needs an explicit --scheme: for a Solidity contract, that is usually openzeppelin");
  if (!arguments.has("types")) refuse("--input ", kind, " needs --types, such as address,uint256");
  io::TableOptions options{parse_row_format(arguments)};
  if (scheme.prehashed && (options.types.size() != 1 || options.types[0].name != "bytes32"))
    refuse("a prehashed leaf in a typed list is one bytes32");
  parse_columns(arguments, purpose, options);
  arguments.allow("header", !arguments.has("no-header"), "contradicts --no-header");
  arguments.allow("no-header", options.names.empty(), "cannot go with names in --columns, which come from the header");
  if (arguments.has("header") || arguments.has("no-header")) options.has_header = arguments.has("header");
  if (input == InputKind::csv && options.is_all_strings() && options.names.empty() && !options.has_header)
    refuse("every type is string, so a header looks like data: pass --header or --no-header");
  return options;
}

}  // namespace

Option leaf_size_option() { return {"leaf-size", "BYTES", "of a chunk: 1024, or a digest's size when prehashed"}; }

OptionGroup reading_options() {
  return {"Reading",
          {{"input", "KIND", "chunks of the file (the default), a leaf a line (lines, hex), or typed rows (csv, json)"},
           leaf_size_option(),
           {"matrix", "FILE:ROW_BYTES", "a row-major matrix in place of FILE; repeat it for several", true},
           {"types", "T,...",
            "of a row's values: address, bool, string, bytes, bytesN, uintN, intN. uint256:18 reads a decimal amount, "
            "times 10^18"},
           {"packed", nullptr, "a leaf is abi.encodePacked of its row, and not abi.encode"},
           {"columns", "C,...", "pick and order a row's values: by name, or by number from 1"},
           {"header", nullptr, "a CSV's first row is a header"},
           {"no-header", nullptr, "a CSV's first row is data"},
           {"sort-leaves", nullptr, "order the leaves by digest (plain)"},
           {"keep-order", nullptr, "do not order the leaves by digest (openzeppelin)"}}};
}

io::RowFormat parse_row_format(const Arguments& arguments) {
  const std::optional<std::string> types = arguments.text("types");
  arguments.allow("packed", types.has_value(), "needs --types");
  io::RowFormat format{types ? io::parse_types(*types) : std::vector<io::AbiType>(), arguments.has("packed")};
  arguments.allow(
      "packed", std::ranges::count_if(format.types, &io::AbiType::has_any_length) < 2,
      R"(takes at most one string or bytes, since nothing marks where one ends: ("ab", "c") and ("a", "bc") )"
      "would be the same leaf");
  return format;
}

Reading parse_reading(const Arguments& arguments, const Scheme& scheme, Purpose purpose) {
  Reading reading{parse_input_kind(arguments)};
  for (const char* name : {"types", "packed", "columns"})
    arguments.allow(name, reading.is_typed(), "needs --input csv or json");
  for (const char* name : {"header", "no-header"})
    arguments.allow(name, reading.input == InputKind::csv, "needs --input csv");
  for (const char* name : {"input", "leaf-size"})
    arguments.allow(name, !arguments.has("matrix"), "does not go with --matrix, which gives its own rows");
  arguments.allow("leaf-size", reading.input == InputKind::chunks, "goes only with --input chunks");
  if (scheme.format == Format::openzeppelin && !reading.is_typed() && reading.input != InputKind::hex &&
      !(scheme.prehashed && arguments.has("input"))) {
    refuse(
        "the openzeppelin scheme needs --input csv or json with --types, --input hex for rows that are encoded "
        "already, or --prehashed and an --input");
  }
  arguments.allow("sort-pairs", purpose != Purpose::build || arguments.has("input") || arguments.has("matrix"),
                  "needs --input, lest a list be hashed as chunks: csv, hex or lines for a list, or chunks for bytes");

  reading.leaf_bytes = arguments.number("leaf-size", 1, max_stream_leaf_bytes)
                           .value_or(scheme.prehashed ? scheme.digest_bytes() : default_leaf_bytes);
  arguments.allow("leaf-size", !scheme.prehashed || reading.leaf_bytes == scheme.digest_bytes(),
                  concat("must be a digest's ", scheme.digest_bytes(), " bytes when leaves are prehashed"));
  for (const std::string& matrix : arguments.texts("matrix")) reading.matrices.push_back(parse_matrix(matrix));
  if (std::ranges::count(reading.matrices, "-", &MatrixFile::path) > 1)
    refuse("only one matrix can come from standard input");
  if (reading.is_typed()) reading.table = parse_table_options(arguments, scheme, reading.input, purpose);
  const bool is_saved = purpose == Purpose::check_listed_root || purpose == Purpose::check_record;
  if (is_saved) reading.doubts = reading.table.doubts = io::Doubts::allowed;
  reading.presumes_raw_digests = scheme.prehashed && !arguments.has("input") && !is_saved;
  reading.warns = purpose == Purpose::build;
  return reading;
}

}  // namespace merklize::cli
