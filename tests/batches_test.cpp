// Columns a batch at a time, against one call.
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class ColumnsInBatches : public OnEveryBackend {
 protected:
  /// Each matrix of the leaves is cut at random, and each part lies in a random layout of its own.
  void expect_like_one_call(const Scheme& scheme, const Shape& shape, u64 most_batch_bytes) {
    const Plan plan(scheme, shape);
    ColumnBatches batches(plan);
    const Buffer states = backend().poisoned(batches.state_bytes());
    const Buffer nodes = backend().poisoned(plan.node_bytes());
    const u64 unit = scheme.format == Format::stwo ? 4 : scheme.hash.info().element_bytes;
    std::vector<Rows> whole(shape.size());
    std::vector<Matrix> shorter;
    for (unsigned i = 0; i < shape.size(); ++i) {
      whole[i].resize(shape[i].rows);
      if (scheme.format != Format::plonky3 || shape[i].rows == plan.leaves()) continue;
      const Stored matrix = random_layout(random_, shape[i].rows, shape[i].row_bytes);
      whole[i] = matrix.rows[0];
      shorter.push_back(matrix.place(backend()));
    }
    for (const unsigned i : blueprint_of(plan).hashing_order) {
      while (whole[i][0].size() < shape[i].row_bytes) {
        const u64 done = whole[i][0].size();
        const u64 step = std::max(unit, random_.pick<u64>({1, 4, 4, 64}));
        const Stored part =
            random_layout(random_, shape[i].rows,
                          std::min(step * (1 + random_.below(most_batch_bytes / step + 1)), shape[i].row_bytes - done));
        const u64 column_bytes = part.view.element_bytes << part.view.log_rows_per_leaf;
        if (done % column_bytes != 0 || (part.view.log_rows_per_leaf > 0 && part.view.joined == Joined::by_row))
          continue;
        backend().absorb(batches, {part.place(backend()), done / column_bytes, i}, states, nodes);
        for (u64 row = 0; row < shape[i].rows; ++row) whole[i][row] = whole[i][row] + part.rows[0][row];
      }
    }
    backend().build(batches, shorter, nodes);

    Sample in_one{scheme, {}};
    for (const Rows& rows : whole) in_one.matrices.push_back(stored_rows(rows));
    SCOPED_TRACE(in_one.describe());
    ASSERT_EQ(backend().get(plan.cap(nodes)), in_one.oracle().root());
    ASSERT_TRUE(backend().get(nodes) == backend().get(Built(backend(), in_one).nodes));
  }

  Random random_{11};
};

TEST_P(ColumnsInBatches, AnySplitGivesTheWholeMatrixsTreeUnderEveryHash) {
  for (const Scheme& scheme : every_scheme()) {
    if (is_refused([&] { return ColumnBatches(Plan(scheme, {{8, 48}})); })) continue;
    for (const u64 row_bytes : {4, 128, 136, 272, 700})
      expect_like_one_call(scheme, {{random_.pick<u64>({2, 64}), row_bytes}}, 150);
  }
  for (const HashInfo& hash : all_hashes) {
    const Scheme scheme = hash.binds_length ? Scheme::counted(hash.hash) : Scheme::plonky3(hash.hash);
    expect_like_one_call(scheme, {{37, 400}, {37, 20}}, 100);
  }
}

TEST_P(ColumnsInBatches, RowsOfManyChunks) {
  for (const u64 row_bytes : {1024, 1025, 2048, 3072, 4096, 7172, 8192, 33'000}) {
    for (const u64 most : {300, 5000}) expect_like_one_call(Scheme::plain(), {{19, row_bytes}}, most);
  }
}

TEST_P(ColumnsInBatches, MixedHeights) {
  for (int round = 0; round < 10; ++round) {
    expect_like_one_call(Scheme::plonky3(), {{3, 8}, {21, 100}, {11, 200}, {21, 12}}, 70);
    expect_like_one_call(Scheme::stwo(), {{32, 40}, {2, 132}, {8, 64}, {8, 4}}, 70);
    expect_like_one_call(Scheme::stwo(6), {{4, 100}, {2, 28}}, 70);
  }
}

TEST_P(ColumnsInBatches, AUsersHash) {
  expect_like_one_call(Scheme::plonky3(backend().own_hashes().goldilocks_blake3), {{21, 2400}}, 500);
  expect_like_one_call(Scheme::plonky3(backend().own_hashes().bare_sha256), {{21, 240}}, 50);
}

TEST_P(ColumnsInBatches, AWrongBatchThrowsBeforeAnythingIsWritten) {
  const Plan plan(Scheme::plonky3(), {{8, 40}, {2, 4}});
  const auto* cells = reinterpret_cast<const u32*>(backend().poisoned(1000).data());
  const auto columns = [&](u64 rows, u64 count) { return Matrix::column_major(cells, rows, count); };
  ColumnBatches batches(plan);
  const Buffer states = backend().poisoned(batches.state_bytes());
  const Buffer nodes = backend().poisoned(plan.node_bytes());
  const auto absorb = [&](const Batch& batch) { backend().absorb(batches, batch, states, nodes); };
  absorb({columns(8, 4), 0});
  const Bytes saved = backend().get(states);
  EXPECT_REFUSED(absorb({columns(8, 4), 0}), "missing or repeated");
  EXPECT_REFUSED(absorb({columns(8, 2), 8}), "missing or repeated");
  EXPECT_REFUSED(absorb({columns(2, 1), 0, 1}), "missing or repeated");
  EXPECT_REFUSED(absorb({columns(4, 2), 4}), "planned as 8 rows");
  EXPECT_REFUSED(absorb({columns(8, 7), 4}), "has only 24 left");
  EXPECT_REFUSED(absorb({columns(8, 0), 4}), "above zero");
  EXPECT_REFUSED(absorb({columns(16, 1).rows_per_leaf(2), 2}), "joined by column");
  EXPECT_REFUSED(backend().absorb(batches, {columns(8, 6), 4}, backend().poisoned(states.size()), nodes),
                 "the same states");
  EXPECT_REFUSED(backend().absorb(batches, {columns(8, 6), 4}, {states.data(), states.size() - 1}, nodes),
                 "needed for the states");
  EXPECT_REFUSED(backend().build(batches, columns(2, 1), nodes), "a batch is missing");
  EXPECT_EQ(backend().get(states), saved);
  EXPECT_EQ(backend().get(nodes), Bytes(nodes.size(), 0xa5));

  absorb({columns(8, 6), 4});
  EXPECT_REFUSED(absorb({columns(8, 1), 10}), "one too many");
  EXPECT_REFUSED(backend().build(batches, {}, nodes), "1 matrices above layer 0, not 0");
  EXPECT_REFUSED(backend().build(batches, columns(2, 1), backend().poisoned(nodes.size())),
                 "that the last batch was given");
  EXPECT_REFUSED(ColumnBatches(Plan(Scheme::plain(), {{8, 4}}, {.dropped_layers = 1})), "cannot drop layers");
  EXPECT_REFUSED(ColumnBatches(Plan(Scheme::winterfell(Hash::blake3, 8), {{8, 16}})), "partitioned");
}

MERKLIZE_ON_EVERY_BACKEND(ColumnsInBatches);

}  // namespace
}  // namespace merklize::test
