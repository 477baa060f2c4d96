// Every builder against the oracle.
#include <algorithm>
#include <cstring>

#include "merklize/cpu.hpp"
#include "merklize/verify.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class Trees : public OnEveryBackend {
 protected:
  static void expect_proof(const Built& built, const Oracle& oracle, const std::vector<u64>& positions, u64 tree = 0) {
    const Proof proof = built.prove(positions, tree);
    Proof expected = oracle.proof({positions.begin(), positions.end()});
    expected.batch_proof = proof.batch_proof;
    ASSERT_EQ(proof, expected);
    const Verdict verdict = verify(built.commitment(tree), proof);
    EXPECT_TRUE(verdict) << verdict.reason;
  }

  /// Checks the roots and some proofs against the oracle, and every node against the plainest builder.
  void expect_right(const Sample& sample, Random& random) {
    SCOPED_TRACE(sample.describe());
    const Built built(backend(), sample);
    std::string unused;
    const auto portable = make_backend("portable", unused);
    ASSERT_TRUE(backend().get(built.nodes) == portable->get(Built(*portable, sample).nodes));
    for (u64 tree = 0; tree < built.plan.trees(); ++tree) {
      const Oracle oracle = sample.oracle(tree);
      ASSERT_EQ(to_hex(built.commitment(tree).root), to_hex(oracle.root()));
      const u64 leaves = oracle.leaves();
      if (leaves > 0)
        expect_proof(built, oracle, {leaves - 1, random.below(leaves), random.below(leaves), 0, leaves - 1}, tree);
    }
  }

  Random random_{1};
};

TEST_P(Trees, EveryPositionOfEverySmallTree) {
  for (const Scheme& scheme : every_scheme()) {
    for (u64 leaves = 0; leaves <= 17; ++leaves) {
      if (!allows(scheme, leaves)) continue;
      const Sample sample = simple_sample(random_, scheme, leaves);
      SCOPED_TRACE(sample.describe());
      const Built built(backend(), sample);
      const Oracle oracle = sample.oracle();
      ASSERT_EQ(to_hex(built.commitment().root), to_hex(oracle.root()));
      for (u64 position = 0; position < leaves; ++position) expect_proof(built, oracle, {position});
    }
  }
}

TEST_P(Trees, SizesAroundLanesWarpsBlocksAndTiles) {
  for (const Scheme& scheme : {Scheme::counted(), Scheme::plonky3(Hash::keccak256),
                               Scheme::plain().with_prehashed_leaves(), Scheme::openzeppelin(LeafOrder::as_given)}) {
    for (u64 boundary = 32; boundary <= 8192; boundary *= 2) {
      for (const u64 leaves : {boundary - 1, boundary, boundary + 1})
        expect_right(simple_sample(random_, scheme, leaves), random_);
    }
  }
}

TEST_P(Trees, LeafSizesAroundBlocksAndChunks) {
  for (const Scheme& scheme : {Scheme::counted(), Scheme::counted(Hash::keccak256), Scheme::rfc6962()}) {
    for (const u64 boundary : {1, 55, 64, 136, 272, 1024, 2048, 3072, 16384, 33 * 1024}) {
      for (const u64 bytes : {boundary - 1, boundary, boundary + 1})
        expect_right({scheme, {packed_rows(random_, 19, bytes)}}, random_);
    }
  }
}

TEST_P(Trees, RandomSchemesShapesAndLayouts) {
  for (int i = 0; i < 500 && !HasFailure(); ++i)
    expect_right(random_sample(random_, i % 10 == 0 ? 2500 : 150), random_);
}

