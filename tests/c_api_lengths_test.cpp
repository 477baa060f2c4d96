// Leaves that differ in length, through the C API: a short last one, ragged rows, and their proofs.
#include "c_api_support.hpp"

namespace merklize::test {
namespace {

class CApiLengths : public ThroughCApi {
 protected:
  /// Builds into `nodes`, proves, and hashes the rows alone.
  void expect_tree_of_cpp(const Built& built, const Description& described, const CPlan& planned, Buffer nodes,
                          const std::vector<u64>& positions) {
    const merklize_plan* plan = planned.plan.get();
    const merklize_matrix* rows = described.sources.data();
    ASSERT_OK(merklize_build(plan, rows, describe(nodes), describe(backend().poisoned(planned.sizes.scratch_bytes)),
                             place()));
    ASSERT_EQ(backend().get(nodes), backend().get(built.nodes));

    merklize_proof* proof = nullptr;
    ASSERT_OK(merklize_prove(plan, rows, describe(nodes), positions.data(), positions.size(), 0, place(), &proof));
    expect_proof(proof, built.prove(positions), described.commitment(built.commitment().root), described.options.get());

    const Buffer digests = backend().poisoned(32 * built.plan.leaves());
    const Buffer expected = backend().poisoned(digests.size());
    ASSERT_OK(merklize_hash_rows("sha256", nullptr, described.options.get(), rows, describe(digests), 0, place()));
    backend().hash_rows(Hash::sha256, built.sources[0], expected, 32);
    EXPECT_EQ(backend().get(digests), backend().get(expected));
  }

  /// Gives the rows and the paths, in host memory.
  std::pair<Bytes, Bytes> opened(const Description& described, const CPlan& planned, Buffer nodes,
                                 const std::vector<u64>& positions) {
    const Buffer rows = backend().poisoned(positions.size() * planned.sizes.row_bytes);
    const Buffer paths = backend().poisoned(positions.size() * planned.sizes.path_bytes);
    const merklize_opening opening{backend().put_all<const u64>(positions).data(),
                                   positions.size(),
                                   0,
                                   0,
                                   describe(rows),
                                   describe(paths),
                                   backend().put_all<u32>({0}).data()};
    EXPECT_OK(merklize_open(planned.plan.get(), described.sources.data(), describe(nodes), &opening, place()));
    return {backend().get(rows), backend().get(paths)};
  }

