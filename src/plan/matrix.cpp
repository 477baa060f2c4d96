#include "merklize/matrix.hpp"

#include <bit>

#include "merklize/detail/rows/encoding.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

void check_irregular(const Matrix& matrix) {
  if (matrix.is_bit_reversed || matrix.log_stripes > 0 || matrix.log_rows_per_leaf > 0 || matrix.element_bytes != 1) {
    refuse("rows of differing lengths are bytes, and cannot be reordered or joined");
  }
  if (matrix.layout == Layout::column_table) refuse("a column table cannot have a short last row");
  if (matrix.missing_bytes > matrix.columns)
    refuse("a row of ", matrix.columns, " bytes cannot lack ", matrix.missing_bytes);
  if (matrix.layout == Layout::ragged && matrix.offsets == nullptr) refuse("ragged rows need their offsets");
  if (matrix.layout == Layout::ragged && matrix.extent == any_length) refuse("ragged rows need their extent");
}

void check_elements(const Matrix& matrix) {
  if (!std::has_single_bit(matrix.element_bytes) || matrix.element_bytes > max_element_bytes)
    refuse("an element is a power of two of bytes up to ", max_element_bytes, ", not ", matrix.element_bytes);
  if (matrix.encoding > Encoding::big_endian) refuse("there is no encoding ", static_cast<unsigned>(matrix.encoding));
  if (matrix.element_bytes % detail::limb_bytes(matrix.encoding) != 0) {
    refuse("this encoding has limbs of ", detail::limb_bytes(matrix.encoding), " bytes, but an element has ",
           matrix.element_bytes);
  }
  if (matrix.encoding == Encoding::big_endian && matrix.element_bytes == 1)
    refuse("big-endian elements need their size, but these are single bytes");
}

/// A stride that was left at zero would commit to one row or column, over and over.
void check_strides(const Matrix& matrix) {
  if (matrix.is_broadcast || matrix.rows == 0 || matrix.columns == 0) return;
  if (matrix.rows > 1 && matrix.row_stride == 0) refuse("a matrix of ", matrix.rows, " rows needs a row_stride");
  if (matrix.columns > 1 && matrix.column_stride == 0 && matrix.layout == Layout::strided)
    refuse("a matrix of ", matrix.columns, " columns needs a column_stride");
}

void check_order(const Matrix& matrix) {
  if (matrix.is_bit_reversed && !std::has_single_bit(matrix.rows))
    refuse("bit reversal needs a power of two of rows, not ", matrix.rows);
  if (matrix.log_stripes == 0) return;
  if (matrix.is_bit_reversed) refuse("rows cannot be both interleaved and bit-reversed");
  if (matrix.log_stripes > 62 || matrix.rows % (u64{1} << matrix.log_stripes) != 0)
    refuse(matrix.rows, " rows do not divide into 2^", unsigned{matrix.log_stripes}, " stripes");
  if (matrix.log_rows_per_leaf > 0 && matrix.log_rows_per_leaf != matrix.log_stripes)
    refuse("a leaf of interleaved rows has one row, or one of each of the ", u64{1} << matrix.log_stripes, " stripes");
}

}  // namespace

Matrix Matrix::chunks(ConstBuffer bytes, u64 row_bytes) {
  const MatrixShape shape = shape_of_chunks(bytes.size(), row_bytes);
  Matrix matrix = row_major(bytes.data(), shape.rows, row_bytes);
  matrix.missing_bytes = static_cast<u32>(shape.missing_bytes);
  matrix.extent = bytes.size();
  return matrix;
}

Matrix Matrix::ragged(ConstBuffer bytes, Memory<const u64> offsets) {
  if (offsets.size() == 0) refuse("ragged rows need one more offset than there are rows, but there is none");
  return {.data = bytes.data(),
          .offsets = offsets.data(),
          .rows = offsets.size() - 1,
          .column_stride = 1,
          .layout = Layout::ragged,
          .extent = bytes.size()};
}

Matrix Matrix::bit_reversed() const {
  Matrix matrix = *this;
  matrix.is_bit_reversed = true;
  return matrix;
}

Matrix Matrix::interleaved(u64 count) const {
  if (!std::has_single_bit(count)) refuse("the stripes to interleave must be a power of two, not ", count);
  Matrix matrix = *this;
  matrix.log_stripes = static_cast<u8>(std::countr_zero(count));
  return matrix;
}

Matrix Matrix::rows_per_leaf(u64 count, Joined order) const {
  if (!std::has_single_bit(count)) refuse("the rows to a leaf must be a power of two, not ", count);
  Matrix matrix = *this;
  matrix.log_rows_per_leaf = static_cast<u8>(std::countr_zero(count));
  matrix.joined = order;
  return matrix;
}

Matrix Matrix::encoded_as(Encoding kind) const {
  Matrix matrix = *this;
  matrix.encoding = kind;
  return matrix;
}

Matrix Matrix::repeated_every(i64 elements) const {
  Matrix matrix = *this;
  if (__builtin_mul_overflow(elements, element_bytes, &matrix.tree_stride))
    refuse("a stride of ", elements, " elements is more than 2^63 bytes");
  return matrix;
}

MatrixShape Matrix::shape() const {
  check_elements(*this);
  if (data == nullptr && rows > 0 && (layout == Layout::ragged ? extent : columns) > 0)
    refuse("a matrix of ", rows, " rows has a null pointer for its data");
  if (layout == Layout::ragged || missing_bytes > 0) check_irregular(*this);
  if (layout == Layout::ragged) return {rows, any_length};
  check_strides(*this);
  check_order(*this);
  if (log_rows_per_leaf > 30 || columns > (max_leaf_bytes / element_bytes) >> log_rows_per_leaf) {
    refuse("a leaf may have at most ", max_leaf_bytes, " bytes");
  }
  const u64 per_leaf = u64{1} << log_rows_per_leaf;
  if (rows % per_leaf != 0) refuse(rows, " rows do not divide into leaves of ", per_leaf);
  return {rows / per_leaf, columns * element_bytes * per_leaf, missing_bytes};
}

Matrix Matrix::within(u64 elements) const {
  if (columns > 0 && rows > elements / columns)
    refuse("a matrix of ", rows, " by ", columns, " does not fit in ", elements, " elements");
  Matrix matrix = *this;
  matrix.extent = elements * element_bytes;
  return matrix;
}

Shape shape_of(const Sources& sources) {
  Shape shape;
  shape.reserve(sources.size());
  for (const Matrix& matrix : sources) shape.push_back(matrix.shape());
  return shape;
}

}  // namespace merklize
