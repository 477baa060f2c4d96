// Stone's commitment to a table of separate columns, and its decommitment.
#pragma once

#include "common.hpp"

namespace recipes {

template <class Tree, class Element, class Transcript, class... Stream>
Proof stone(Memory<const Element* const> columns, u64 rows, const HashFunction& hash, Transcript& transcript,
            Stream... stream) {
  const u64 row_bytes = columns.size() * sizeof(Element);
  const u64 package_rows = std::min(rows, u64{1} << ceil_log2((64 + row_bytes - 1) / row_bytes));
  const Matrix table = Matrix::column_table(columns, rows).encoded_as(Encoding::big_endian).rows_per_leaf(package_rows);
  const Tree tree(Scheme::plain(hash), table, stream...);
  transcript.observe(tree.commitment().root);
  return tree.open(transcript.positions());
}

}  // namespace recipes