  Scheme some_scheme() { return random_.pick({Scheme::counted(), Scheme::plain(Hash::keccak256), Scheme::rfc6962()}); }
  PlanOptions some_options() { return {.dropped_layers = static_cast<unsigned>(random_.below(3))}; }
};

TEST_P(CApiLengths, TheLastLeafMayBeShort) {
  for (const u64 size : {1, 99, 101, 799, 1234, 6450}) {
    SCOPED_TRACE(size);
    const Scheme scheme = some_scheme();
    const PlanOptions options = some_options();
    const Built built(backend(), scheme, {Matrix::chunks(backend().put(random_.bytes(size)), 100)}, options);
    const Description described(scheme, built.sources, options);
    const CPlan planned(described);
    const Buffer nodes = backend().poisoned(planned.sizes.node_bytes);
    const std::vector<u64> positions = {size / 100, 0};
    ASSERT_NO_FATAL_FAILURE(expect_tree_of_cpp(built, described, planned, nodes, positions));

    auto [rows, paths] = opened(described, planned, nodes, positions);
    const merklize_opening shown{positions.data(), 2, 0, 0, describe(rows), describe(paths), nullptr};
    const Bytes root = built.commitment().root;
    const merklize_commitment commitment = described.commitment(root);
    EXPECT_OK(merklize_verify_with(&commitment, described.options.get(), &shown, nullptr));
    EXPECT_EQ(merklize_verify(&commitment, &shown, nullptr), MERKLIZE_INVALID_PROOF);
    merklize_proof* proof = nullptr;
    ASSERT_OK(merklize_prune(planned.plan.get(), &shown, &proof));
    expect_proof(proof, built.prove(positions), commitment, described.options.get());
  }
}

TEST_P(CApiLengths, AShortLastLeafMayFollowRowsWithGaps) {
  const Bytes stored = random_.bytes(4 * 13 + 3);
  Bytes packed;
  for (u64 at = 0; at < stored.size(); ++at) {
    if (at % 13 < 10) packed.push_back(stored[at]);
  }
  const cpu::Tree expected(Scheme::counted(), Matrix::chunks(packed, 10));
  Description described(Scheme::counted(), Matrix::chunks(packed, 10));
  described.sources[0].data = backend().put(stored).data();
  described.sources[0].row_stride = 13;
  const auto [plan, sizes] = CPlan(described);
  const Buffer nodes = backend().poisoned(sizes.node_bytes);
  ASSERT_OK(merklize_build(plan.get(), described.sources.data(), describe(nodes), {}, place()));
  EXPECT_TRUE(std::ranges::equal(backend().get(nodes), expected.nodes()));
}

TEST_P(CApiLengths, RowsMayBeRagged) {
  for (const u64 count : {1, 2, 7, 64, 301}) {
    SCOPED_TRACE(count);
    const Sample sample{some_scheme(), {ragged_rows(random_, count, 200)}, some_options()};
    const Built built(backend(), sample);
    const Description described(sample.scheme, built.sources, sample.options);
    const CPlan planned(described);
    ASSERT_EQ(planned.sizes.row_bytes, 0);
    const Buffer nodes = backend().poisoned(planned.sizes.node_bytes);
    const std::vector<u64> positions = {count - 1, random_.below(count), 0, count / 2, count - 1};
    ASSERT_NO_FATAL_FAILURE(expect_tree_of_cpp(built, described, planned, nodes, positions));

    auto [rows, paths] = opened(described, planned, nodes, positions);
    std::vector<u64> lengths;
    for (const u64 position : positions) {
      rows = std::move(rows) + sample.matrices[0].rows[0][position];
      lengths.push_back(sample.matrices[0].rows[0][position].size());
    }
    const merklize_opening shown{positions.data(), positions.size(), 0, 0, describe(rows), describe(paths), nullptr};
    merklize_proof* proof = nullptr;
    ASSERT_OK(merklize_prune_ragged(planned.plan.get(), &shown, lengths.data(), &proof));
    expect_proof(proof, built.prove(positions), described.commitment(built.commitment().root), nullptr);
  }
}

MERKLIZE_ON_BOTH_DEVICES(CApiLengths);

/// Rows of 3, 0 and 7 bytes, built on the CPU.
class CApiRagged : public testing::Test {
 protected:
  merklize_status build(const merklize_matrix& rows) {
    return merklize_build(planned.plan.get(), &rows, describe(nodes), {}, {});
  }

