// Natural calls that could commit to the wrong bytes. must_not_compile.cpp has those that the compiler stops.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"
#include "merklize/verify.hpp"
#include "support/cores.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class Misuse : public OnEveryBackend {
 protected:
  Random random_{13};
};

TEST(Interleaving, RefusesWhatHasNoMeaning) {
  const std::vector<u32> cells(48);
  const Matrix rows = Matrix::row_major(cells, 24, 2);
  EXPECT_REFUSED(rows.interleaved(3), "power of two");
  EXPECT_REFUSED(rows.interleaved(16).shape(), "do not divide");
  EXPECT_REFUSED(rows.interleaved(4).rows_per_leaf(2).shape(), "one of each");
  EXPECT_REFUSED(Matrix::row_major(cells, 16, 2).interleaved(4).bit_reversed().shape(), "both");
}

TEST_P(Misuse, NamedSourcesKeepTheirMatrices) {
  const Sample sample{Scheme::plain(), {packed_rows(random_, 4, 8), packed_rows(random_, 4, 16)}};
  const Sources sources = {sample.matrices[0].place(backend()), sample.matrices[1].place(backend())};
  const Sources one = sample.matrices[0].place(backend());
  const Sources from_list = sample.place(backend());
  EXPECT_EQ(Built(backend(), sample.scheme, {sources.begin(), sources.end()}).commitment().root,
            sample.oracle().root());
  EXPECT_EQ(shape_of(one), (Shape{{4, 8}}));
  EXPECT_EQ(shape_of(from_list), shape_of(sources));
}

TEST_P(Misuse, ManyTreesNeedAStrideThatStaysInTheView) {
  const Memory<const u32> cells = backend().put_all<const u32>(std::vector<u32>(100));
  const auto build = [&](const Matrix& matrix, u64 trees) {
    return Built(backend(), Scheme::plain(), {matrix}, {.trees = trees});
  };
  const Matrix leaves = Matrix::row_major(cells, 8, 4);
  EXPECT_REFUSED(build(leaves, 3), "needs a tree_stride");
  EXPECT_FALSE(is_refused([&] { return build(leaves.repeated_every(34), 3); }));
  EXPECT_REFUSED(build(leaves.repeated_every(35), 3), "outside the 400 bytes");
  EXPECT_REFUSED(build(leaves.repeated_every(-1), 2), "outside the 400 bytes");
  EXPECT_REFUSED(build(Matrix::chunks(cells, 64).repeated_every(1), 2), "outside the 400 bytes");
  EXPECT_REFUSED(leaves.repeated_every(i64{1} << 62), "more than 2^63 bytes");
  EXPECT_REFUSED(build({.data = cells.data(), .rows = 8, .columns = 4, .column_stride = 1}, 1), "needs a row_stride");

  const u32 array[64] = {};
  EXPECT_REFUSED(Matrix::row_major(array, 16, 5), "does not fit in 64 elements");
  EXPECT_REFUSED(cpu::Tree(Scheme::plain(), Matrix::row_major(array, 16, 4).repeated_every(64), {.trees = 2}),
                 "outside the 256 bytes");
}

TEST_P(Misuse, RaggedOffsetsPastTheViewAreNeverFollowed) {
  const Buffer memory = backend().put(Bytes(16, 1) + Bytes(100, 0x5e));
  for (const unsigned dropped : {0, 1}) {
    for (const u64 bad_end : {u64{48}, u64{3}, ~u64{0}}) {
      // They are good for the build, which a CPU would refuse, and then go bad.
      const Memory<u64> offsets = backend().put_all<u64>({0, 8, 8});
      const Built built(backend(), Scheme::plain(), {Matrix::ragged({memory.data(), 16}, offsets)}, {dropped});
      const Bytes path = built.prove({0}).siblings;
      backend().overwrite({reinterpret_cast<u8*>(offsets.data() + 2), 8}, {reinterpret_cast<const u8*>(&bad_end), 8});
      EXPECT_REFUSED(built.prove({1}), "ragged row 1");

      const Openings openings{{}, backend().poisoned(64), backend().put_all<u32>({0})};
      backend().open(built.plan, built.sources, built.nodes, {backend().put_all<const u64>({0, 1})}, openings);
      EXPECT_EQ(backend().get(openings.status), (Bytes{2, 0, 0, 0}));
      EXPECT_EQ(backend().get(openings.paths), path + Bytes(32));
    }
  }
}

