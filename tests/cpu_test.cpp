// What only the CPU builder does, at sizes that reach it: bundles of tiles, panels, and SHA instructions.
#include "merklize/cpu.hpp"

#include "lanes/tables.hpp"
#include "merklize/verify.hpp"
#include "rules/hashes.hpp"
#include "rules/sha_instructions.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class CpuTrees : public testing::Test {
 protected:
  /// On every width of vectors that this processor has.
  static void expect_root(const Sample& sample, const Oracle& oracle, u64 tree = 0) {
    SCOPED_TRACE(sample.describe());
    for (const char* name : {"portable", "avx2", "avx512"}) {
      std::string why_not;
      const auto backend = make_backend(name, why_not);
      if (!backend) continue;
      const Built built(*backend, sample);
      EXPECT_EQ(to_hex(built.commitment(tree).root), to_hex(oracle.root())) << name;
      const std::vector<u64> positions = {0, oracle.leaves() / 3, oracle.leaves() / 2, oracle.leaves() - 1};
      EXPECT_TRUE(verify(built.commitment(tree), built.prove(positions, tree))) << name;
    }
  }

  static void expect_root(const Sample& sample) { expect_root(sample, sample.oracle()); }

  /// A random layout that is `wanted`.
  template <class Wanted>
  Stored layout(u64 rows, u64 row_bytes, const Wanted& wanted, u64 trees = 1) {
    for (;;) {
      Random before = random_;
      const Stored small = random_layout(random_, 16, row_bytes, trees);
      if (!wanted(small.view)) continue;
      Stored stored = random_layout(before, rows, row_bytes, trees);
      if (wanted(stored.view)) return stored;
    }
  }

  static bool is_reversed(const Matrix& view) { return view.is_bit_reversed; }

  Random random_{5};
};

TEST_F(CpuTrees, BitReversedRowsInBundlesOfTiles) {
  for (const unsigned dropped : {0, 1, 4, 10}) {
    expect_root({Scheme::plonky3(),
                 {layout(8192, 16, is_reversed), layout(4096, 24, is_reversed), layout(256, 1200, is_reversed)},
                 {.dropped_layers = dropped}});
    expect_root({Scheme::plonky3(), {packed_rows(random_, 8191, 4), layout(4096, 8, is_reversed)}, {dropped}});
  }
  const Sample two_trees{Scheme::plain(), {layout(4096, 32, is_reversed, 2)}, {.trees = 2}};
  expect_root(two_trees, two_trees.oracle(1), 1);
  expect_root({Scheme::plain().with_prehashed_leaves(), {layout(4096, 32, is_reversed)}});
  expect_root({Scheme::stwo(), {layout(4096, 16, is_reversed), layout(64, 200, is_reversed)}});
}

TEST_F(CpuTrees, StripesAndRaggedRowsOverSeveralTasks) {
  for (int round = 0; round < 4; ++round)
    expect_root({Scheme::plain(), {layout(4112, 16, [](const Matrix& view) { return view.log_stripes > 0; })}});
  expect_root({Scheme::counted(), {ragged_rows(random_, 70'000, 12)}});
  expect_root({Scheme::counted(), {ragged_rows(random_, 20, 3000)}});
}

// Every length of three blocks meets every other in a vector, on both sides of the padding's and a chunk's edges.
TEST_F(CpuTrees, RaggedRowsOfNeighbouringLengthsShareLanes) {
  std::vector<Scheme> schemes = {Scheme::rfc6962(), Scheme::openzeppelin(LeafOrder::as_given)};
  for (const HashInfo& hash : all_hashes) {
    if (hash.binds_length && hash.digest_bytes == 32) schemes.push_back(Scheme::plain(hash.hash));
  }
  schemes.push_back(Scheme::rfc6962());
  schemes.back().hash.arithmetic = Arithmetic::integers;
  for (const Scheme& scheme : schemes) {
    expect_root({scheme, {ragged_rows(random_, 3000, 510)}});
    expect_root({scheme, {ragged_rows(random_, 600, 3200)}});
  }
}

TEST_F(CpuTrees, RaggedRowsOfMoreClassesThanBinsAndOfManyChunks) {
  expect_root({Scheme::counted(), {ragged_rows(random_, 40, 200'000)}});
  expect_root({Scheme::rfc6962(), {ragged_rows(random_, 40, 20'000)}});
}

TEST_F(CpuTrees, RowsAroundTheLongestThatAPanelTakes) {
  const auto is_words = [](const Matrix& view) { return view.element_bytes == 4; };
  for (const u64 bytes : {262'136, 262'140})
    expect_root({Scheme::plonky3(), {packed_rows(random_, 3, bytes), layout(3, 8, is_words)}});
}

/// Smaller jobs get only one thread.
TEST_F(CpuTrees, ManyThreadsGiveTheNodesOfOne) {
  std::string why_not;
  const auto backend = make_backend("portable", why_not);
  for (int round = 0; round < 12; ++round) {
    const u64 rows = 1 << 14;
    const Sample sample{Scheme::plonky3(),
                        {random_layout(random_, rows, 200), random_layout(random_, rows / 4, 600)},
                        {static_cast<unsigned>(round % 4)}};
    const Built built(*backend, sample);
    const auto nodes_on = [&](unsigned threads) {
      Bytes nodes(built.plan.node_bytes());
      cpu::build(built.plan, built.sources, nodes, {}, {.threads = threads});
      return nodes;
    };
    EXPECT_TRUE(nodes_on(5) == nodes_on(1)) << sample.describe();
  }
}

TEST_F(CpuTrees, EveryFormOfSha256Agrees) {
  HashFunction on_integers = Hash::sha256;
  on_integers.arithmetic = Arithmetic::integers;
  EXPECT_FALSE(uses_sha_instructions(on_integers));
  const bool has_instructions = uses_sha_instructions(Hash::sha256);
  EXPECT_EQ(&host_table_of(Hash::sha256) != &host_table_of(on_integers), has_instructions);
  EXPECT_EQ(cpu::find_lane_table(Hash::sha256, cpu::Vectors::portable) !=
                cpu::find_lane_table(on_integers, cpu::Vectors::portable),
            has_instructions);

  for (const Scheme& scheme : {Scheme::rfc6962(), Scheme::counted(Hash::sha256)}) {
    for (const u64 bytes : {4, 52, 55, 56, 60, 64, 200}) {
      Sample sample{scheme, {random_layout(random_, 37, bytes)}};
      const Oracle oracle = sample.oracle();
      expect_root(sample, oracle);
      sample.scheme.hash = on_integers;
      expect_root(sample, oracle);
    }
  }
}

}  // namespace
}  // namespace merklize::test
