// Plonky3's MerkleTreeMmcs over two row-major matrices of a 31-bit field.
#pragma once

#include "common.hpp"

namespace recipes {

struct RowMajorMatrix {
  const u32* values;
  u64 height, width;
};

template <class Tree, class Transcript, class... Stream>
Proof plonky3(RowMajorMatrix a, RowMajorMatrix b, Hash hash, unsigned cap_height, Transcript& transcript,
              Stream... stream) {
  const Sources matrices = {Matrix::row_major(a.values, a.height, a.width),
                            Matrix::row_major(b.values, b.height, b.width)};
  const Tree tree(Scheme::plonky3(hash, cap_height), matrices, stream...);
  transcript.observe(tree.commitment().root);
  return tree.open(transcript.positions());
}

}  // namespace recipes