TEST_P(Misuse, ALeafOfTwoDigestsUnderSortedPairs) {
  const Scheme sorted = Scheme::plain().with_sorted_pairs();
  const Bytes half = Bytes(12) + Bytes(20, 0xff);
  const Bytes almost = Bytes(11) + Bytes(21, 0xff);
  Device device = backend().device();
  const auto three = [&](const Bytes& last) { return half + half + half + half + last; };
  const auto streamed = [&](const Scheme& scheme, const Bytes& bytes) {
    Stream stream(scheme, device, {64});
    stream.write(bytes);
    return stream.finish().commitment.root;
  };

  const Bytes good = three(half + half);
  const cpu::Tree tree(sorted, Matrix::chunks(good, 64), device);
  EXPECT_EQ(verify(tree.commitment(), tree.open({2})).claim, Claim::membership);
  EXPECT_EQ(streamed(sorted, good), tree.commitment().root);
  for (const Bytes& bad : {three(half + almost), three(almost + half)}) {
    EXPECT_REFUSED(cpu::Tree(sorted, Matrix::chunks(bad, 64), device), "leaf 2 is two digests long");
    EXPECT_REFUSED(cpu::Tree(sorted.with_leaves(LeafOrder::by_digest), Matrix::chunks(bad, 64), device),
                   "leaf 2 is two");
    EXPECT_REFUSED(streamed(sorted, bad), "leaf 2 is two digests long");
    EXPECT_FALSE(is_refused([&] { return streamed(sorted, bad + half + half); }));
    // A shard does not know the count.
    EXPECT_REFUSED(streamed(sorted.unsealed(), bad + half + half), "leaf 2 is two digests long");
    const Bytes four = bad + half + half;
    EXPECT_REFUSED(Built(backend(), sorted.unsealed(), {Matrix::chunks(backend().put(four), 64)}),
                   "could pass for an inner node");
    const Matrix ragged = Matrix::ragged(backend().put(bad), backend().put_all<const u64>({0, 1, 128, 192}));
    EXPECT_REFUSED(Built(backend(), sorted, {ragged}), "could pass for an inner node");
  }
  // A GPU cannot look at leaves in its own memory.
  EXPECT_EQ(is_refused([&] { return Built(backend(), sorted, {Matrix::chunks(backend().put(good), 64)}); }),
            GetParam() == "gpu");
}

TEST_P(Misuse, OpenZeppelinsOrderIsNamedAndATreeSortsByIt) {
  const Stored leaves = packed_rows(random_, 11, 64);
  const Scheme scheme = Scheme::openzeppelin(LeafOrder::by_digest);
  Rows in_order = leaves.rows[0];
  std::ranges::sort(in_order, {}, [&](const Bytes& leaf) { return to_hex(leaf_digest(scheme, leaf)); });
  const Oracle oracle(scheme, {in_order});
  Device device = backend().device();
  const cpu::Tree tree(scheme, Matrix::chunks(leaves.memory, 64), device);
  EXPECT_EQ(tree.commitment().root, oracle.root());
  EXPECT_EQ(tree.open({3, 9}), oracle.proof({tree.position(3), tree.position(9)}));
  EXPECT_EQ(in_order[tree.position(3)], tree.leaf(3));
  EXPECT_REFUSED(Built(backend(), {scheme, {leaves}}), "does not sort leaves");
  EXPECT_REFUSED(Built(backend(), {{Format::openzeppelin, Hash::keccak256}, {leaves}}),
                 "order of the leaves must be named");
  EXPECT_REFUSED(Stream(Scheme::plain().with_leaves(LeafOrder::by_digest), device), "built whole");
}

MERKLIZE_ON_EVERY_BACKEND(Misuse);

TEST(MisuseDeathTest, ANodeThatIsNotStored) {
  const Bytes digests(4 * 32);
  const cpu::Tree tree(Scheme::plain().with_prehashed_leaves(), Matrix::chunks(digests, 32));
  EXPECT_EQ(tree.ref().node(1, 0), tree.nodes().data());
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEBUG_DEATH(EXPECT_EQ(tree.ref().node(0, 0), nullptr), "is_stored");
  EXPECT_DEBUG_DEATH(EXPECT_EQ(tree.ref().node(1, 2), nullptr), "is_stored");
  EXPECT_DEBUG_DEATH(EXPECT_EQ(tree.ref().node(3, 0), nullptr), "is_stored");
}

TEST(HostMemory, AnOversizedTreeSaysWhatItNeeded) {
  const u8 cell = 0;
  try {
    const cpu::Tree tree(Scheme::counted(), Matrix::strided(&cell, max_built_leaves, 1, 0, 1));
    ADD_FAILURE() << "a tree of 16 PiB was built";
  } catch (const std::bad_alloc& error) {
    EXPECT_TRUE(mentions(error.what(), "allocating 18014398509481984 bytes"));
  }
}

TEST(CpuQuota, TheTightestOfEitherVersionsGroups) {
  const auto quota = [](std::initializer_list<std::pair<const char*, const char*>> files) {
    const std::filesystem::path root = concat(testing::TempDir(), "merklize-quota-", getpid());
    for (const auto& [path, text] : files) {
      std::filesystem::create_directories((root / path).parent_path());
      std::ofstream(root / path) << text;
    }
    const std::optional<unsigned> cores = cpu_quota(root);
    std::filesystem::remove_all(root);
    return cores;
  };
  EXPECT_EQ(quota({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "150000 100000\n"}}), 2);
  EXPECT_EQ(quota({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}), std::nullopt);
  EXPECT_EQ(quota({{"proc/self/cgroup", "0::/a/b\n"},
                   {"sys/fs/cgroup/a/cpu.max", "300000 100000\n"},
                   {"sys/fs/cgroup/a/b/cpu.max", "800000 100000\n"}}),
            3);
  EXPECT_EQ(quota({{"proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/c0ffee\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            1);
  EXPECT_EQ(quota({{"proc/self/cgroup", "1:cpu:/\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                   {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}),
            std::nullopt);
}

}  // namespace
}  // namespace merklize::test
