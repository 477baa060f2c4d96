// The options that say how files become leaves.
#pragma once

#include "cli/arguments.hpp"
#include "io/csv.hpp"

namespace merklize::cli {

OptionGroup reading_options();
Option leaf_size_option();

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
  io::Doubts doubts = io::Doubts::refused;
  /// Whether bytes are taken as digests with no --input to confirm it, so that hex text would be a mistake.
  bool presumes_raw_digests = false;
};

enum class Purpose : u8 { build, compare_with_proof, check_saved_root };

/// Throws at options that do not go together.
Reading parse_reading(const Arguments& arguments, const Scheme& scheme, Purpose purpose = Purpose::build);

}  // namespace merklize::cli
