#include "plan/batches.hpp"

#include <bit>
#include <utility>

#include "plan/blueprint.hpp"
#include "plan/checks.hpp"
#include "rules/leaves.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

/// The matrices that make up the leaves, in the order of hashing.
Span<const unsigned> leaf_matrices(const Plan& plan) {
  const detail::Blueprint& blueprint = blueprint_of(plan);
  return {blueprint.hashing_order.data(), blueprint.steps[0].matrices};
}

unsigned lift_of(const Plan& plan, unsigned matrix) {
  return ceil_log2(plan.leaves()) - ceil_log2(plan.shape()[matrix].rows);
}

/// Each height has a region of the states: a saved state for each row, and then a block for each row's rest.
class StateLayout {
 public:
  explicit StateLayout(const Plan& plan, bool by_columns = false)
      : by_columns_(by_columns),
        leaves_(plan.leaves()),
        saved_stride_(state_stride(plan.scheme().hash, blueprint_of(plan).leaf_bytes)),
        rest_stride_(detail::round_up(plan.scheme().hash.info().block_bytes, 16U)) {
    for (const unsigned matrix : leaf_matrices(plan)) lifts_ |= u64{1} << lift_of(plan, matrix);
  }

  [[nodiscard]] u64 bytes() const { return offset(any_length); }
  [[nodiscard]] u64 rows(unsigned lift) const { return leaves_ >> lift; }

  [[nodiscard]] detail::States saved(u8* states, unsigned lift) const {
    return region(states + offset(rows(lift)), saved_stride_, lift);
  }

  [[nodiscard]] detail::States rests(u8* states, unsigned lift) const {
    return region(saved(states, lift).start + rows(lift) * saved_stride_, rest_stride_, lift);
  }

 private:
  [[nodiscard]] detail::States region(u8* start, u32 row_bytes, unsigned lift) const {
    if (by_columns_) return {start, 0, sizeof(u32), lift, rows(lift) * sizeof(u32)};
    return {start, 0, row_bytes, lift};
  }

  [[nodiscard]] u64 offset(u64 height) const {
    u64 rows_before = 0;
    for (u64 left = lifts_; left != 0; left &= left - 1) {
      const u64 count = rows(std::countr_zero(left));
      rows_before += count < height ? count : 0;
    }
    return rows_before * (saved_stride_ + rest_stride_);
  }

  bool by_columns_;
  u64 leaves_;
  u32 saved_stride_;
  u32 rest_stride_;
  /// A bit for each height.
  u64 lifts_ = 0;
};

/// What the last batch left of each row: whole words, and then any bytes.
void add_rests(Feed& feed, const detail::States& rests, u64 rows, u32 bytes) {
  const u32 words = bytes / sizeof(u32);
  const auto word_stride = static_cast<i64>(rests.word_stride);
  if (words > 0) {
    feed.add(0,
             Matrix::strided(reinterpret_cast<const u32*>(rests.start), rows, words, rests.stride / 4, word_stride / 4),
             rests.lift);
  }
  if (bytes % 4 > 0)
    feed.add(0, Matrix::strided(rests.start + words * word_stride, rows, bytes % 4, rests.stride, 1), rests.lift);
}

/// The matrix that byte `done` of a leaf falls in, and the byte of its row.
std::pair<unsigned, u64> place_of(const Plan& plan, u64 done) {
  for (const unsigned matrix : leaf_matrices(plan)) {
    if (done < plan.shape()[matrix].row_bytes) return {matrix, done};
    done -= plan.shape()[matrix].row_bytes;
  }
  refuse("every column has been absorbed, so this batch is one too many");
}

/// Gives the bytes that the batch has for each leaf.
u64 check_batch(const Plan& plan, u64 done, const Batch& batch) {
  const auto [matrix, at] = place_of(plan, done);
  const Matrix& columns = batch.columns;
  const MatrixShape& whole = plan.shape()[matrix];
  const MatrixShape shape = columns.shape();
  if (!shape.is_rectangular() || shape.row_bytes == 0) refuse("the rows of a batch must all have one size, above zero");
  if (columns.log_rows_per_leaf > 0 && columns.joined == Joined::by_row && shape.row_bytes != whole.row_bytes)
    refuse("a leaf of several rows can be cut into batches of columns only if it is joined by column");
  const u64 column_bytes = shape.row_bytes / columns.columns;
  if (batch.matrix != matrix || at % column_bytes != 0 || batch.first_column != at / column_bytes) {
    refuse("the next batch must begin at byte ", at, " of matrix ", matrix, ", but this one begins at column ",
           batch.first_column, " of matrix ", batch.matrix, ", whose columns are ", column_bytes,
           " bytes: a batch is missing or repeated");
  }
  if (shape.row_bytes > whole.row_bytes - at)
    refuse("the batch has ", shape.row_bytes, " bytes a row, but matrix ", matrix, " has only ", whole.row_bytes - at,
           " left");
  check_matrix(matrix, columns, {whole.rows, shape.row_bytes});
  check_row_length(plan.scheme(), shape.row_bytes);
  return shape.row_bytes;
}

}  // namespace

