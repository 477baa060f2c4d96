// The C API against the C++ one, and whole paths, which it verifies.
#include <algorithm>

#include "c_api_support.hpp"

namespace merklize::test {
namespace {

class CApi : public ThroughCApi {
 protected:
  void expect_like_cpp(const Sample& sample) {
    const Built built(backend(), sample);
    const Description described(sample.scheme, built.sources, sample.options);
    const merklize_matrix* sources = described.sources.data();
    const auto [plan, sizes] = CPlan(described);
    const Buffer nodes = backend().poisoned(sizes.node_bytes);
    ASSERT_OK(merklize_build(plan.get(), sources, describe(nodes), describe(backend().poisoned(sizes.scratch_bytes)),
                             place()));
    const Bytes host_nodes = backend().get(nodes);
    ASSERT_TRUE(host_nodes == backend().get(built.nodes));

    const u64 tree = sample.options.trees - 1;
    const std::vector<u64> positions = {2 * sizes.leaves - 1, random_.below(2 * sizes.leaves)};
    const Buffer rows = backend().poisoned(2 * sizes.row_bytes);
    const Buffer paths = backend().poisoned(2 * sizes.path_bytes);
    merklize_opening opening{backend().put_all<const u64>(positions).data(),
                             2,
                             tree,
                             1,
                             describe(rows),
                             describe(paths),
                             backend().put_all<u32>({0}).data()};
    const u32* narrow = backend().put_all<const u32>({positions.begin(), positions.end()}).data();
    ASSERT_OK(random_.one_in(2) ? merklize_open(plan.get(), sources, describe(nodes), &opening, place())
                                : merklize_open32(plan.get(), sources, describe(nodes), narrow, &opening, place()));

    Bytes host_rows = backend().get(rows);
    Bytes host_paths = backend().get(paths);
    opening = {positions.data(), 2, 0, 1, describe(host_rows), describe(host_paths), nullptr};
    const merklize_commitment commitment{described.scheme, described.shape.data(), described.shape.size(),
                                         &host_nodes[tree * sizes.tree_bytes + sizes.cap_offset], sizes.cap_bytes};
    const merklize_options* options = described.options.get();
    expect_every_byte_checked(commitment, options, opening);

    const std::vector<u64> leaves = {positions[0] / 2, positions[1] / 2};
    merklize_proof* proof = nullptr;
    ASSERT_OK(merklize_prune(plan.get(), &opening, &proof));
    expect_proof(proof, built.prove(leaves, tree), commitment, options);
    ASSERT_OK(merklize_prove(plan.get(), sources, describe(nodes), leaves.data(), 2, tree, place(), &proof));
    expect_proof(proof, built.prove(leaves, tree), commitment, options);

    Proof single = built.prove({leaves[0]}, tree);
    const auto verify_path = [&] {
      return merklize_verify_path(&commitment, options, leaves.data(), single.leaves[0].data(), single.leaves[0].size(),
                                  single.siblings.data(), single.siblings.size(), nullptr);
    };
    EXPECT_OK(verify_path());
    single.leaves[0][0] ^= 1;
    EXPECT_EQ(verify_path(), MERKLIZE_INVALID_PROOF);
  }

