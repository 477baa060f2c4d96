// Faults that other Merkle libraries have shipped, and the rules that close them. gpu_test.cpp has those of CUDA,
// and cli/ those of files and text.
#include "merklize/cpu.hpp"
#include "merklize/verify.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class Pitfalls : public OnEveryBackend {
 protected:
  Built build(const Scheme& scheme, const Rows& leaves) {
    Bytes bytes;
    std::vector<u64> offsets = {0};
    for (const Bytes& leaf : leaves) offsets.push_back((bytes = bytes + leaf).size());
    return {backend(), scheme, {Matrix::ragged(backend().put(bytes), backend().put_all<const u64>(offsets))}};
  }

  Bytes root(const Scheme& scheme, const Matrix& matrix) {
    return Built(backend(), scheme, {matrix}).commitment().root;
  }

  Random random_{6};
};

TEST_P(Pitfalls, LeavesAtAnyAddress) {
  const Stored leaves = packed_rows(random_, 5, 33);
  for (const u64 offset : {1, 4, 8}) {
    const u8* base = backend().put(Bytes(offset) + leaves.memory).data();
    EXPECT_EQ(root(Scheme::counted(), Matrix::row_major(base + offset, 5, 33)),
              Oracle(Scheme::counted(), leaves.rows).root());
  }
}

TEST_P(Pitfalls, BitReversalComesBeforeRowsAreJoined) {
  const auto cells = backend().put_all<const u32>({0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17});
  const Built built(backend(), Scheme::plain(), {Matrix::column_major(cells, 8, 2).bit_reversed().rows_per_leaf(2)});
  const auto leaf = [](u8 first, u8 second) {
    return Bytes{first,  0, 0, 0, static_cast<u8>(10 + first),  0, 0, 0,
                 second, 0, 0, 0, static_cast<u8>(10 + second), 0, 0, 0};
  };
  const Rows expected = {leaf(0, 4), leaf(2, 6), leaf(1, 5), leaf(3, 7)};
  EXPECT_EQ(built.prove({0, 1, 2, 3}).leaves, expected);
  EXPECT_EQ(built.commitment().root, Oracle(Scheme::plain(), {expected}).root());
}

TEST_P(Pitfalls, TwoSpellingsOfZero) {
  const Matrix zero = Matrix::row_major(backend().put_all<const u32>({0}), 1, 1);
  const Matrix modulus = Matrix::row_major(backend().put_all<const u32>({0x7fffffff}), 1, 1);
  EXPECT_NE(root(Scheme::plonky3(), zero), root(Scheme::plonky3(), modulus));
  EXPECT_EQ(root(Scheme::plonky3(), zero), root(Scheme::plonky3(), modulus.encoded_as(Encoding::mersenne31)));
}

TEST_P(Pitfalls, ACapAtTheLeaves) {
  const Built built(backend(), simple_sample(random_, Scheme::plain(Hash::blake3, 2), 4));
  EXPECT_EQ(built.commitment().root.size(), 4 * 32);
  EXPECT_TRUE(built.prove({2}).siblings.empty());
  EXPECT_TRUE(verify(built.commitment(), built.prove({2})));
  EXPECT_REFUSED(Built(backend(), simple_sample(random_, Scheme::plain(Hash::blake3, 3), 4)), "below the leaves");
}

TEST_P(Pitfalls, AValueMovedAcrossARowBoundary) {
  const Built built(backend(), {Scheme::plonky3(), {packed_rows(random_, 4, 12), packed_rows(random_, 2, 8)}});
  Proof proof = built.prove({3});
  EXPECT_FALSE(verify({Scheme::plonky3(), {{4, 8}, {2, 12}}, built.commitment().root}, proof));
  EXPECT_TRUE(mentions(verify({Scheme::plonky3(), {{4, 12}, {3, 8}}, built.commitment().root}, proof).reason,
                       "no tree has this shape"));
  std::rotate(proof.leaves[0].begin() + 8, proof.leaves[0].begin() + 12, proof.leaves[0].end());
  EXPECT_FALSE(verify(built.commitment(), proof));
}

TEST_P(Pitfalls, PositionsThatShareARowMustAgreeOnIt) {
  for (const Scheme& scheme : {Scheme::plonky3(), Scheme::stwo()}) {
    const Built built(backend(), {scheme, {packed_rows(random_, 8, 4), packed_rows(random_, 2, 4)}});
    Proof proof = built.prove({0, 1, 2});
    proof.leaves[2].back() ^= 1;
    EXPECT_TRUE(mentions(verify(built.commitment(), proof).reason, "disagree on a row that they share"));
  }
}

