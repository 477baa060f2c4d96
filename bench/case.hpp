// One thing that the benchmark builds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "merklize/batches.hpp"

namespace merklize::bench {

/// A matrix whose cells are cut from one run of random bytes.
struct Source {
  /// With no data yet. A column table has the strides of its columns.
  Matrix view;
  u64 offset = 0;
  /// For ragged rows.
  std::vector<u64> row_offsets = {};
};

/// The call that a case times.
enum class Interface : u8 { plan, tree, c };

/// Copies a table or a list of offsets to the memory that a case runs in, and keeps it there.
using Put = std::function<const void*(const void* items, u64 bytes)>;

struct Case {
  std::string name;
  Scheme scheme;
  std::vector<Source> sources;
  PlanOptions options = {};
  /// Above zero, the case times the opening of this many positions, and not the build.
  u64 queries = 0;
  /// Above zero, the first matrix comes in this many batches of columns.
  u64 batches = 0;
  Interface interface = Interface::plan;

  [[nodiscard]] u64 input_bytes() const;
  [[nodiscard]] std::vector<Matrix> matrices(const u8* input, const Put& put) const;
  [[nodiscard]] Plan plan() const;
  /// The batches of that matrix, which is strided.
  [[nodiscard]] std::vector<Batch> cut(const Matrix& first) const;
};

constexpr u64 two_to(unsigned power) { return u64{1} << power; }

Matrix rows_of(u64 rows, u64 bytes, u32 element_bytes = 4);
Matrix columns_of(u64 rows, u64 bytes, u32 element_bytes = 4);
Matrix table_of(u64 rows, u64 bytes, u32 element_bytes = 4);

/// Its name is that of the hash, and then `what`.
Case make_case(const Scheme& scheme, std::string_view what, const std::vector<Matrix>& matrices,
               const PlanOptions& options = {});
Case ragged_case(const Scheme& scheme, std::string_view what, u64 rows, u64 least_bytes, u64 most_bytes);

}  // namespace merklize::bench
