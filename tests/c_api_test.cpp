// The C API against the C++ one, and whole paths, which it verifies.
#include "merklize/merklize.h"
#include "merklize/verify.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

merklize_buffer to_c(Buffer buffer) { return {buffer.data(), buffer.size()}; }

merklize_scheme to_c(const Scheme& scheme) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the names are literals, so they end in a zero
  const std::array names = {scheme.rules().name.data(), info(scheme.hash.id).name.data()};
  return {names[0],
          names[1],
          scheme.hash.key ? scheme.hash.key->data() : nullptr,
          scheme.partition_bytes,
          scheme.cap_height,
          scheme.lift.value_or(0),
          scheme.prehashed ? 1U : 0U,
          scheme.sorted_pairs ? 1U : 0U};
}

merklize_matrix to_c(const Matrix& matrix) {
  return {matrix.data,
          matrix.rows,
          matrix.columns,
          matrix.row_stride,
          matrix.column_stride,
          matrix.tree_stride,
          matrix.element_bytes,
          static_cast<u32>(matrix.encoding),
          1U << matrix.log_rows_per_leaf,
          matrix.is_bit_reversed ? 1U : 0U,
          matrix.layout == Layout::column_table ? 1U : 0U};
}

class CApi : public OnEveryBackend {
 protected:
  void expect_like_cpp(const Sample& sample) {
    const Built built(backend(), sample);
    const merklize_scheme scheme = to_c(sample.scheme);
    std::vector<merklize_shape> shape;
    std::vector<merklize_matrix> sources;
    for (const Matrix& matrix : built.sources) {
      shape.push_back({matrix.shape().rows, matrix.shape().row_bytes});
      sources.push_back(to_c(matrix));
    }
    merklize_plan* made = nullptr;
    merklize_sizes sizes{};
    ASSERT_EQ(merklize_plan_create(&scheme, shape.data(), shape.size(), sample.options.dropped_layers,
                                   sample.options.trees, &made, &sizes),
              MERKLIZE_OK);
    const std::unique_ptr<merklize_plan, decltype(&merklize_plan_destroy)> plan(made, merklize_plan_destroy);
    const merklize_place place{GetParam() == "gpu" ? 1U : 0U, 2, nullptr};
    const Buffer nodes = backend().poisoned(sizes.node_bytes);
    ASSERT_EQ(merklize_build(made, sources.data(), to_c(nodes), to_c(backend().poisoned(sizes.scratch_bytes)), place),
              MERKLIZE_OK)
        << merklize_message();
    const Bytes host_nodes = backend().get(nodes);
    ASSERT_TRUE(host_nodes == backend().get(built.nodes));

    const std::vector<u64> positions = {2 * sizes.leaves - 1, random_.below(2 * sizes.leaves)};
    const Buffer rows = backend().poisoned(2 * sizes.row_bytes);
    const Buffer paths = backend().poisoned(2 * sizes.path_bytes);
    merklize_opening opening{backend().put_all<const u64>(positions).data(),
                             2,
                             sample.options.trees - 1,
                             1,
                             to_c(rows),
                             to_c(paths),
                             backend().put_all<u32>({0}).data()};
    ASSERT_EQ(merklize_open(made, sources.data(), to_c(nodes), &opening, place), MERKLIZE_OK) << merklize_message();

    Bytes host_rows = backend().get(rows);
    Bytes host_paths = backend().get(paths);
    opening = {positions.data(), 2, 0, 1, to_c(host_rows), to_c(host_paths), nullptr};
    expect_every_byte_checked(
        {scheme, shape.data(), shape.size(),
         &host_nodes[(sample.options.trees - 1) * sizes.tree_bytes + sizes.cap_offset], sizes.cap_bytes},
        opening);
  }

  void expect_every_byte_checked(const merklize_commitment& commitment, merklize_opening opening) {
    u32 claim = 0;
    ASSERT_EQ(merklize_verify(&commitment, &opening, &claim), MERKLIZE_OK) << merklize_message();
    EXPECT_NE(claim, 0);
    for (merklize_buffer* buffer : {&opening.rows, &opening.paths}) {
      for (u64 at = 0; at < buffer->bytes; at += 1 + random_.below(40)) {
        static_cast<u8*>(buffer->data)[at] ^= 4;
        EXPECT_EQ(merklize_verify(&commitment, &opening, &claim), MERKLIZE_INVALID_PROOF);
        static_cast<u8*>(buffer->data)[at] ^= 4;
      }
      if (buffer->bytes == 0) continue;
      buffer->bytes -= 2;
      EXPECT_EQ(merklize_verify(&commitment, &opening, &claim), MERKLIZE_INVALID_PROOF);
      EXPECT_EQ(claim, 0);
      buffer->bytes += 2;
    }
    opening.count = 0;
    EXPECT_EQ(merklize_verify(&commitment, &opening, nullptr), MERKLIZE_INVALID_PROOF);
  }

  Random random_{8};
};

TEST_P(CApi, BuildsOpensAndVerifiesLikeCpp) {
  for (int round = 0; round < 100 && !HasFailure(); ++round) {
    const Sample sample = random_sample(random_, 60);
    SCOPED_TRACE(sample.describe());
    if (sample.matrices[0].view.layout != Layout::ragged) expect_like_cpp(sample);
  }
}

INSTANTIATE_TEST_SUITE_P(, CApi, testing::Values("portable", "gpu"), [](const auto& test) { return test.param; });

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
    const merklize_matrix source = to_c(matrix);
    const merklize_status status = merklize_build(plan, &source, to_c(nodes), {}, {});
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
