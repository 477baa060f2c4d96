// Reads a command's input as leaves.
#pragma once

#include <functional>

#include "cli/reading.hpp"
#include "io/input.hpp"
#include "io/lines.hpp"

namespace merklize::cli {

/// Throws if the file is hex text, and the reading only presumes that it holds raw digests. Call it before any read.
void check_raw_digests(const io::InputFile& file, const Reading& reading);

/// A table's values as they were written, row after row.
using Values = std::vector<std::string>;

/// Gives each leaf of a list of lines, hex or CSV to `sink`. Says on standard error if it skips a header.
void read_list(const Input& input, const Scheme& scheme, const Reading& reading, const io::LeafSink& sink,
               Values* values = nullptr);

/// A whole input in memory.
class Leaves {
 public:
  /// `path` is not used if the reading has matrices.
  Leaves(const std::string& path, const Scheme& scheme, const Reading& reading, Values* values = nullptr);
  Leaves(const Leaves&) = delete;
  Leaves& operator=(const Leaves&) = delete;

  [[nodiscard]] const std::vector<Matrix>& matrices() const { return matrices_; }
  [[nodiscard]] u64 bytes() const;
  /// Where the matrices are equally tall.
  [[nodiscard]] Bytes leaf(u64 index) const;

 private:
  void add_matrix(const MatrixFile& file, const Scheme& scheme, const Reading& reading);
  void add_list(const Input& input, const Scheme& scheme, const Reading& reading, Values* values);

  std::vector<Bytes> contents_;
  std::vector<u64> offsets_{0};
  std::vector<Matrix> matrices_;
};

}  // namespace merklize::cli