TEST(Rules, LiftedLeavesThatWereCommittedWithDifferentRows) {
  // Four leaves of two words, passed off as a column of two rows and one of four. Leaves 0 and 2 share a short row.
  const std::vector<u32> cells = {7, 0, 8, 1, 9, 2, 8, 3};
  const cpu::Tree tree(Scheme::stwo(), Matrix::row_major(cells, 4, 2));
  const Commitment commitment{Scheme::stwo(), {{2, 4}, {4, 4}}, tree.commitment().root};
  const auto as_paths = [&](const std::vector<u64>& positions) {
    Bytes rows;
    Bytes paths;
    for (const u64 position : positions) {
      const Proof single = tree.open({position});
      rows = rows + single.leaves[0];
      paths = paths + single.siblings;
    }
    return verify_paths(commitment, positions, rows, paths);
  };
  EXPECT_TRUE(verify(commitment, tree.open({3, 0, 1})));
  EXPECT_TRUE(as_paths({3, 0, 1, 0}));
  EXPECT_TRUE(mentions(verify(commitment, tree.open({2, 1, 0})).reason, "leaves 0 and 2 disagree"));
  EXPECT_TRUE(mentions(as_paths({2, 1, 0}).reason, "leaves 0 and 2 disagree"));
}

TEST_P(Pitfalls, RepeatedPositions) {
  const Built built(backend(), simple_sample(random_, Scheme::winterfell(), 8));
  EXPECT_EQ(built.prove({3, 3, 5}).indices, (std::vector<u64>{3, 5}));
  EXPECT_TRUE(verify(built.commitment(), built.prove({3, 3, 5})));
  Proof forged = built.prove({0, 1});
  forged.indices.push_back(1);
  forged.leaves.emplace_back(20);
  EXPECT_TRUE(mentions(verify(built.commitment(), forged).reason, "given twice"));
}

TEST_P(Pitfalls, AProofOfNothing) {
  for (const Scheme& scheme : {Scheme::counted(), Scheme::plain(), Scheme::openzeppelin(LeafOrder::as_given)}) {
    const Commitment commitment = build(scheme, {{1}, {2}}).commitment();
    Proof empty{.format = scheme.format, .hash = scheme.hash.id, .leaf_count = 2, .siblings = commitment.root};
    if (scheme.rules().has_hints) empty.proof_flags.emplace();
    EXPECT_TRUE(mentions(verify(commitment, empty).reason, "opens no leaf"));
  }
}

TEST_P(Pitfalls, ANodePosingAsALeaf) {
  const Built built = build(Scheme::counted(), {{1}, {2}, {3}, {4}});
  const Bytes layers = backend().get(built.nodes);
  Proof forged{.leaf_count = 2,
               .indices = {0},
               .leaves = {{layers.data(), &layers[64]}},
               .siblings = {&layers[160], &layers[192]}};
  EXPECT_FALSE(verify({Scheme::counted(), {}, built.commitment().root}, forged));
  // The same forgery passes under `plain` if the verifier takes the forger's count, which is why it must be told.
  forged.format = Format::plain;
  EXPECT_TRUE(verify({Scheme::plain(), count_of_leaves(2), {&layers[192], &layers[224]}}, forged));
  EXPECT_FALSE(verify({Scheme::plain(), count_of_leaves(4), {&layers[192], &layers[224]}}, forged));
}

TEST_P(Pitfalls, ARepeatedLastLeafOrATrailingZero) {
  for (const Scheme& scheme :
       {Scheme::counted(), Scheme::plain(), Scheme::rfc6962(), Scheme::openzeppelin(LeafOrder::as_given)}) {
    EXPECT_NE(build(scheme, {{1}, {2}, {3}}).commitment().root, build(scheme, {{1}, {2}, {3}, {3}}).commitment().root);
    EXPECT_NE(root(scheme, Matrix::chunks(backend().put(Bytes{7, 7}), 4)),
              root(scheme, Matrix::chunks(backend().put(Bytes{7, 7, 0}), 4)));
  }
}

