// Stwo's lifted tree over columns of two lengths, and its decommitment.
#pragma once

#include "common.hpp"

namespace recipes {

struct Columns {
  Memory<const u32* const> pointers;
  u64 length;
};

template <class Tree, class Transcript, class... Stream>
Proof stwo(Columns a, Columns b, unsigned lifting_log_size, Transcript& transcript, Stream... stream) {
  const Sources columns = {Matrix::column_table(a.pointers, a.length).encoded_as(Encoding::mersenne31),
                           Matrix::column_table(b.pointers, b.length).encoded_as(Encoding::mersenne31)};
  const Tree tree(Scheme::stwo(lifting_log_size), columns, stream...);
  transcript.observe(tree.commitment().root);
  return tree.open(transcript.positions());
}

}  // namespace recipes
