// A view of the caller's memory as rows to hash. It owns nothing, and nothing is copied out of it.
#pragma once

#include <initializer_list>
#include <vector>

#include "merklize/bytes.hpp"
#include "merklize/shape.hpp"

namespace merklize {

/// How a stored element becomes the bytes that are hashed and opened. An extension element is converted limb by limb.
enum class Encoding : u8 {
  raw,                    ///< as it lies
  mersenne31,             ///< 4-byte limbs, reduced modulo 2^31 - 1
  goldilocks,             ///< 8-byte limbs, reduced modulo 2^64 - 2^32 + 1
  goldilocks_montgomery,  ///< the same field, taken out of Montgomery form (Winterfell's f64)
  big_endian,             ///< the bytes of each whole element in the opposite order (Stone's 252-bit field)
};

enum class Layout : u8 {
  strided,       ///< cell (r, c) is at data + r * row_stride + c * column_stride
  column_table,  ///< `data` is a table of pointers, and cell (r, c) is at table[c] + r * row_stride
  ragged,        ///< row r is the bytes of `data` from offsets[r] up to offsets[r + 1]
};

/// The order of the cells in a leaf of several rows.
enum class Joined : u8 {
  by_row,     ///< all of the first row, then all of the next
  by_column,  ///< the first column's cells of all the rows, then the next column's, as in Airbender
};

inline constexpr unsigned max_element_bytes = 256;

/// Make one with a named constructor, and refine it with the members that return a copy. Arguments count elements,
/// whose size is a power of two up to `max_element_bytes`; the fields count bytes.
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
  u32 element_bytes = 1;
  Layout layout = Layout::strided;
  Encoding encoding = Encoding::raw;
  u8 log_rows_per_leaf = 0;
  bool is_bit_reversed = false;
  /// See `interleaved`.
  u8 log_stripes = 0;
  Joined joined = Joined::by_row;
  /// Whether a row or column stride of zero is meant. Otherwise it is refused as forgotten.
  bool is_broadcast = false;
  /// How far the memory reaches from `data`, if the view was made from a range or an array.
  u64 extent = any_length;

  template <class T>
  static Matrix strided(const T* data, u64 rows, u64 columns, i64 row_stride, i64 column_stride) {
    detail::require_plain_data<T>();
    static_assert(sizeof(T) <= max_element_bytes && (sizeof(T) & (sizeof(T) - 1)) == 0,
                  "an element's size is a power of two up to 256 bytes");
    constexpr i64 bytes = sizeof(T);
    Matrix matrix{data, nullptr, rows, columns, row_stride * bytes, column_stride * bytes};
    matrix.element_bytes = sizeof(T);
    matrix.is_broadcast = row_stride == 0 || column_stride == 0;
    return matrix;
  }

  /// `cells` is a pointer, an array, or anything with `data()` and `size()`. Throws if it is known to be too small.
  template <class Cells>
  static Matrix row_major(Cells&& cells, u64 rows, u64 columns) {
    return dense(std::forward<Cells>(cells), rows, columns, static_cast<i64>(columns), 1);
  }

  template <class Cells>
  static Matrix column_major(Cells&& cells, u64 rows, u64 columns) {
    return dense(std::forward<Cells>(cells), rows, columns, 1, static_cast<i64>(rows));
  }

  /// Columns that lie apart. The table is in the same kind of memory as they are, and each column is aligned to
  /// its element, or to 8 bytes if that is less.
  template <class Table, detail::IfContiguous<Table> = 0>
  static Matrix column_table(Table&& table, u64 rows) {  // NOLINT(*-missing-std-forward)
    detail::require_lasting<Table>();
    Matrix matrix = strided(detail::Bare<detail::ElementOf<Table>>{}, rows, table.size(), 1, 0);
    matrix.data = static_cast<const void*>(detail::address_of(table));
    matrix.layout = Layout::column_table;
    return matrix;
  }

  /// Bytes cut into rows, of which the last may be shorter.
  static Matrix chunks(ConstBuffer bytes, u64 row_bytes);

  /// Rows of differing lengths. `offsets` is one longer than there are rows, and is in the same kind of memory. It must
  /// not descend or pass the end of `bytes`, and no row may be longer than `max_leaf_bytes`.
  static Matrix ragged(ConstBuffer bytes, Memory<const u64> offsets);

  /// Takes row r from where the reversal of r's bits points. The height must be a power of two.
  [[nodiscard]] Matrix bit_reversed() const;
  /// Cuts the rows into `count` equal stripes, a power of two, and takes a row of each in turn, as OpenVM does: row
  /// q * count + j is stored row q + j * rows / count. A leaf may have one row, or one of each stripe.
  [[nodiscard]] Matrix interleaved(u64 count) const;
  /// Joins each `count` rows, after any reordering, into one leaf. It is a power of two that divides the height.
  [[nodiscard]] Matrix rows_per_leaf(u64 count, Joined order = Joined::by_row) const;
  [[nodiscard]] Matrix encoded_as(Encoding kind) const;
  /// For a plan of many trees: the distance in elements from each tree's cells to the next one's.
  [[nodiscard]] Matrix repeated_every(i64 elements) const;

  /// Throws if the fields contradict each other.
  [[nodiscard]] MatrixShape shape() const;

 private:
  template <class Cells>
  static Matrix dense(Cells&& cells, u64 rows, u64 columns, i64 row_stride,  // NOLINT(*-missing-std-forward)
                      i64 column_stride) {
    if constexpr (detail::is_contiguous<Cells>) {
      detail::require_lasting<Cells>();
      static_assert(!detail::is_untyped<Cells>, "this buffer has no element type: pass `buffer.as<u32>()` or the like");
      return strided(detail::address_of(cells), rows, columns, row_stride, column_stride).within(cells.size());
    } else if constexpr (std::extent_v<detail::Bare<Cells>> > 0) {
      return strided(&cells[0], rows, columns, row_stride, column_stride).within(std::size(cells));
    } else {
      return strided(cells, rows, columns, row_stride, column_stride);
    }
  }

  [[nodiscard]] Matrix within(u64 elements) const;
};

/// The matrices of one tree, in the order that openings show them. It converts from one matrix, a braced list or a
/// range of them, and keeps its own copy of the views.
class Sources {
 public:
  Sources() = default;
  // NOLINTBEGIN(*-explicit-constructor)
  Sources(const Matrix& matrix) : matrices_{matrix} {}
  Sources(std::initializer_list<Matrix> matrices) : matrices_(matrices) {}
  template <class Range, detail::IfContiguous<const Range> = 0>
  Sources(const Range& matrices) : matrices_(matrices.data(), matrices.data() + matrices.size()) {}
  // NOLINTEND(*-explicit-constructor)

  [[nodiscard]] const Matrix* data() const { return matrices_.data(); }
  [[nodiscard]] std::size_t size() const { return matrices_.size(); }
  [[nodiscard]] bool empty() const { return matrices_.empty(); }
  [[nodiscard]] const Matrix* begin() const { return data(); }
  [[nodiscard]] const Matrix* end() const { return data() + size(); }
  const Matrix& operator[](std::size_t index) const { return matrices_[index]; }

 private:
  std::vector<Matrix> matrices_;
};

Shape shape_of(const Sources& sources);

}  // namespace merklize
