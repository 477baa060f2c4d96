#include "cli/request.hpp"

#include <algorithm>
#include <array>

#include "cli/key_file.hpp"
#include "io/text.hpp"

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
  const u64 row_bytes = colon == std::string::npos ? 0 : io::parse_u64(text.substr(colon + 1)).value_or(0);
  if (colon == 0 || row_bytes == 0 || row_bytes > max_stream_leaf_bytes) {
    refuse("--matrix takes FILE:ROW_BYTES, with from 1 to ", max_stream_leaf_bytes, " bytes, not ", io::quote(text));
  }
  return {text.substr(0, colon), row_bytes};
}

io::CsvOptions parse_csv_options(const Arguments& arguments, const Scheme& scheme) {
  if (!arguments.has("scheme"))
    refuse("--input csv needs an explicit --scheme: for a Solidity contract, that is usually openzeppelin");
  const std::optional<std::string> types = arguments.text("types");
  if (!types) refuse("--input csv needs --types, such as address,uint256");
  arguments.allow("header", !arguments.has("no-header"), "contradicts --no-header");
  io::CsvOptions options{io::parse_types(*types)};
  if (scheme.prehashed && (options.types.size() != 1 || options.types[0].name != "bytes32"))
    refuse("a prehashed leaf in a CSV is one bytes32");
  if (const auto columns = arguments.text("columns")) options.columns = io::split(*columns, ',');
  if (arguments.has("header") || arguments.has("no-header")) options.has_header = arguments.has("header");
  io::check_csv_options(options);
  return options;
}

}  // namespace

Option leaf_size_option() { return {"leaf-size", "BYTES", "of a chunk: 1024, or a digest's size when prehashed"}; }
Option index_option() { return {"index", "I[,J...]", "these leaves in one proof, counted from 0 in the input", true}; }

OptionGroup rules_options() {
  return {"Rules, on which builder and verifier must agree",
          {{"scheme", "NAME", names_in(all_presets) + ". By default counted"},
           {"hash", "NAME", names_in(all_hashes) + ". By default blake3, or the scheme's only one"},
           key_file_option(),
           {"prehashed", nullptr, "the leaves are digests already"},
           {"cap-height", "N", "commit to the layer N below the root (plain, plonky3)"},
           {"sort-pairs", nullptr, "hash the smaller child first (plain)"},
           {"partition-size", "BYTES", "hash rows in pieces of this size (winterfell)"},
           {"lift", "LOG_HEIGHT", "make the tree this tall (stwo)"}}};
}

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

Bytes parse_hex_option(std::string_view name, std::string_view text) try {
  text = io::trim(text);
  io::remove_hex_prefix(text);
  return io::parse_hex_digits(text);
} catch (const InvalidArgument& error) {
  refuse("--", name, " takes hex, but ", error.what());
}

HashFunction parse_hash(const Arguments& arguments, Hash otherwise, const std::optional<Key>& key) {
  HashFunction function = otherwise;
  if (const auto name = arguments.text("hash")) {
    const std::optional<Hash> hash = hash_named(*name);
    if (!hash) refuse("there is no hash ", io::quote(*name), ": there are ", names_in(all_hashes));
    function.id = *hash;
  }
  function.key = key;
  return function;
}

Scheme parse_scheme(const Arguments& arguments) { return parse_scheme(arguments, read_key(arguments)); }

Scheme parse_scheme(const Arguments& arguments, const std::optional<Key>& key) {
  const std::string name = arguments.text("scheme").value_or("counted");
  const std::optional<Format> format = format_named(name);
  if (!format) refuse("there is no scheme ", io::quote(name), ": there are ", names_in(all_presets));
  arguments.allow("cap-height", preset(*format).caps != Caps::none,
                  concat("does not go with the ", name, " scheme, which has no caps"));
  Scheme scheme{.format = *format,
                .hash = parse_hash(arguments, default_hash(*format), key),
                .prehashed = arguments.has("prehashed"),
                .cap_height = static_cast<unsigned>(arguments.number("cap-height", 0, 64).value_or(0)),
                .sorted_pairs = arguments.has("sort-pairs"),
                .partition_bytes = arguments.number("partition-size", 1).value_or(0)};
  if (const auto lift = arguments.number("lift", 1, 63)) scheme.lift = static_cast<unsigned>(*lift);
  check_scheme(scheme);
  return scheme;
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
  arguments.allow("sort-leaves", scheme.format == Format::plain, "goes only with --scheme plain");
  arguments.allow("keep-order", is_openzeppelin, "goes only with --scheme openzeppelin");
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
  if (is_csv) reading.csv = parse_csv_options(arguments, scheme);
  reading.sorts_leaves = is_openzeppelin ? !arguments.has("keep-order") : arguments.has("sort-leaves");
  if (purpose == Purpose::check_saved_root) reading.doubts = reading.csv.doubts = io::Doubts::allowed;
  reading.presumes_raw_digests = scheme.prehashed && !arguments.has("input") && purpose != Purpose::check_saved_root;
  return reading;
}

std::vector<u64> parse_indices(const Arguments& arguments) {
  std::vector<u64> indices;
  for (const std::string& list : arguments.texts("index")) {
    for (const std::string& text : io::split(list, ',')) {
      const std::optional<u64> index = io::parse_u64(text);
      if (!index) refuse("--index takes whole numbers from 0, joined by commas, not ", io::quote(text));
      indices.push_back(*index);
    }
  }
  return indices;
}

Shape parse_shape(std::string_view text) {
  Shape shape;
  for (const std::string& matrix : io::split(text, ',')) {
    const std::vector<std::string> sizes = io::split(matrix, 'x');
    const std::optional<u64> rows = io::parse_u64(sizes.front());
    const std::optional<u64> row_bytes = io::parse_u64(sizes.back());
    if (sizes.size() != 2 || !rows || !row_bytes || *row_bytes > max_leaf_bytes)
      refuse("--shape takes ROWSxROW_BYTES for each matrix, joined by commas, not ", io::quote(matrix));
    shape.push_back({*rows, *row_bytes});
  }
  return shape;
}

std::string describe_shape(const Shape& shape) {
  if (!std::ranges::all_of(shape, &MatrixShape::is_rectangular)) return "";
  std::string text;
  for (const MatrixShape& matrix : shape) text += concat(text.empty() ? "" : ",", matrix.rows, "x", matrix.row_bytes);
  return text;
}

}  // namespace merklize::cli
