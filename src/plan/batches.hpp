// Turns a batch of columns into a pass that either builder can run.
#pragma once

#include "merklize/batches.hpp"
#include "merklize/detail/rows/states.hpp"
#include "plan/feed.hpp"

namespace merklize {

struct detail::BatchStep {
  /// Throws unless this is the batch that comes next, and the buffers are large enough. A GPU's states lie by columns
  /// of words, so that a warp moves whole cache lines, and a CPU's by rows.
  BatchStep(const ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes, bool is_on_gpu = false);

  /// Counts the batch as taken.
  void commit(ColumnBatches& batches) const;

  /// Throws unless every batch is in, `shorter` are the other matrices, and the nodes are those that have the leaves.
  static Feed feed_above(const ColumnBatches& batches, const Sources& shorter, ConstBuffer nodes);

  /// Its message for layer 0 is what the last batch left over, and then this one's columns.
  Feed feed;
  AbsorbJob job;

 private:
  u64 done_bytes_;
  unsigned lift_;
  const u8* states_;
  bool is_on_gpu_;
};

}  // namespace merklize
