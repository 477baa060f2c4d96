// Winterfell's commitment to the rows of a RowMatrix over f64, and its batch proof.
#pragma once

#include "common.hpp"

namespace recipes {

template <class Tree, class Transcript, class... Stream>
Proof winterfell(const u64* values, u64 rows, u64 columns, u64 row_stride, Hash hash, u64 partition_bytes,
                 Transcript& transcript, Stream... stream) {
  const Matrix matrix = Matrix::strided(values, rows, columns, static_cast<i64>(row_stride), 1)
                            .encoded_as(Encoding::goldilocks_montgomery);
  const Tree tree(Scheme::winterfell(hash, partition_bytes), matrix, stream...);
  transcript.observe(tree.commitment().root);
  return tree.open(transcript.positions());
}

}  // namespace recipes
