#include "cli/reading.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 default_leaf_bytes = 1024;

InputKind parse_input_kind(const Arguments& arguments) {
  constexpr std::array<std::string_view, 4> names = {"chunks", "lines", "hex", "csv"};
  const std::string name = arguments.text("input").value_or("chunks");
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) refuse("--input is chunks, lines, hex or csv, not ", io::quote(name));
  return static_cast<InputKind>(found - names.begin());
}

MatrixFile parse_matrix(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const u64 row_bytes = colon == std::string::npos ? 0 : parse_u64(text.substr(colon + 1)).value_or(0);
  if (colon == 0 || row_bytes == 0 || row_bytes > max_stream_leaf_bytes) {
    refuse("--matrix takes FILE:ROW_BYTES, with from 1 to ", max_stream_leaf_bytes, " bytes, not ", io::quote(text));
  }
  return {text.substr(0, colon), row_bytes};
}

void check_csv_options(const io::CsvOptions& options) {
  if (options.columns.empty()) {
    if (options.is_all_strings() && !options.has_header)
      refuse("every type is string, so a header looks like data: pass --header or --no-header");
    return;
  }
  if (options.has_header == false) refuse("--columns takes names from the header, so it cannot go with --no-header");
  if (options.columns.size() != options.types.size()) {
    refuse("--columns has ", options.columns.size(), " names, but --types has ", options.types.size(), " types");
  }
  if (std::ranges::count(options.columns, "") > 0) refuse("--columns has an empty name");
}

io::CsvOptions parse_csv_options(const Arguments& arguments, const Scheme& scheme, Purpose purpose) {
  if (purpose != Purpose::check_saved_root && !arguments.has("scheme"))
    refuse("--input csv needs an explicit --scheme: for a Solidity contract, that is usually openzeppelin");
  const std::optional<std::string> types = arguments.text("types");
  if (!types) refuse("--input csv needs --types, such as address,uint256");
  arguments.allow("header", !arguments.has("no-header"), "contradicts --no-header");
  io::CsvOptions options{io::parse_types(*types)};
  if (scheme.prehashed && (options.types.size() != 1 || options.types[0].name != "bytes32"))
    refuse("a prehashed leaf in a CSV is one bytes32");
  if (const auto columns = arguments.text("columns")) options.columns = io::split(*columns, ',');
  if (arguments.has("header") || arguments.has("no-header")) options.has_header = arguments.has("header");
  check_csv_options(options);
  return options;
}

}  // namespace

Option leaf_size_option() { return {"leaf-size", "BYTES", "of a chunk: 1024, or a digest's size when prehashed"}; }

OptionGroup reading_options() {
  return {"Reading",
          {{"input", "KIND", "chunks of the file (the default), or a leaf a line: lines, hex or csv"},
           leaf_size_option(),
           {"matrix", "FILE:ROW_BYTES", "a row-major matrix in place of FILE; repeat it for several", true},
           {"types", "T,...", "of a CSV's columns: address, bool, string, bytes, bytesN, uintN, intN"},
           {"columns", "NAME,...", "pick and order a CSV's columns by their header"},
           {"header", nullptr, "a CSV's first row is a header"},
           {"no-header", nullptr, "a CSV's first row is data"},
           {"sort-leaves", nullptr, "order the leaves by digest (plain)"},
           {"keep-order", nullptr, "do not order the leaves by digest (openzeppelin)"}}};
}

Reading parse_reading(const Arguments& arguments, const Scheme& scheme, Purpose purpose) {
  Reading reading{parse_input_kind(arguments)};
  const bool is_csv = reading.input == InputKind::csv;
  const bool is_openzeppelin = scheme.format == Format::openzeppelin;
  for (const char* name : {"types", "columns", "header", "no-header"})
    arguments.allow(name, is_csv, "needs --input csv");
  for (const char* name : {"input", "leaf-size"})
    arguments.allow(name, !arguments.has("matrix"), "does not go with --matrix, which gives its own rows");
  arguments.allow("leaf-size", reading.input == InputKind::chunks, "goes only with --input chunks");
  if (is_openzeppelin && !is_csv && !(scheme.prehashed && arguments.has("input"))) {
    refuse("the openzeppelin scheme needs --input csv and --types, or --prehashed and an --input such as hex");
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
  if (is_csv) reading.csv = parse_csv_options(arguments, scheme, purpose);
  if (purpose == Purpose::check_saved_root) reading.doubts = reading.csv.doubts = io::Doubts::allowed;
  reading.presumes_raw_digests = scheme.prehashed && !arguments.has("input") && purpose != Purpose::check_saved_root;
  return reading;
}

}  // namespace merklize::cli
