// A command's whole input, held in memory as leaves.
#pragma once

#include <functional>

#include "cli/lists.hpp"
#include "io/input.hpp"

namespace merklize::cli {

/// Throws if the file is hex text, and the reading only presumes that it holds raw digests. Call it before any read.
void check_raw_digests(const io::InputFile& file, const Reading& reading);

/// A table's values, row after row: as they were written, but for amounts, which are in their smallest unit.
using Values = std::vector<std::string>;

/// What a caller wants of a typed list besides its leaves.
struct RowWatch {
  Values* values = nullptr;
  io::RowSink row = {};
};

/// A whole input in memory.
class Leaves {
 public:
  /// `path` is not used if the reading has matrices.
  Leaves(const std::string& path, const Scheme& scheme, const Reading& reading, const RowWatch& watch = {});
  Leaves(const Leaves&) = delete;
  Leaves& operator=(const Leaves&) = delete;

  [[nodiscard]] const std::vector<Matrix>& matrices() const { return matrices_; }
  [[nodiscard]] u64 bytes() const;
  /// Where the matrices are equally tall.
  [[nodiscard]] Bytes leaf(u64 index) const;
  /// If the input is a dump.
  [[nodiscard]] const std::optional<io::DumpedTree>& dumped_tree() const { return dumped_tree_; }

 private:
  void add_matrix(const MatrixFile& file, const Scheme& scheme, const Reading& reading);
  void add_list(const Input& input, const Scheme& scheme, const Reading& reading, const RowWatch& watch);

  std::vector<Bytes> contents_;
  std::vector<u64> offsets_{0};
  std::vector<Matrix> matrices_;
  std::optional<io::DumpedTree> dumped_tree_;
};

}  // namespace merklize::cli
