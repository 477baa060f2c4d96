// Airbender's cap over one column-major coset of a trace, and its paths.
#pragma once

#include "common.hpp"

namespace recipes {

template <class Tree, class Transcript, class... Stream>
void airbender(const u32* values, u64 rows, u64 columns, unsigned coset_cap_height, Transcript& transcript,
               const Openings& openings, Stream... stream) {
  const Matrix coset = Matrix::column_major(values, rows, columns).bit_reversed().encoded_as(Encoding::mersenne31);
  const Tree tree(Scheme::plain(Hash::blake2s_7r, coset_cap_height), coset, stream...);
  transcript.observe(tree.commitment().root);
  open_paths(tree.plan(), coset, tree.nodes(), transcript.queries(), openings, stream...);
}

}  // namespace recipes
