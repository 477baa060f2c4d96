// Trees of the hashes over a field, where not every word is an element.
#include <algorithm>
#include <cstring>

#include "merklize/verify.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

std::vector<HashInfo> field_hashes() {
  std::vector<HashInfo> hashes;
  std::ranges::copy_if(all_hashes, std::back_inserter(hashes), [](const HashInfo& hash) { return hash.modulus > 0; });
  return hashes;
}

/// Makes one word another name for the same element.
void add_modulus(Bytes& bytes, std::size_t word, u32 modulus) {
  u32 value = 0;
  std::memcpy(&value, &bytes[4 * word], sizeof value);
  value += modulus;
  std::memcpy(&bytes[4 * word], &value, sizeof value);
}

class Fields : public OnEveryBackend {
 protected:
  Rows elements(u64 rows, u64 columns, u32 modulus) {
    Rows matrix(rows, Bytes(4 * columns));
    for (Bytes& row : matrix) {
      for (u64 column = 0; column < columns; ++column) {
        const auto word = random_.pick<u32>({0, 1, modulus - 1, static_cast<u32>(random_.below(modulus))});
        std::memcpy(&row[4 * column], &word, sizeof word);
      }
    }
    return matrix;
  }

  Random random_{14};
};

TEST_P(Fields, AWordOfTheModulusOrMoreIsHashedAndOpenedReduced) {
  ASSERT_EQ(field_hashes().size(), 6U);
  for (const HashInfo& hash : field_hashes()) {
    const Rows reduced = elements(40, 21, hash.modulus);
    Rows unreduced = reduced;
    for (Bytes& row : unreduced) add_modulus(row, random_.below(21), hash.modulus);
    const Built expected(backend(), {Scheme::plonky3(hash.hash), {stored_rows(reduced)}});
    const Built built(backend(), {Scheme::plonky3(hash.hash), {stored_rows(unreduced)}});
    EXPECT_EQ(built.commitment().root, expected.commitment().root) << hash.name;
    EXPECT_EQ(built.prove({0, 39}).leaves, (Rows{reduced[0], reduced[39]})) << hash.name;
  }
}

TEST_P(Fields, TheVerifierTakesNoOtherNameForAnElement) {
  for (const HashInfo& hash : field_hashes()) {
    SCOPED_TRACE(hash.name);
    const Built built(backend(), {Scheme::plonky3(hash.hash), {stored_rows(elements(8, 5, hash.modulus))}});
    const Commitment commitment = built.commitment();
    const Proof proof = built.prove({3});
    ASSERT_TRUE(verify(commitment, proof));
    const auto expect_rejected = [](const Commitment& root, const Proof& opening) {
      EXPECT_FALSE(verify(root, opening));
      EXPECT_FALSE(verify_paths(root, std::vector<u64>{3}, opening.leaves[0], opening.siblings));
    };
    for (std::size_t word = 0; word < 24; ++word) {
      Proof with_row = proof;
      add_modulus(with_row.leaves[0], word % 5, hash.modulus);
      expect_rejected(commitment, with_row);
      Proof with_sibling = proof;
      add_modulus(with_sibling.siblings, word, hash.modulus);
      expect_rejected(commitment, with_sibling);
      Commitment with_root = commitment;
      add_modulus(with_root.root, word % 8, hash.modulus);
      expect_rejected(with_root, proof);
    }
  }
}

TEST_P(Fields, RowsAndOneLayerAreTheTreesOwn) {
  for (const HashInfo& hash : field_hashes()) {
    const Built built(backend(), {Scheme::plonky3(hash.hash), {random_layout(random_, 2, 100)}});
    const Buffer nodes = backend().poisoned(96);
    backend().hash_rows(hash.hash, built.sources[0], nodes, 32);
    backend().merklize(hash.hash, nodes, 0, 2, 1);
    EXPECT_EQ(backend().get(nodes), backend().get(built.nodes)) << hash.name;
  }
}

TEST_P(Fields, EveryArithmeticGivesTheSameTree) {
  for (const HashInfo& hash : field_hashes()) {
    for (const u64 leaves : {1, 37, 600}) {
      Sample sample{Scheme::plonky3(hash.hash),
                    {random_layout(random_, leaves, 260), random_layout(random_, (leaves + 3) / 4, 36)}};
      const Bytes root = sample.oracle().root();
      for (const Arithmetic arithmetic : {Arithmetic::integers, Arithmetic::doubles}) {
        sample.scheme.hash.arithmetic = arithmetic;
        EXPECT_EQ(Built(backend(), sample).commitment().root, root) << sample.describe();
      }
    }
  }
}

TEST_P(Fields, PartsOfElementsAndSchemesThatNeedABoundLengthAreRefused) {
  const Buffer memory = backend().poisoned(64);
  for (const HashInfo& hash : field_hashes()) {
    SCOPED_TRACE(hash.name);
    EXPECT_TRUE(is_refused([&] { return Plan(Scheme::plonky3(hash.hash), {{2, 6}}); }));
    EXPECT_TRUE(
        is_refused([&] { backend().hash_rows(hash.hash, Matrix::row_major(memory.data(), 2, 6), memory, 32); }));
    for (const FormatInfo& format : all_formats) {
      if (format.format == Format::plonky3) continue;
      const Scheme scheme = Scheme{format.format, hash.hash}.with_leaves(LeafOrder::as_given);
      EXPECT_TRUE(is_refused([&] { return Plan(scheme, {{2, 8}}); })) << format.name;
    }
  }
}

MERKLIZE_ON_EVERY_BACKEND(Fields);

}  // namespace
}  // namespace merklize::test
