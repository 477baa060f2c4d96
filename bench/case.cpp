#include "case.hpp"

#include "input.hpp"
#include "support/message.hpp"

namespace merklize::bench {
namespace {

u64 bytes_of(const Matrix& view) {
  return view.layout == Layout::ragged ? view.extent : view.rows * view.columns * view.element_bytes;
}

}  // namespace

Matrix rows_of(u64 rows, u64 bytes, u32 element_bytes) {
  return {.rows = rows,
          .columns = bytes / element_bytes,
          .row_stride = static_cast<i64>(bytes),
          .column_stride = element_bytes,
          .element_bytes = element_bytes};
}

Matrix columns_of(u64 rows, u64 bytes, u32 element_bytes) {
  Matrix view = rows_of(rows, bytes, element_bytes);
  view.row_stride = element_bytes;
  view.column_stride = static_cast<i64>(rows * element_bytes);
  return view;
}

Matrix table_of(u64 rows, u64 bytes, u32 element_bytes) {
  Matrix view = columns_of(rows, bytes, element_bytes);
  view.layout = Layout::column_table;
  return view;
}

Case make_case(const Scheme& scheme, std::string_view what, const std::vector<Matrix>& matrices,
               const PlanOptions& options) {
  Case task{concat(scheme.hash.info().name, "/", what), scheme, {}, options};
  u64 offset = 0;
  for (const Matrix& matrix : matrices) {
    task.sources.push_back({matrix, offset});
    offset += detail::round_up(bytes_of(matrix), 256U);
  }
  return task;
}

Case ragged_case(const Scheme& scheme, std::string_view what, u64 rows, u64 least_bytes, u64 most_bytes) {
  std::vector<u64> offsets = {0};
  for (u64 row = 0; row < rows; ++row)
    offsets.push_back(offsets.back() + least_bytes + random_word(row) % (most_bytes - least_bytes + 1));
  Case task =
      make_case(scheme, what, {{.rows = rows, .column_stride = 1, .layout = Layout::ragged, .extent = offsets.back()}});
  task.sources[0].row_offsets = std::move(offsets);
  return task;
}

u64 Case::input_bytes() const { return sources.back().offset + bytes_of(sources.back().view) * options.trees; }

std::vector<Matrix> Case::matrices(const u8* input, const Put& put) const {
  std::vector<Matrix> placed;
  for (const Source& source : sources) {
    Matrix& matrix = placed.emplace_back(source.view);
    matrix.data = input + source.offset;
    if (matrix.layout == Layout::ragged)
      matrix.offsets = static_cast<const u64*>(put(source.row_offsets.data(), source.row_offsets.size() * sizeof(u64)));
    if (matrix.layout != Layout::column_table) continue;
    std::vector<const u8*> table(matrix.columns);
    for (u64 column = 0; column < table.size(); ++column)
      table[column] = input + source.offset + column * matrix.column_stride;
    matrix.data = put(static_cast<const void*>(table.data()), table.size() * sizeof table[0]);
    matrix.column_stride = 0;
  }
  return placed;
}

Plan Case::plan() const {
  Shape shape;
  for (const Source& source : sources) {
    const Matrix& view = source.view;
    shape.push_back(
        {view.rows >> view.log_rows_per_leaf,
         view.layout == Layout::ragged ? any_length : view.columns * view.element_bytes << view.log_rows_per_leaf,
         view.missing_bytes});
  }
  return {scheme, shape, options};
}

std::vector<Batch> Case::cut(const Matrix& first) const {
  std::vector<Batch> all;
  for (u64 i = 0; i < batches; ++i) {
    Batch& batch = all.emplace_back(Batch{first, first.columns * i / batches});
    batch.columns.data = static_cast<const u8*>(first.data) + batch.first_column * first.column_stride;
    batch.columns.columns = first.columns * (i + 1) / batches - batch.first_column;
  }
  return all;
}

}  // namespace merklize::bench