ColumnBatches::ColumnBatches(const Plan& plan) : plan_(plan.scheme(), plan.shape(), {.given_leaves = true}) {
  const Scheme& scheme = plan.scheme();
  using enum detail::LeafRule::Kind;
  const detail::LeafRule::Kind kind = blueprint_of(plan_).leaf_rule.kind;
  if (kind != whole && kind != tagged)
    refuse("a leaf that is prehashed, partitioned or hashed twice cannot be taken in batches");
  if (scheme.leaf_order == LeafOrder::by_digest) refuse("leaves that are taken in batches cannot be sorted");
  if (plan_.leaves() == 0 || plan_.row_bytes() == 0 || !plan_.shape()[0].is_rectangular())
    refuse("batches need a matrix whose rows all have one size, above zero");
  if (plan.trees() != 1 || blueprint_of(plan).first_stored_layer > 0 || plan.tree_bytes() != plan_.tree_bytes())
    refuse("batches build one whole tree, and cannot drop layers, which would need the columns again");
  check_unseen_leaves(Plan(scheme, plan.shape()));
  static_cast<void>(state_bytes());
}

u64 ColumnBatches::state_bytes() const { return StateLayout(plan_).bytes(); }

detail::BatchStep::BatchStep(const ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes,
                             bool is_on_gpu)
    : done_bytes_(batches.done_bytes_ + check_batch(batches.plan_, batches.done_bytes_, batch)),
      lift_(lift_of(batches.plan_, batch.matrix)),
      states_(states.data()),
      is_on_gpu_(is_on_gpu) {
  const Plan& plan = batches.plan_;
  const Blueprint& blueprint = blueprint_of(plan);
  const StateLayout layout(plan, is_on_gpu);
  check_buffer("the states", states, 1, layout.bytes());
  check_buffer("the nodes", nodes, 1, plan.node_bytes());
  const bool is_first = batches.done_bytes_ == 0;
  if (!is_first && states_ != batches.states_) refuse("every batch must be given the same states");
  if (!is_first && is_on_gpu != batches.is_on_gpu_)
    refuse("the batches of one tree must all go to the CPU, or all to a GPU");

  const u32 block_bytes = blueprint.hash.info().block_bytes;
  const u32 tag_bytes = blueprint.leaf_rule.tag_bytes();
  const u32 before = is_first ? 0 : tag_bytes + static_cast<u32>(batches.done_bytes_);
  const u32 after = tag_bytes + static_cast<u32>(done_bytes_);
  const u32 left_over = before % block_bytes;
  if (is_first) feed = Feed(blueprint.leaf_rule);
  add_rests(feed, layout.rests(states.data(), batches.lift_), layout.rows(batches.lift_), left_over);
  feed.add(0, batch.columns, lift_);

  const bool is_last = done_bytes_ == blueprint.leaf_bytes;
  const u32 rest_bytes = is_last ? 0 : after % block_bytes;
  job = {.from = {layout.saved(states.data(), is_first ? lift_ : batches.lift_), before - left_over},
         .to = layout.saved(states.data(), lift_),
         .count = layout.rows(lift_),
         .bytes = after - rest_bytes - (before - left_over),
         .rest_bytes = rest_bytes,
         .rests = layout.rests(states.data(), lift_)};
  if (!is_last) return;
  job.digests = nodes.data();
  // Every leaf gets a digest, even if the tree is lifted above its tallest matrix. No state is saved then.
  job.count = plan.leaves();
  job.to = lift_ == 0 ? job.to : States{};
}

void detail::BatchStep::commit(ColumnBatches& batches) const {
  batches.done_bytes_ = done_bytes_;
  batches.lift_ = lift_;
  batches.states_ = states_;
  batches.is_on_gpu_ = is_on_gpu_;
  batches.leaves_ = job.digests;
}

Feed detail::BatchStep::feed_above(const ColumnBatches& batches, const Sources& shorter, ConstBuffer nodes) {
  const Plan& plan = batches.plan();
  if (!batches.is_complete()) {
    const auto [matrix, at] = place_of(plan, batches.done_bytes_);
    refuse("a batch is missing: nothing has been absorbed from byte ", at, " of matrix ", matrix, " on");
  }
  check_buffer("the nodes", nodes, 1, plan.node_bytes());
  if (nodes.data() != batches.leaves_) refuse("the build must be given the nodes that the last batch was given");
  const std::size_t expected = plan.shape().size() - leaf_matrices(plan).size();
  if (shorter.size() != expected) refuse("the plan has ", expected, " matrices above layer 0, not ", shorter.size());
  std::vector<Matrix> all(plan.shape().size());
  const Matrix* next = shorter.begin();
  for (std::size_t i = 0; i < all.size() && expected > 0; ++i) {
    if (plan.shape()[i].rows == plan.leaves()) continue;
    check_matrix(i, *next, plan.shape()[i]);
    all[i] = *next++;
  }
  return {blueprint_of(plan), all};
}

}  // namespace merklize
