// The GPU's schedule, followed on the host for cards of every size, against the CPU builder.
#include <bit>

#include "merklize/cpu.hpp"
#include "schedule/scheduler.hpp"
#include "support/emulator.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class Schedule : public BackendTest {
 protected:
  void SetUp() override { use("portable"); }

  void expect_like_plan(const Sample& sample, unsigned multiprocessors) {
    SCOPED_TRACE(concat(sample.describe(), " on ", multiprocessors));
    const Built built(backend(), sample);
    const Plan& plan = built.plan;
    const detail::Blueprint& blueprint = blueprint_of(plan);
    const Feed feed(blueprint, built.sources);
    const u32 shared_bytes = random_.pick({64U, 227U, 227U}) << 10;
    Emulator emulator(sample.scheme.hash, shared_bytes);
    const detail::KernelTraits traits{random_.pick({1U, 4U, 8U}), random_.one_in(4), random_.one_in(4),
                                      random_.one_in(4), !random_.one_in(4)};
    gpu::Scheduler scheduler(emulator,
                             {multiprocessors, traits, shared_bytes, random_.pick({0.0, 1e6}), !random_.one_in(4)});
    const Buffer nodes = backend().poisoned(plan.node_bytes());
    const bool has_scratch = blueprint.requires_scratch() || !random_.one_in(4);
    scheduler.build(blueprint, feed, nodes.data(),
                    has_scratch ? backend().poisoned(plan.scratch_bytes()).data() : nullptr);
    ASSERT_TRUE(backend().get(nodes) == backend().get(built.nodes));

    if (blueprint.first_stored_layer > 0) {
      const std::vector<u64> positions = {plan.leaves() - 1, random_.below(plan.leaves())};
      const Queries queries{positions, 0, plan.trees() - 1};
      Bytes expected(2 * plan.path_bytes());
      cpu::open(plan, built.sources, built.nodes, queries, {.paths = expected});
      Bytes paths = expected;
      for (const u64 query : {0, 1})
        std::fill_n(&paths[query * plan.path_bytes()], blueprint.first_stored_layer * plan.digest_bytes(), 0);
      scheduler.recompute_dropped(blueprint, feed, queries, paths.data());
      ASSERT_TRUE(paths == expected);
    }
    seen_.merge(emulator.kernels_seen);
  }

  Random random_{14};
  std::set<detail::Kernel> seen_;
};

TEST_F(Schedule, RandomSchemesShapesAndCards) {
  for (int round = 0; round < 500 && !HasFailure(); ++round)
    expect_like_plan(random_sample(random_, round % 10 == 0 ? 3000 : 200), random_.pick({1U, 2U, 7U, 132U}));
  for (int round = 0; round < 8; ++round) {
    expect_like_plan({Scheme::plonky3(), {packed_rows(random_, 5, 20'000)}, {.dropped_layers = 1}}, 132);
    expect_like_plan({Scheme::plonky3(), {packed_rows(random_, 300, 400), packed_rows(random_, 75, 2100)}, {3}}, 1);
    expect_like_plan({Scheme::winterfell(Hash::blake3, 100), {packed_rows(random_, 256, 404)}}, 1);
  }
  for (int round = 0; round < 100 && !HasFailure(); ++round) expect_like_plan(folded_sample(random_, 256), 1);
  for (unsigned number = 0; number < detail::kernel_count; ++number) {
    const auto kernel = static_cast<detail::Kernel>(number);
    EXPECT_EQ(seen_.contains(kernel), kernel != detail::Kernel::extend_rows) << number;
  }
}

/// On a card of one multiprocessor, these sizes take every tiling that a large tree takes on a large card.
TEST_F(Schedule, EverySchemeAroundEachChangeOfLaunch) {
  for (const Scheme& scheme : every_scheme()) {
    if (scheme.hash.id != default_hash(scheme.format)) continue;
    for (const u64 leaves : {0, 1, 2, 3, 128, 129, 511, 513, 1024, 1025, 8191, 16'384}) {
      if (allows(scheme, leaves) && !HasFailure()) expect_like_plan(simple_sample(random_, scheme, leaves), 1);
    }
  }
}

TEST_F(Schedule, TheFoldedLeavesOfSeveralLayersOverlapWhereTheCardAllows) {
  // The smallest card has no corner for the rows of the highest layer.
  for (const auto& [multiprocessors, overlapped] : {std::pair{4U, 3U}, {16, 4}, {40, 4}}) {
    const u64 leaves = std::bit_ceil(256 * multiprocessors);
    const Bytes cells = random_.bytes(leaves * 256);
    const std::vector<Matrix> matrices = folded_layers(cells.data(), leaves);
    const cpu::Tree expected(Scheme::plonky3(), matrices);
    const detail::Blueprint& blueprint = blueprint_of(expected.plan());
    for (const bool kernels_overlap : {false, true}) {
      Bytes nodes(expected.plan().node_bytes());
      Emulator emulator(Hash::blake3, 227 << 10);
      const gpu::Target target{multiprocessors, {4, false, false, false, true}, 227 << 10, 0, kernels_overlap};
      gpu::Scheduler(emulator, target).build(blueprint, Feed(blueprint, matrices), nodes.data(), nullptr);
      EXPECT_TRUE(std::ranges::equal(nodes, expected.nodes())) << multiprocessors;
      EXPECT_EQ(emulator.overlapped_launches, kernels_overlap ? overlapped : 0) << multiprocessors;
    }
  }
}

TEST_F(Schedule, OneLayerOfPairs) {
  const HashFunction hash = Hash::blake3_192;
  for (const u64 parents : {1, 127, 128, 129, 300}) {
    Bytes nodes = random_.bytes(3 * parents * 24);
    Bytes expected = nodes;
    cpu::merklize(hash, expected, parents, 0, parents);
    Emulator emulator(hash);
    gpu::Scheduler(emulator, {132, {}}).hash_pairs(24, &nodes[parents * 24], nodes.data(), parents);
    EXPECT_TRUE(nodes == expected) << parents;
  }
}

}  // namespace
}  // namespace merklize::test
