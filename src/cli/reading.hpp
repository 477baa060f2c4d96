// The options that say how files become leaves.
#pragma once

#include "cli/arguments.hpp"
#include "io/table.hpp"

namespace merklize::cli {

OptionGroup reading_options();
Option leaf_size_option();

enum class InputKind : u8 { chunks, lines, hex, csv, json };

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
  io::TableOptions table = {};
  io::Doubts doubts = io::Doubts::refused;
  /// Whether bytes are taken as digests with no --input to confirm it, so that hex text would be a mistake.
  bool presumes_raw_digests = false;
  /// Of repeated addresses and stray spaces.
  bool warns = false;

  [[nodiscard]] bool is_typed() const { return input == InputKind::csv || input == InputKind::json; }
};

enum class Purpose : u8 { build, compare_with_proof, check_listed_root, check_record };

/// The flag by which a record says that its columns are numbers.
inline constexpr const char* numbered_columns_key = "numbered";

/// From --types and --packed. It has no types if there are none.
io::RowFormat parse_row_format(const Arguments& arguments);

/// Throws at options that do not go together.
Reading parse_reading(const Arguments& arguments, const Scheme& scheme, Purpose purpose = Purpose::build);

}  // namespace merklize::cli
