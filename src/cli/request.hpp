// The groups of options that commands share, and what they mean.
#pragma once

#include "cli/arguments.hpp"
#include "io/csv.hpp"

namespace merklize::cli {

OptionGroup rules_options();
OptionGroup reading_options();
Option leaf_size_option();
Option index_option();

/// Each throws at options that do not go together.
HashFunction parse_hash(const Arguments& arguments, Hash otherwise, const std::optional<Key>& key);
Scheme parse_scheme(const Arguments& arguments, const std::optional<Key>& key);
/// Also reads --key-file.
Scheme parse_scheme(const Arguments& arguments);

enum class InputKind : u8 { chunks, lines, hex, csv };

struct MatrixFile {
  std::string path;
  u64 row_bytes;
};

/// How files become leaves.
struct Reading {
  InputKind input = InputKind::chunks;
  u64 leaf_bytes = 0;
  /// If there are any, they are read in place of a file.
  std::vector<MatrixFile> matrices = {};
  io::CsvOptions csv = {};
  bool sorts_leaves = false;
  io::Doubts doubts = io::Doubts::refused;
  /// Whether bytes are taken as digests with no --input to confirm it, so that hex text would be a mistake.
  bool presumes_raw_digests = false;
};

enum class Purpose : u8 { build, compare_with_proof, check_saved_root };

Reading parse_reading(const Arguments& arguments, const Scheme& scheme, Purpose purpose = Purpose::build);

/// Hex with or without 0x.
Bytes parse_hex_option(std::string_view name, std::string_view text);
std::vector<u64> parse_indices(const Arguments& arguments);

/// As ROWSxROW_BYTES,... The description is empty if any rows differ in size.
Shape parse_shape(std::string_view text);
std::string describe_shape(const Shape& shape);

/// The names in a table of presets or hashes.
template <class Table>
std::string names_in(const Table& table) {
  std::string names;
  for (const auto& entry : table) names += concat(names.empty() ? "" : ", ", entry.name);
  return names;
}

}  // namespace merklize::cli
