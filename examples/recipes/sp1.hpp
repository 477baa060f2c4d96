// SP1's sealed commitment to a column-major tensor, and its paths.
#pragma once

#include "common.hpp"

namespace recipes {

template <class Tree, class Transcript, class... Stream>
void sp1(const u32* values, u64 rows, u64 columns, Transcript& transcript, const Openings& openings, Stream... stream) {
  const Matrix tensor = Matrix::column_major(values, rows, columns);
  const Tree tree(Scheme::plonky3(Hash::poseidon2_sp1), tensor, stream...);
  const Commitment bare = tree.commitment();
  transcript.observe(sp1_commitment(bare));
  transcript.send(bare.root);
  open_paths(tree.plan(), tensor, tree.nodes(), transcript.queries(), openings, stream...);
}

}  // namespace recipes
