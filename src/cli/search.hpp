// `prove --find`: the rows of a typed list that have a value.
#pragma once

#include <string>
#include <vector>

#include "io/abi.hpp"

namespace merklize::cli {

/// A value is looked for in every column whose type it is of, however it is written there.
class RowSearch {
 public:
  /// Throws at a value that is of none of the types.
  RowSearch(std::span<const io::AbiType> types, std::vector<std::string> values);

  void add(const io::Row& row);
  /// Counted from 0. Throws if any value is in no row.
  [[nodiscard]] const std::vector<u64>& rows() const;

 private:
  struct Target {
    std::size_t value;
    std::size_t field;
    Bytes bytes;
  };

  std::vector<std::string> values_;
  std::vector<bool> is_found_;
  std::vector<Target> targets_;
  std::vector<u64> found_;
  u64 rows_ = 0;
};

}  // namespace merklize::cli