  void expect_every_byte_checked(const merklize_commitment& commitment, const merklize_options* options,
                                 merklize_opening opening) {
    u32 claim = 0;
    ASSERT_EQ(merklize_verify_with(&commitment, options, &opening, &claim), MERKLIZE_OK) << merklize_message();
    EXPECT_NE(claim, 0);
    for (merklize_buffer* buffer : {&opening.rows, &opening.paths}) {
      for (u64 at = 0; at < buffer->bytes; at += 1 + random_.below(40)) {
        static_cast<u8*>(buffer->data)[at] ^= 4;
        EXPECT_EQ(merklize_verify_with(&commitment, options, &opening, &claim), MERKLIZE_INVALID_PROOF);
        static_cast<u8*>(buffer->data)[at] ^= 4;
      }
      if (buffer->bytes == 0) continue;
      buffer->bytes -= 2;
      EXPECT_EQ(merklize_verify_with(&commitment, options, &opening, &claim), MERKLIZE_INVALID_PROOF);
      EXPECT_EQ(claim, 0);
      buffer->bytes += 2;
    }
    opening.count = 0;
    EXPECT_EQ(merklize_verify_with(&commitment, options, &opening, nullptr), MERKLIZE_INVALID_PROOF);
  }
};

TEST_P(CApi, BuildsOpensAndVerifiesLikeCpp) {
  for (int round = 0; round < 100 && !HasFailure(); ++round) {
    const Sample sample = random_sample(random_, 60);
    SCOPED_TRACE(sample.describe());
    const auto joins = [&](Joined order) {
      return std::ranges::any_of(sample.matrices, [&](const Stored& matrix) {
        return matrix.view.joined == order && matrix.view.log_rows_per_leaf > 0;
      });
    };
    const bool mixes_joins = joins(Joined::by_row) && joins(Joined::by_column);
    const bool mixes_stripes = std::ranges::any_of(sample.matrices, [&](const Stored& matrix) {
      return matrix.view.log_stripes != sample.matrices[0].view.log_stripes;
    });
    if (sample.matrices[0].view.layout != Layout::ragged && !mixes_joins && !mixes_stripes) expect_like_cpp(sample);
  }
}

TEST_P(CApi, HashesRowsAndOneLayer) {
  const Scheme scheme = Scheme::plain(HashFunction(Hash::keccak256).masked(Mask::last(20)));
  const Built built(backend(), simple_sample(random_, scheme, 2));
  const Description described(scheme, built.sources);
  const Buffer nodes = backend().poisoned(96);
  ASSERT_OK(merklize_hash_rows("keccak256", nullptr, described.options.get(), described.sources.data(), describe(nodes),
                               0, place()));
  ASSERT_OK(merklize_hash_layer("keccak256", nullptr, described.options.get(), describe(nodes), 0, 2, 1, place()));
  EXPECT_EQ(backend().get(nodes), backend().get(built.nodes));
}

TEST_P(CApi, TakesBatchesAndOpensPathsWithNoSources) {
  const Built built(backend(), {Scheme::plonky3(), {packed_rows(random_, 16, 100), packed_rows(random_, 4, 8)}});
  const Description described(built.plan.scheme(), built.sources);
  const auto [plan, sizes] = CPlan(described);
  merklize_batches* made = nullptr;
  u64 state_bytes = 0;
  ASSERT_OK(merklize_batches_create(plan.get(), &made, &state_bytes));
  const Owned<merklize_batches> batches(made, merklize_batches_destroy);
  const merklize_buffer states = describe(backend().poisoned(state_bytes));
  const Buffer nodes = backend().poisoned(sizes.node_bytes);
  merklize_matrix half = described.sources[0];
  half.columns = 50;
  ASSERT_OK(merklize_batches_absorb(made, &half, 0, 0, states, describe(nodes), place()));
  EXPECT_EQ(merklize_batches_absorb(made, &half, 0, 0, states, describe(nodes), place()), MERKLIZE_BAD_ARGUMENT);
  EXPECT_EQ(merklize_batches_build(made, &described.sources[1], 1, describe(nodes), place()), MERKLIZE_BAD_ARGUMENT);
  half.data = static_cast<const u8*>(half.data) + 50;
  ASSERT_OK(merklize_batches_absorb(made, &half, 50, 0, states, describe(nodes), place()));
  ASSERT_OK(merklize_batches_build(made, &described.sources[1], 1, describe(nodes), place()));
  EXPECT_EQ(backend().get(nodes), backend().get(built.nodes));

  const Buffer paths = backend().poisoned(sizes.path_bytes);
  const merklize_opening opening{backend().put_all<const u64>({5}).data(), 1, 0, 0, {}, describe(paths),
                                 backend().put_all<u32>({0}).data()};
  ASSERT_OK(merklize_open(plan.get(), nullptr, describe(nodes), &opening, place()));
  EXPECT_EQ(backend().get(paths), built.prove({5}).siblings);
}

TEST_P(CApi, MergesShards) {
  const Built built(backend(), simple_sample(random_, Scheme::plonky3(Hash::blake3, 1), 21));
  const Description whole(built.plan.scheme(), built.sources);
  std::vector<merklize_range> ranges;
  std::size_t count = 0;
  EXPECT_EQ(merklize_split(&whole.scheme, 21, 1, nullptr, 0, &count), MERKLIZE_BAD_ARGUMENT);
  ranges.resize(count);
  ASSERT_OK(merklize_split(&whole.scheme, 21, 1, ranges.data(), ranges.size(), &count));

  std::vector<Bytes> tops;
  std::vector<merklize_shard> shards;
  merklize_proof* opening = nullptr;
  for (const merklize_range& range : ranges) {
    const Description own(
        built.plan.scheme(),
        Matrix::row_major(static_cast<const u8*>(built.sources[0].data) + 20 * range.first, range.count, 20));
    ASSERT_OK(merklize_options_set(own.options.get(), MERKLIZE_SHARD, 1));
    const auto [plan, sizes] = CPlan(own);
    const Buffer nodes = backend().poisoned(sizes.node_bytes);
    ASSERT_OK(merklize_build(plan.get(), own.sources.data(), describe(nodes), {}, place()));
    const u64 last = range.count - 1;
    if (range.first + last == 20) {
      ASSERT_OK(merklize_prove(plan.get(), own.sources.data(), describe(nodes), &last, 1, 0, place(), &opening));
    }
    shards.push_back(
        {range, tops.emplace_back(backend().get({nodes.data() + sizes.cap_offset, sizes.cap_bytes})).data(), opening});
  }
  const Owned<merklize_proof> owner(opening, merklize_proof_destroy);
  Bytes root(64);
  merklize_proof* proof = nullptr;
  ASSERT_OK(merklize_merge(CPlan(whole).plan.get(), shards.data(), shards.size(), describe(root), &proof));
  EXPECT_EQ(root, built.commitment().root);
  expect_proof(proof, built.prove({20}), {whole.scheme, whole.shape.data(), 1, root.data(), root.size()}, nullptr);
}

TEST_P(CApi, StopsAtATopLayer) {
  Sample sample = simple_sample(random_, Scheme::counted(), 21);
  const Built whole(backend(), sample);
  for (const auto& [layer, count] : {std::pair{0U, 21U}, {2, 6}, {5, 1}}) {
    const Description described(sample.scheme, whole.sources, {.top_layer = layer});
    const auto [plan, sizes] = CPlan(described);
    const Buffer nodes = backend().poisoned(sizes.node_bytes);
    ASSERT_OK(merklize_build(plan.get(), described.sources.data(), describe(nodes), {}, place()));
    ASSERT_EQ(sizes.cap_bytes, 32 * count);
    EXPECT_EQ(backend().get({nodes.data() + sizes.cap_offset, sizes.cap_bytes}),
              backend().get({whole.plan.ref(whole.nodes).node(layer, 0), sizes.cap_bytes}));
  }
  const Description too_high(sample.scheme, whole.sources, {.top_layer = 6});
  EXPECT_BAD(try_to_plan(too_high), "layer 6 is above the top, which is 5");
  EXPECT_BAD(merklize_options_set(too_high.options.get(), MERKLIZE_TOP_LAYER, u64{1} << 32), "from 0 to 48");
}

MERKLIZE_ON_BOTH_DEVICES(CApi);

TEST(CApiErrors, BadCallsGiveAStatusAndAMessage) {
  merklize_scheme scheme{};
  const merklize_shape shape{4, 8};
  merklize_plan* plan = nullptr;
  merklize_sizes sizes{};
  EXPECT_EQ(merklize_plan_create(nullptr, &shape, 1, 0, 0, &plan, &sizes), MERKLIZE_BAD_ARGUMENT);
  EXPECT_STREQ(merklize_message(), "the scheme is a null pointer");
  scheme.hash = "md5";
  EXPECT_EQ(merklize_plan_create(&scheme, &shape, 1, 0, 0, &plan, &sizes), MERKLIZE_BAD_ARGUMENT);
  EXPECT_STREQ(merklize_message(), "there is no hash named md5");
  EXPECT_EQ(plan, nullptr);
  EXPECT_EQ(merklize_build(nullptr, nullptr, {}, {}, {}), MERKLIZE_BAD_ARGUMENT);
  EXPECT_EQ(merklize_open(nullptr, nullptr, {}, nullptr, {}), MERKLIZE_BAD_ARGUMENT);
  EXPECT_EQ(merklize_verify(nullptr, nullptr, nullptr), MERKLIZE_BAD_ARGUMENT);
  merklize_plan_destroy(nullptr);
}

TEST(CApiErrors, OptionsAreKnownAndInRange) {
  const Description described(Scheme::plain(), {});
  EXPECT_EQ(merklize_options_set(described.options.get(), 999, 1), MERKLIZE_BAD_ARGUMENT);
  EXPECT_TRUE(mentions(merklize_message(), "no option 999"));
  EXPECT_EQ(merklize_options_set(described.options.get(), MERKLIZE_MASK_FIRST, (u64{1} << 32) + 20),
            MERKLIZE_BAD_ARGUMENT);
  EXPECT_EQ(merklize_options_set(nullptr, MERKLIZE_TREES, 1), MERKLIZE_BAD_ARGUMENT);
}

TEST(CApiErrors, OpenZeppelinsOrderIsNamedAndSorted) {
  const Bytes cells = Random(1).bytes(u64{5} * 64);
  const Scheme scheme = Scheme::openzeppelin(LeafOrder::by_digest);
  const Description described(scheme, Matrix::chunks(cells, 64), {.given_leaves = true});
  merklize_plan* unnamed = nullptr;
  merklize_sizes unused{};
  EXPECT_EQ(merklize_plan_create(&described.scheme, described.shape.data(), 1, 0, 0, &unnamed, &unused),
            MERKLIZE_BAD_ARGUMENT);
  EXPECT_TRUE(mentions(merklize_message(), "order of the leaves must be named"));

  const auto [plan, sizes] = CPlan(described);
  std::vector<u64> indices(5);
  Bytes nodes(sizes.node_bytes);
  ASSERT_OK(merklize_sort_leaves(plan.get(), described.sources.data(), describe(indices), describe(nodes)));
  ASSERT_OK(merklize_build(plan.get(), nullptr, describe(nodes), {}, {}));
  const cpu::Tree tree(scheme, Matrix::chunks(cells, 64));
  EXPECT_TRUE(std::ranges::equal(nodes, tree.nodes()));
  for (u64 position = 0; position < 5; ++position) EXPECT_EQ(tree.position(indices[position]), position);
}

TEST(CApiErrors, AStrideLeftAtZeroIsRefused) {
  const merklize_scheme scheme{};
  const merklize_shape shape{4, 8};
  merklize_plan* plan = nullptr;
  merklize_sizes sizes{};
  ASSERT_EQ(merklize_plan_create(&scheme, &shape, 1, 0, 2, &plan, &sizes), MERKLIZE_OK);
  const std::vector<u32> cells(16);
  Bytes nodes(sizes.node_bytes);
  const auto message_for = [&](i64 Matrix::* forgotten) {
    Matrix matrix = Matrix::row_major(cells, 4, 2).repeated_every(8);
    if (forgotten != nullptr) matrix.*forgotten = 0;
    const merklize_matrix source = describe(matrix);
    const merklize_status status = merklize_build(plan, &source, describe(nodes), {}, {});
    EXPECT_EQ(status, forgotten == nullptr ? MERKLIZE_OK : MERKLIZE_BAD_ARGUMENT);
    return std::string(merklize_message());
  };
  EXPECT_EQ(message_for(nullptr), "");
  EXPECT_TRUE(mentions(message_for(&Matrix::row_stride), "needs a row_stride"));
  EXPECT_TRUE(mentions(message_for(&Matrix::column_stride), "needs a column_stride"));
  EXPECT_TRUE(mentions(message_for(&Matrix::tree_stride), "needs a tree_stride"));
  merklize_plan_destroy(plan);
}

}  // namespace
}  // namespace merklize::test