  const Bytes bytes = Random(2).bytes(10);
  std::vector<u64> offsets = {0, 3, 3, 10};
  const Description described{Scheme::counted(), Matrix::ragged(bytes, offsets)};
  const CPlan planned{described};
  Bytes nodes = Bytes(planned.sizes.node_bytes);
  const std::vector<u64> positions = {0, 1, 2};
};

TEST_F(CApiRagged, AProofsLengthsMustFitItsLeaves) {
  ASSERT_OK(build(described.sources[0]));
  merklize_proof* proof = nullptr;
  ASSERT_OK(merklize_prove(planned.plan.get(), described.sources.data(), describe(nodes), positions.data(), 3, 0, {},
                           &proof));
  const Owned<merklize_proof> owner(proof, merklize_proof_destroy);
  const merklize_commitment commitment = described.commitment(ByteView(nodes).last(32));
  const auto verify_with = [&](const std::vector<u64>& lengths) {
    EXPECT_OK(merklize_proof_set(proof, MERKLIZE_LEAF_LENGTHS, lengths.data(), lengths.size() * sizeof(u64)));
    return merklize_verify_proof(&commitment, nullptr, proof, nullptr);
  };
  EXPECT_OK(verify_with({3, 0, 7}));
  for (const auto& [lengths, words] : {std::pair{std::vector<u64>{}, "not all equally long"},
                                       {{3, 7}, "a 64-bit number for each index"},
                                       {{3, 0, 7, 0}, "a 64-bit number for each index"},
                                       {{3, 0, 6}, "do not add up"},
                                       {{3, 0, 8}, "do not add up"},
                                       {{4, ~u64{0}, 7}, "do not add up"},
                                       {{0, 3, 7}, "do not lead to the root"}}) {
    EXPECT_TRUE(failed_with(verify_with(lengths), MERKLIZE_INVALID_PROOF, words));
  }
  EXPECT_BAD(merklize_proof_set(proof, MERKLIZE_LEAF_LENGTHS + 1, nullptr, 0), "a proof has no part 7");
}

TEST_F(CApiRagged, PruningNeedsTheLengths) {
  Bytes rows = bytes;
  Bytes paths(3 * planned.sizes.path_bytes);
  const merklize_opening shown{positions.data(), 3, 0, 0, describe(rows), describe(paths), nullptr};
  const merklize_plan* plan = planned.plan.get();
  const std::vector<u64> too_long = {3, 1, 7};
  merklize_proof* proof = nullptr;
  EXPECT_BAD(merklize_open(plan, described.sources.data(), describe(nodes), &shown, {}), "ask for paths alone");
  EXPECT_BAD(merklize_prune(plan, &shown, &proof), "call merklize_prune_ragged");
  EXPECT_BAD(merklize_prune_ragged(plan, &shown, nullptr, &proof), "the list of lengths is a null pointer");
  EXPECT_BAD(merklize_prune_ragged(plan, &shown, too_long.data(), &proof), "do not add up to the 10 bytes");
  EXPECT_EQ(proof, nullptr);
}

TEST_F(CApiRagged, BadRowsAreRefused) {
  EXPECT_BAD(build(describe(Matrix::row_major(bytes, 3, 3))), "the address of a merklize_ragged");
  merklize_matrix rows = described.sources[0];
  rows.data = nullptr;
  EXPECT_BAD(build(rows), "the data of a ragged matrix is a null pointer");
  const merklize_ragged no_offsets{bytes.data(), bytes.size(), nullptr};
  rows.data = &no_offsets;
  EXPECT_BAD(build(rows), "need their offsets");
  offsets[3] = 11;
  EXPECT_BAD(build(described.sources[0]), "ragged row 2 runs from 3 to 11 of 10 bytes");
  const auto hash_rows = [&](const merklize_options* options) {
    return merklize_hash_rows(nullptr, nullptr, options, described.sources.data(), describe(nodes), 0, {});
  };
  EXPECT_BAD(hash_rows(described.options.get()), "ragged row 2");
  EXPECT_BAD(hash_rows(nullptr), "an element is a power of two of bytes");
}

TEST_F(CApiRagged, TheOptionAndTheShapeMustAgree) {
  Description other(Scheme::counted(), Matrix::ragged(bytes, offsets));
  other.shape[0].row_bytes = 10;
  EXPECT_BAD(try_to_plan(other), "the width of ragged rows is MERKLIZE_ANY_LENGTH, not 10");
  other.shape[0].row_bytes = MERKLIZE_ANY_LENGTH;
  ASSERT_OK(merklize_options_set(other.options.get(), MERKLIZE_RAGGED, 0));
  EXPECT_BAD(try_to_plan(other), "a plan needs the size of the rows, or MERKLIZE_RAGGED");
  ASSERT_OK(merklize_options_set(other.options.get(), MERKLIZE_MISSING_BYTES, 1));
  EXPECT_BAD(try_to_plan(other), "a short last row needs the width of the other rows");
  EXPECT_BAD(try_to_plan({Scheme::plonky3(), Matrix::ragged(bytes, offsets)}), "must all have one size");
}

TEST(CApiErrors, AShortLastRowIsOfBytesAndLacksNoMoreThanItHas) {
  const Bytes bytes(30);
  Bytes digests(128);
  const Description described(Scheme::counted(), Matrix::chunks(bytes, 8));
  const auto hash_rows = [&](const Matrix& matrix) {
    const merklize_matrix rows = describe(matrix);
    return merklize_hash_rows(nullptr, nullptr, described.options.get(), &rows, describe(digests), 0, {});
  };
  const std::vector<u32> words(8);
  EXPECT_BAD(hash_rows(Matrix::row_major(words, 4, 2)), "elements of one byte");
  EXPECT_BAD(hash_rows(Matrix::column_major(bytes, 3, 8)), "a column_stride of 1");
  ASSERT_OK(merklize_options_set(described.options.get(), MERKLIZE_MISSING_BYTES, 9));
  EXPECT_BAD(hash_rows(Matrix::chunks(bytes, 8)), "a row of 8 bytes cannot lack 9");
  EXPECT_BAD(try_to_plan(described), "a row of 8 bytes cannot lack 9");
  EXPECT_BAD(merklize_options_set(described.options.get(), MERKLIZE_MISSING_BYTES, u64{1} << 32), "from 0 to");
}

}  // namespace
}  // namespace merklize::test
