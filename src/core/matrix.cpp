#include "merklize/matrix.hpp"

#include <bit>

#include "merklize/error.hpp"
#include "rows/encoding.hpp"

namespace merklize {
namespace {

void check_irregular(const Matrix& matrix) {
  if (matrix.is_bit_reversed || matrix.log_rows_per_leaf > 0 || matrix.element_bytes != 1) {
    refuse("rows of differing lengths are bytes, and cannot be reordered or joined");
  }
  if (matrix.layout == Layout::column_table) refuse("a column table cannot have a short last row");
  if (matrix.layout == Layout::ragged && matrix.offsets == nullptr) refuse("ragged rows need their offsets");
}

}  // namespace

Matrix Matrix::chunks(ConstBuffer bytes, u64 row_bytes) {
  if (row_bytes == 0 || row_bytes > max_leaf_bytes) {
    refuse("a leaf size must be from 1 to ", max_leaf_bytes, " bytes, not ", row_bytes);
  }
  const u64 missing = (row_bytes - bytes.size() % row_bytes) % row_bytes;
  Matrix matrix = row_major(bytes.data(), (bytes.size() + missing) / row_bytes, row_bytes);
  matrix.missing_bytes = static_cast<u32>(missing);
  return matrix;
}

Matrix Matrix::ragged(ConstBuffer bytes, Memory<const u64> offsets) {
  if (offsets.size() == 0) refuse("ragged rows need one more offset than there are rows, but there is none");
  return {.data = bytes.data(),
          .offsets = offsets.data(),
          .rows = offsets.size() - 1,
          .columns = bytes.size(),
          .column_stride = 1,
          .layout = Layout::ragged};
}

Matrix Matrix::bit_reversed() const {
  Matrix matrix = *this;
  matrix.is_bit_reversed = true;
  return matrix;
}

Matrix Matrix::rows_per_leaf(u64 count) const {
  if (!std::has_single_bit(count)) refuse("the rows to a leaf must be a power of two, not ", count);
  Matrix matrix = *this;
  matrix.log_rows_per_leaf = static_cast<u8>(std::countr_zero(count));
  return matrix;
}

Matrix Matrix::encoded_as(Encoding kind) const {
  Matrix matrix = *this;
  matrix.encoding = kind;
  return matrix;
}

Matrix Matrix::repeated_every(i64 elements) const {
  Matrix matrix = *this;
  matrix.tree_stride = elements * element_bytes;
  return matrix;
}

MatrixShape Matrix::shape() const {
  if (element_bytes != 1 && element_bytes != 4 && element_bytes != 8 && element_bytes != 16) {
    refuse("an element is 1, 4, 8 or 16 bytes, not ", element_bytes);
  }
  if (encoding > Encoding::goldilocks_montgomery) refuse("there is no encoding ", static_cast<unsigned>(encoding));
  if (element_bytes % limb_bytes(encoding) != 0) {
    refuse("this encoding has limbs of ", limb_bytes(encoding), " bytes, but an element has ", element_bytes);
  }
  if (data == nullptr && rows > 0 && columns > 0) refuse("a matrix of ", rows, " rows has a null pointer for its data");
  if (layout == Layout::ragged || missing_bytes > 0) check_irregular(*this);
  if (layout == Layout::ragged) return {rows, any_length};
  if (is_bit_reversed && !std::has_single_bit(rows)) refuse("bit reversal needs a power of two of rows, not ", rows);
  if (log_rows_per_leaf > 30 || columns > (max_leaf_bytes / element_bytes) >> log_rows_per_leaf) {
    refuse("a leaf may have at most ", max_leaf_bytes, " bytes");
  }
  const u64 joined = u64{1} << log_rows_per_leaf;
  if (rows % joined != 0) refuse(rows, " rows do not divide into leaves of ", joined);
  return {rows / joined, columns * element_bytes * joined, missing_bytes};
}

void Matrix::check_cells(u64 available, u64 rows, u64 columns) {
  if (columns > 0 && rows > available / columns) {
    refuse("a matrix of ", rows, " by ", columns, " does not fit in ", available, " elements");
  }
}

Shape shape_of(Sources sources) {
  Shape shape;
  shape.reserve(sources.size());
  for (const Matrix& matrix : sources) shape.push_back(matrix.shape());
  return shape;
}

}  // namespace merklize
