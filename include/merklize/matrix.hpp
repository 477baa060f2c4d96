// A view of the caller's memory as rows to hash. It owns nothing, and nothing is copied out of it.
#pragma once

#include <span>

#include "merklize/bytes.hpp"
#include "merklize/shape.hpp"

namespace merklize {

/// How a stored element becomes the bytes that are hashed and opened. An extension element is converted limb by limb.
enum class Encoding : u8 {
  raw,                    ///< as it lies
  mersenne31,             ///< 4-byte limbs, reduced modulo 2^31 - 1
  goldilocks,             ///< 8-byte limbs, reduced modulo 2^64 - 2^32 + 1
  goldilocks_montgomery,  ///< the same field, taken out of Montgomery form (Winterfell's f64)
};

enum class Layout : u8 {
  strided,       ///< cell (r, c) is at data + r * row_stride + c * column_stride
  column_table,  ///< `data` is a table of pointers, and cell (r, c) is at table[c] + r * row_stride
  ragged,        ///< row r is the bytes of `data` from offsets[r] up to offsets[r + 1]
};

/// Make one with a named constructor, and refine it with the members that return a copy. Arguments count elements,
/// which are 1, 4, 8 or 16 bytes; the fields count bytes.
struct Matrix {
  const void* data = nullptr;
  const u64* offsets = nullptr;
  u64 rows = 0;
  u64 columns = 0;
  i64 row_stride = 0;
  i64 column_stride = 0;
  /// From each tree's cells to the next one's, when one call builds many.
  i64 tree_stride = 0;
  /// How much shorter than the others the last row is.
  u32 missing_bytes = 0;
  u8 element_bytes = 1;
  Layout layout = Layout::strided;
  Encoding encoding = Encoding::raw;
  u8 log_rows_per_leaf = 0;
  bool is_bit_reversed = false;

  template <class T>
  static Matrix strided(const T* data, u64 rows, u64 columns, i64 row_stride, i64 column_stride) {
    static_assert(sizeof(T) == 1 || sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == 16);
    constexpr i64 bytes = sizeof(T);
    return {.data = data,
            .rows = rows,
            .columns = columns,
            .row_stride = row_stride * bytes,
            .column_stride = column_stride * bytes,
            .element_bytes = sizeof(T)};
  }

  template <class T>
  static Matrix row_major(const T* data, u64 rows, u64 columns) {
    return strided(data, rows, columns, static_cast<i64>(columns), 1);
  }

  template <class T>
  static Matrix column_major(const T* data, u64 rows, u64 columns) {
    return strided(data, rows, columns, 1, static_cast<i64>(rows));
  }

  /// Throws if `cells` is too small.
  template <Contiguous Range>
  static Matrix row_major(const Range& cells, u64 rows, u64 columns) {
    check_cells(cells.size(), rows, columns);
    return row_major(address_of(cells), rows, columns);
  }

  template <Contiguous Range>
  static Matrix column_major(const Range& cells, u64 rows, u64 columns) {
    check_cells(cells.size(), rows, columns);
    return column_major(address_of(cells), rows, columns);
  }

  /// Columns that lie apart. The table is in the same kind of memory as they are, and each column is aligned to
  /// its element, or to 8 bytes if that is less.
  template <Contiguous Table>
  static Matrix column_table(const Table& table, u64 rows) {
    using Column = std::remove_cvref_t<decltype(*address_of(table))>;
    Matrix matrix = strided(Column{}, rows, table.size(), 1, 0);
    matrix.data = static_cast<const void*>(address_of(table));
    matrix.layout = Layout::column_table;
    return matrix;
  }

  /// Bytes cut into rows, of which the last may be shorter.
  static Matrix chunks(ConstBuffer bytes, u64 row_bytes);

  /// Rows of differing lengths. `offsets` is one longer than there are rows, does not descend, stays within
  /// `bytes`, and is in the same kind of memory. No row is longer than max_leaf_bytes.
  static Matrix ragged(ConstBuffer bytes, Memory<const u64> offsets);

  /// Takes row r from where the reversal of r's bits points. The height must be a power of two.
  [[nodiscard]] Matrix bit_reversed() const;
  /// Joins each `count` rows, after any bit reversal, into one leaf. It is a power of two that divides the height.
  [[nodiscard]] Matrix rows_per_leaf(u64 count) const;
  [[nodiscard]] Matrix encoded_as(Encoding kind) const;
  /// For a plan of many trees: the distance in elements from each tree's cells to the next one's. Nothing checks that
  /// the memory reaches so far.
  [[nodiscard]] Matrix repeated_every(i64 elements) const;

  /// Throws if the fields contradict each other.
  [[nodiscard]] MatrixShape shape() const;

 private:
  static void check_cells(u64 available, u64 rows, u64 columns);
};

/// The matrices of one tree, in the order that openings show them. It converts from one matrix, a braced list or a
/// range of them, and like a span must not outlive them.
class Sources : public std::span<const Matrix> {
 public:
  // NOLINTBEGIN(*-explicit-constructor)
  Sources(const Matrix& matrix) : span(&matrix, 1) {}
  Sources(std::initializer_list<Matrix> matrices) : span(matrices.begin(), matrices.size()) {}
  template <Contiguous Range>
  Sources(const Range& matrices) : span(matrices.data(), matrices.size()) {}
  // NOLINTEND(*-explicit-constructor)
};

Shape shape_of(Sources sources);

}  // namespace merklize
