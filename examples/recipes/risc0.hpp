// RISC Zero's top layer and root over a column-major matrix, and its paths.
#pragma once

#include "common.hpp"

namespace recipes {

template <class Tree, class Transcript, class... Stream>
void risc0(const u32* values, u64 rows, u64 columns, u64 query_count, Transcript& transcript, const Openings& openings,
           Stream... stream) {
  const unsigned top_height = std::min(ceil_log2(query_count + 1) - 1, ceil_log2(rows / 2));
  const Matrix matrix = Matrix::column_major(values, rows, columns);
  const Tree tree(Scheme::plonky3(Hash::poseidon2_risc0, top_height), matrix, stream...);
  const Commitment top_layer = tree.commitment();
  transcript.send(top_layer.root);
  transcript.observe(root_of_cap(top_layer));
  open_paths(tree.plan(), matrix, tree.nodes(), transcript.queries(), openings, stream...);
}

}  // namespace recipes
