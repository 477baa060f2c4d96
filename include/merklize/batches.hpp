// A tree whose columns arrive a batch at a time, so that the whole trace is never in memory. Each batch is absorbed
// into a saved state for every leaf, and may then be freed. The root is that of the whole matrices, for any split.
#pragma once

#include "merklize/plan.hpp"

namespace merklize {

/// Some neighbouring columns of one of a plan's matrices.
struct Batch {
  /// As tall as that matrix, in any layout.
  Matrix columns;
  /// Where in the matrix's row they begin, in elements of `columns`.
  u64 first_column = 0;
  /// The matrix's place in the plan's shape.
  unsigned matrix = 0;
};

namespace detail {
struct BatchStep;
}

/// Follows the batches of one build, on the host. Pass it to `absorb` or `absorb_async` with each batch, and then to
/// `build` or `build_async` in place of the plan.
///
/// Batches cover the matrices that make up the leaves, in the order that the scheme hashes them: that of the shape, but
/// under `stwo` the shortest first. Under `plonky3`, shorter matrices are given whole to the build.
class ColumnBatches {
 public:
  /// Throws unless the plan is for one whole tree with no dropped layer, its scheme hashes each leaf as one message,
  /// and its hash can save its state. The nodes are then opened by that plan.
  explicit ColumnBatches(const Plan& plan);

  /// The same plan, with its leaves given by the last batch.
  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// The memory for the leaves' states, which needs no initialising and must be the same for every batch.
  [[nodiscard]] u64 state_bytes() const;
  [[nodiscard]] bool is_complete() const { return done_bytes_ == blueprint_of(plan_).leaf_bytes; }

 private:
  friend struct detail::BatchStep;

  Plan plan_;
  u64 done_bytes_ = 0;
  /// The lift of the last batch, and the memory that it used.
  unsigned lift_ = 0;
  const u8* states_ = nullptr;
  const u8* leaves_ = nullptr;
  bool is_on_gpu_ = false;
};

}  // namespace merklize