TEST_P(Pitfalls, OneLeafAndNoLeaves) {
  const Built one = build(Scheme::counted(), {{}});
  const Built none = build(Scheme::counted(), {});
  Proof proof = one.prove({0});
  EXPECT_TRUE(proof.siblings.empty());
  EXPECT_TRUE(verify(one.commitment(), proof));
  EXPECT_NE(one.commitment().root, none.commitment().root);
  for (const u64 count : {u64{0}, u64{1}, ~u64{0}}) {
    proof.leaf_count = count;
    EXPECT_FALSE(verify({Scheme::counted(), {}, none.commitment().root}, proof));
  }
}

MERKLIZE_ON_EVERY_BACKEND(Pitfalls);

TEST(Rules, OptionsGoOnlyWithTheirSchemes) {
  EXPECT_REFUSED(check_scheme(Scheme::counted(Hash::keccak_u64)), "does not take keccak-u64");
  EXPECT_REFUSED(check_scheme(Scheme::plonky3(Hash::sha256)),
                 "it takes blake3, keccak256, keccak-u64, poseidon2-babybear");
  EXPECT_REFUSED(check_scheme(Scheme::winterfell(Hash::keccak256)), "it takes blake3, sha3-256, blake3-192");
  for (const Format format : {Format::stwo, Format::openzeppelin, Format::rfc6962}) {
    const std::string only = format == Format::stwo      ? "blake2s-256"
                             : format == Format::rfc6962 ? "sha256"
                                                         : "keccak256";
    EXPECT_TRUE(refusal([&] { check_scheme({format, Hash::blake3}); }).ends_with("it takes " + only));
  }
  EXPECT_TRUE(refusal([] { check_scheme(Scheme::plain(Hash::keccak_u64)); })
                  .ends_with("it takes blake3, keccak256, sha3-256, shake128, blake2b-256, blake2s-256, sha256, "
                             "blake3-192, blake2s-7r"));
  EXPECT_REFUSED(check_scheme(Scheme::counted({Hash::blake3_192, Key{}})), "takes no key");
  EXPECT_REFUSED(check_scheme(Scheme::winterfell(Hash::blake3, 8).with_prehashed_leaves()),
                 "partition size with prehashed");
  const auto formats_that_take = [](void (*add)(Scheme&)) {
    std::string names;
    for (const FormatInfo& rules : all_formats) {
      Scheme scheme{rules.format, default_hash(rules.format)};
      add(scheme);
      if (!mentions(refusal([&] { check_scheme(scheme); }), "scheme does not take")) names += concat(rules.name, " ");
    }
    return names;
  };
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.hash.key = Key{}; }), "counted plain ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.prehashed = true; }), "counted plain winterfell openzeppelin rfc6962 ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.cap_height = 1; }), "plain plonky3 ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.sorted_pairs = true; }), "plain ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.partition_bytes = 8; }), "winterfell ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.hash.mask = Mask::first(20); }), "plain ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.leaf_order = LeafOrder::by_digest; }), "plain openzeppelin ");
  EXPECT_EQ(formats_that_take([](Scheme& s) { s.lift = 3; }), "stwo ");
}

TEST(Rules, ShapesThatMakeNoTree) {
  const auto plan = [](const Scheme& scheme, const Shape& shape, const PlanOptions& options = {}) {
    return Plan(scheme, shape, options);
  };
  EXPECT_REFUSED(plan(Scheme::plain(), {{0, 4}}), "at least 1 leaf");
  EXPECT_REFUSED(plan(Scheme::plain(), {{4, 4}, {2, 4}}), "equally tall");
  EXPECT_REFUSED(plan(Scheme::plain(), {{4, 4}, {4, 0}}), "above zero");
  EXPECT_REFUSED(plan(Scheme::plain(Hash::blake3, 2), {{5, 4}}), "power of two of digests");
  EXPECT_REFUSED(plan(Scheme::plain().with_prehashed_leaves(), {{4, 32, 1}}), "one has 31");
  EXPECT_REFUSED(plan(Scheme::plain(), {{1, max_leaf_bytes}, {1, 1}}), "a leaf may have at most");
  EXPECT_REFUSED(plan(Scheme::plain(), Shape(max_matrices + 1, {1, 1})), "at most 128 matrices");
  EXPECT_REFUSED(plan(Scheme::plain(), {{~u64{0}, 1}}), "builds at most");
  EXPECT_REFUSED(plan(Scheme::plain(), {{4, 4}}, {.dropped_layers = 11}), "at most 10 layers");
  EXPECT_REFUSED(plan(Scheme::plonky3(), {{21, 4}, {5, 4}}), "layer 2 has 6 nodes");
  EXPECT_REFUSED(plan(Scheme::plonky3(Hash::blake3, 2), {{16, 4}, {2, 4}}), "above the cap");
  EXPECT_REFUSED(plan(Scheme::winterfell(), {{6, 8}}), "power of two");
  EXPECT_REFUSED(plan(Scheme::winterfell(Hash::blake3, 1), {{2, 1025}}), "more than 1024 pieces");
  EXPECT_REFUSED(plan(Scheme::stwo(), {{4, 4}, {1, 4}}), "at least 2 leaves");
  EXPECT_REFUSED(plan(Scheme::stwo(), {{4, 6}}), "whole elements of 4 bytes");
  EXPECT_REFUSED(plan(Scheme::stwo(1), {{4, 4}}), "the lift must be from 2");
}