TEST_P(Trees, FewLongLeaves) {
  for (const u64 leaves : {1, 2, 5, 16}) {
    for (const unsigned dropped : {0, 2}) {
      expect_right({Scheme::plonky3(), {packed_rows(random_, leaves, 300'000)}, {.dropped_layers = dropped}}, random_);
      expect_right({Scheme::counted(Hash::blake3_192),
                    {random_layout(random_, leaves, 20'000, 2), random_layout(random_, leaves, 4'100, 2)},
                    {dropped, 2}},
                   random_);
    }
  }
}

TEST_P(Trees, ShortLastLeaf) {
  for (const u64 bytes : {1, 1023, 1025, 70'000}) {
    const Bytes file = random_.bytes(bytes);
    Rows rows;
    for (u64 at = 0; at < bytes; at += 1024) rows.emplace_back(&file[at], file.data() + std::min(at + 1024, bytes));
    const Oracle oracle(Scheme::counted(), {rows});
    const Built built(backend(), Scheme::counted(), {Matrix::chunks(backend().put(file), 1024)}, {.dropped_layers = 2});
    EXPECT_EQ(built.commitment().root, oracle.root());
    expect_proof(built, oracle, {0, rows.size() - 1});
  }
}

TEST_P(Trees, TheMostMatrices) {
  Sample sample{Scheme::stwo(), {}};
  while (sample.matrices.size() < max_matrices)
    sample.matrices.push_back(random_layout(random_, 2 << random_.below(6), 4 + 4 * random_.below(3)));
  expect_right(sample, random_);
}

TEST_P(Trees, DroppedLayersShrinkNodesAndScratch) {
  const Shape shape = {{1 << 20, 64}, {1 << 19, 640}, {1 << 10, 640}};
  for (const Scheme& scheme : {Scheme::plonky3(), Scheme::stwo()}) {
    const Plan whole(scheme, shape);
    for (unsigned dropped = 1; dropped <= max_dropped_layers; ++dropped) {
      const Plan plan(scheme, shape, {.dropped_layers = dropped});
      EXPECT_LE(plan.node_bytes(), whole.node_bytes() >> dropped);
      EXPECT_LE(plan.scratch_bytes(), whole.node_bytes() >> dropped);
    }
  }
}

TEST_P(Trees, DroppedLayersGetScratchFromRowsOfMoreThan64Bytes) {
  const auto scratch_for = [](u64 row_bytes) {
    return Plan(Scheme::plonky3(), {{1 << 20, row_bytes}}, {.dropped_layers = 8}).scratch_bytes();
  };
  EXPECT_EQ(scratch_for(64), 0);
  // Layers 3 to 7 fit in an eighth of such rows, and layer 2 too in an eighth of rows twice as long.
  EXPECT_EQ(scratch_for(68), 32 * ((1 << 18) - (1 << 13)));
  EXPECT_EQ(scratch_for(136), 32 * ((1 << 19) - (1 << 13)));
}

TEST_P(Trees, DroppedLayersOfLongRowsCanDoWithoutTheirScratch) {
  const Built built(backend(), {Scheme::plonky3(), {random_layout(random_, 300, 1024)}, {.dropped_layers = 4}});
  EXPECT_GT(built.plan.scratch_bytes(), 0);
  EXPECT_LE(built.plan.scratch_bytes(), 300 * 1024 / 8);
  EXPECT_LE(Plan(Scheme::plonky3(), {{1 << 26, 1024}}, {.dropped_layers = 10}).scratch_bytes(), 64 << 20);
  const Buffer nodes = backend().poisoned(built.plan.node_bytes());
  backend().build(built.plan, built.sources, nodes, {});
  EXPECT_EQ(backend().get(nodes), backend().get(built.nodes));
  EXPECT_THROW(backend().build(built.plan, built.sources, nodes, backend().poisoned(16)), InvalidArgument);
}

TEST_P(Trees, OpeningKeepsQueryOrderAndReportsPositionsOutOfRange) {
  for (const unsigned dropped : {0, 3}) {
    const Sample sample{Scheme::plain(), {packed_rows(random_, 64, 10)}, {.dropped_layers = dropped}};
    const Built built(backend(), sample);
    const auto open = [&](const std::vector<u64>& positions, u32 expected_status) {
      const Openings openings{backend().poisoned(10 * positions.size()),
                              backend().poisoned(built.plan.path_bytes() * positions.size()),
                              backend().put_all<u32>({77})};
      backend().open(built.plan, built.sources, built.nodes, {backend().put_all<const u64>(positions), 2}, openings);
      EXPECT_EQ(backend().get(openings.status), (Bytes{static_cast<u8>(expected_status), 0, 0, 0}));
      return std::pair(backend().get(openings.rows), backend().get(openings.paths));
    };
    const Proof five = sample.oracle().proof({5});
    const Proof last = sample.oracle().proof({63});
    EXPECT_EQ(open({255, 20, 23}, 0), std::pair(last.leaves[0] + five.leaves[0] + five.leaves[0],
                                                last.siblings + five.siblings + five.siblings));
    EXPECT_EQ(open({20, 256, ~u64{0}}, 2),
              std::pair(five.leaves[0] + Bytes(20), five.siblings + Bytes(2 * five.siblings.size())));
    EXPECT_EQ(open({}, 0), std::pair(Bytes(), Bytes()));
  }
}

TEST_P(Trees, TreeRefFindsEveryNode) {
  const Sample sample = simple_sample(random_, Scheme::plonky3(), 21);
  const Built built(backend(), sample);
  const Bytes nodes = backend().get(built.nodes);
  const TreeRef ref = built.plan.ref(nodes);
  for (u64 position = 0; position < 21; ++position) {
    Bytes path;
    for (unsigned layer = 0; layer < ref.geometry.top; ++layer) {
      const u8* sibling = ref.node(layer, position >> layer ^ 1);
      path = path + Bytes(sibling, sibling + ref.digest_bytes);
    }
    EXPECT_EQ(path, sample.oracle().proof({position}).siblings);
  }
}

TEST_P(Trees, OneLayerInPlace) {
  std::vector<HashFunction> functions = {HashFunction(Hash::sha256).masked(Mask::last(20))};
  for (const HashInfo& hash : all_hashes) functions.emplace_back(hash.hash);
  for (const HashFunction& function : functions) {
    const HashInfo& hash = function.info();
    const u64 size = hash.digest_bytes;
    Bytes expected = random_.bytes(1000 * size);
    const Buffer buffer = backend().put(expected);
    backend().merklize(function, buffer, 401, 3, 299);
    for (u64 parent = 0; parent < 299; ++parent) {
      const u8* left = &expected[(401 + 2 * parent) * size];
      const Oracle oracle(Scheme::plain(function).with_prehashed_leaves(),
                          {{{left, left + size}, {left + size, left + 2 * size}}});
      std::ranges::copy(oracle.root(), &expected[(3 + parent) * size]);
    }
    EXPECT_TRUE(backend().get(buffer) == expected) << hash.name;
    EXPECT_REFUSED(backend().merklize(function, buffer, 0, 19, 10), "overlap");
    EXPECT_REFUSED(backend().merklize(function, buffer, 990, 0, 6), "do not fit");
    EXPECT_REFUSED(backend().merklize(function, buffer, 0, 995, 6), "do not fit");
  }
}

TEST_P(Trees, ADeviceBuildsAnyTreeFromHostMemory) {
  std::string unused;
  const auto host = make_backend("portable", unused);
  Device device = backend().device();
  for (int i = 0; i < 60 && !HasFailure(); ++i) {
    const Sample sample = random_sample(random_, 150);
    SCOPED_TRACE(sample.describe());
    const Built expected(*host, sample);
    if (std::ranges::count(expected.sources, Layout::column_table, &Matrix::layout) > 0) continue;
    EXPECT_TRUE(std::ranges::equal(cpu::Tree(sample.scheme, expected.sources, device, sample.options).nodes(),
                                   host->get(expected.nodes)));
  }
}

TEST_P(Trees, GivenLeavesMakeTheSameNodesAndProofsUnderAnyScheme) {
  for (int i = 0; i < 100 && !HasFailure(); ++i) {
    Sample sample = random_sample(random_, 300);
    sample.options = {};
    if (sample.scheme.prehashed) continue;
    SCOPED_TRACE(sample.describe());
    const Built whole(backend(), sample);
    const Plan plan(sample.scheme, whole.plan.shape(), {.given_leaves = true});
    const Bytes expected = backend().get(whole.nodes);
    const Buffer nodes = backend().poisoned(plan.node_bytes());
    backend().overwrite(nodes, ByteView(expected).first(plan.leaves() * plan.digest_bytes()));
    const bool injects = sample.scheme.format == Format::plonky3;
    backend().build(plan, injects ? whole.sources : Sources(), nodes, {});
    EXPECT_TRUE(backend().get(nodes) == expected);
    const std::vector<u64> positions = {random_.below(plan.leaves()), plan.leaves() - 1};
    EXPECT_EQ(backend().prove(plan, whole.sources, nodes, positions, 0), whole.prove(positions));
  }
  EXPECT_REFUSED(Plan(Scheme::plain(), {{8, 4}}, {.dropped_layers = 1, .given_leaves = true}),
                 "no layer can be dropped");
  const Plan mixed(Scheme::plonky3(), {{8, 4}, {2, 4}}, {.given_leaves = true});
  EXPECT_REFUSED(backend().build(mixed, {}, backend().poisoned(mixed.node_bytes()), {}), "for 2 matrices, not 0");
}

TEST_P(Trees, PathsAloneNeedNoSourcesAndPositionsMayBe32Bit) {
  const Sample sample = simple_sample(random_, Scheme::plonky3(), 21);
  const Built built(backend(), sample);
  const Queries queries{backend().put_all<const u32>({41, 6}), 1};
  Openings openings{{}, backend().poisoned(2 * built.plan.path_bytes()), backend().put_all<u32>({7})};
  backend().open(built.plan, {}, built.nodes, queries, openings);
  EXPECT_EQ(backend().get(openings.status), Bytes(4));
  EXPECT_EQ(backend().get(openings.paths), sample.oracle().proof({20}).siblings + sample.oracle().proof({3}).siblings);

  const Plan dropping(sample.scheme, built.plan.shape(), {.dropped_layers = 1});
  EXPECT_REFUSED(backend().open(dropping, {}, built.nodes, queries, openings), "need the sources");
  openings.rows = backend().poisoned(40);
  EXPECT_REFUSED(backend().open(built.plan, {}, built.nodes, queries, openings), "sources gone");
  EXPECT_REFUSED(backend().prove(built.plan, {}, built.nodes, std::vector<u64>{0}, 0), "sources gone");
}

TEST_P(Trees, RowsWiderThanATableOfAddresses) {
  for (const u64 words : {4095, 4096, 4097}) {
    for (int round = 0; round < 3; ++round)
      expect_right({Scheme::plonky3(Hash::keccak256),
                    {random_layout(random_, 4, 4 * (words - 7)), random_layout(random_, 4, 28)}},
                   random_);
  }
}

TEST_P(Trees, BadCallsThrowBeforeAnythingIsWritten) {
  const Sample sample = simple_sample(random_, Scheme::plain(), 8);
  const Built built(backend(), sample);
  const Buffer nodes = backend().poisoned(479);
  EXPECT_REFUSED(backend().build(built.plan, built.sources, nodes, {}),
                 "480 bytes are needed for the nodes, but there are 479");
  EXPECT_REFUSED(backend().build(Plan(sample.scheme, {{7, 20}}), built.sources, nodes, {}),
                 "planned as 7 rows of 20 bytes, but has 8");
  EXPECT_REFUSED(backend().build(Plan(sample.scheme, {{8, 20}, {8, 20}}), built.sources, nodes, {}),
                 "for 2 matrices, not 1");
  EXPECT_EQ(backend().get(nodes), Bytes(479, 0xa5));
  EXPECT_REFUSED(built.prove({8}), "no leaf 8 in a tree of 8");
  EXPECT_REFUSED(built.prove({}), "at least one position");
  EXPECT_REFUSED(built.prove({0}, 1), "no tree 1");
}

MERKLIZE_ON_EVERY_BACKEND(Trees);

}  // namespace
}  // namespace merklize::test
