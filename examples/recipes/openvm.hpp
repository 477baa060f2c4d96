// OpenVM's commitment to a column-major codeword, and its queries of several rows.
#pragma once

#include "common.hpp"

namespace recipes {

template <class Tree, class Transcript, class... Stream>
void openvm(const u32* values, u64 rows, u64 columns, u64 rows_per_query, Transcript& transcript,
            const Openings& openings, Stream... stream) {
  const Scheme scheme = Scheme::plonky3(Hash::poseidon2_babybear);
  const Matrix codeword = Matrix::column_major(values, rows, columns).interleaved(rows_per_query);
  const Tree tree(scheme, codeword, stream..., PlanOptions{/*dropped_layers=*/ceil_log2(rows_per_query)});
  transcript.observe(tree.commitment().root);
  // The layers that are stored are those of a tree with one leaf for each query.
  const Matrix by_query = codeword.rows_per_leaf(rows_per_query);
  open_paths(Plan(scheme, shape_of(by_query)), by_query, tree.nodes(), transcript.queries(), openings, stream...);
}

}  // namespace recipes