TEST(Rules, APartIsNoCommitment) {
  const Bytes bytes(64);
  const Matrix leaves = Matrix::chunks(bytes, 8);
  EXPECT_REFUSED(cpu::Tree(Scheme::counted(), leaves, {.top_layer = 3}).commitment(), "no commitment");
  EXPECT_REFUSED(cpu::Tree(Scheme::plain(), leaves, {.top_layer = 1}).commitment(), "no commitment");
  const Plan plan(Scheme::plain(), shape_of(leaves));
  EXPECT_REFUSED(plan.commitment(Bytes(5)), "32 bytes, not 5");
  EXPECT_REFUSED(plan.cap({nullptr, plan.node_bytes()}), "null pointer");
}

TEST(Rules, WholePathsMustAgreeOnARepeatedPosition) {
  const std::vector<u32> cells = {5, 6};
  const cpu::Tree tree(Scheme::plain().with_sorted_pairs(), Matrix::row_major(cells, 2, 1));
  const Bytes rows = tree.open({0}).leaves[0] + tree.open({1}).leaves[0];
  const Bytes paths = tree.open({0}).siblings + tree.open({1}).siblings;
  EXPECT_TRUE(verify_paths(tree.commitment(), std::vector<u64>{0, 1}, rows, paths));
  EXPECT_TRUE(mentions(verify_paths(tree.commitment(), std::vector<u64>{1, 1}, rows, paths).reason, "given twice"));
}

TEST(Rules, MatricesThatContradictThemselves) {
  const std::vector<u32> cells(12);
  EXPECT_REFUSED(Matrix::row_major(cells, 5, 3), "does not fit in 12 elements");
  EXPECT_REFUSED(Matrix::row_major(cells, 6, 2).bit_reversed().shape(), "power of two of rows");
  EXPECT_REFUSED(Matrix::row_major(cells, 6, 2).rows_per_leaf(4).shape(), "do not divide");
  EXPECT_REFUSED(Matrix::row_major(cells, 6, 2).encoded_as(Encoding::goldilocks).shape(), "limbs of 8 bytes");
  EXPECT_REFUSED(Matrix::chunks(cells, 0), "leaf size");
  EXPECT_REFUSED(Matrix::chunks(cells, 4).encoded_as(Encoding::big_endian).shape(), "single bytes");
  const std::vector<u64> offsets = {0, 49};
  EXPECT_REFUSED(cpu::Tree(Scheme::counted(), Matrix::ragged(cells, offsets)), "runs from 0 to 49 of 48 bytes");
}

TEST(Offsets, ColumnStridesPast32BitsOnTheCpu) {
  for (const u64 stride : {u64{1} << 30, u64{1} << 31}) {
    // Only the pages that are written take memory.
    const auto cells = std::make_unique_for_overwrite<u32[]>(2 * stride + 4);
    const std::vector<u32> packed = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    for (u64 i = 0; i < packed.size(); ++i) cells[i / 4 * stride + i % 4] = packed[i];
    const Matrix spread = Matrix::strided(cells.get(), 4, 3, 1, static_cast<i64>(stride));
    const Commitment expected = cpu::Tree(Scheme::plain(), Matrix::column_major(packed, 4, 3)).commitment();
    EXPECT_EQ(cpu::Tree(Scheme::plain(), spread).commitment(), expected);
    ++cells[2 * stride + 3];
    EXPECT_NE(cpu::Tree(Scheme::plain(), spread).commitment(), expected);
  }
}

}  // namespace
}  // namespace merklize::test
