#include "tiles.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace merklize::gpu {
namespace {

/// Whether a kernel that knows only one pointer and its strides can make the leaves from this segment.
bool is_simple(const Feed& feed, const Message& message) {
  const LeafRule& rule = feed.leaf_rule();
  const Segment& segment = feed.segments()[message.first_segment];
  const Matrix& matrix = segment.matrix;
  return message.segments == 1 && !rule.prehashed && rule.tag_bytes == 0 && rule.piece_bytes == 0 && segment.lift == 0 &&
         (segment.access == Access::line || (segment.access == Access::strided_words && std::in_range<u32>(matrix.column_stride))) && matrix.layout == Layout::strided &&
         matrix.encoding == Encoding::raw && matrix.missing_bytes == 0 && matrix.log_rows_per_leaf == 0 && !matrix.is_bit_reversed;
}

}  // namespace

TileLaunch describe_pass(const Plan& plan, const Feed& feed, const Pass& pass, u8* nodes) {
  const Scheme& scheme = plan.scheme();
  TileJob job{};
  job.input_tree_stride = static_cast<i64>(job.tree_stride = plan.tree_bytes());
  job.end_tree = plan.trees();
  job.width = pass.width;
  job.steps = pass.steps;
  job.sorts_pairs = scheme.sorts_pairs();
  job.tags = scheme.rules().tags;
  for (unsigned i = 0; i < pass.steps; ++i) {
    const Step& step = plan.steps()[pass.first + i];
    job.step[i] = {.output = nodes == nullptr || step.output == not_stored ? nullptr : nodes + step.output * plan.digest_bytes(),
                   .nodes = step.nodes,
                   .pairs = plan.geometry().odd_node == OddNode::padded ? step.nodes : step.children / 2,
                   .message = feed.message(step),
                   .is_padded = plan.geometry().is_padded(pass.first + i)};
  }
  return {job, (job.step[0].nodes - 1) / pass.width + 1, pass.threads};
}

AnyRows any_rows(const Feed& feed) {
  AnyRows rows;
  rows.rule = feed.leaf_rule();
  std::ranges::copy(feed.segments(), &rows.segments[0]);
  return rows;
}

void launch_with_any_rows(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles, const AnyRows& rows) {
  (rows.rule.piece_bytes > 0 ? launch_partitioned_tiles : launch_any_tiles)(launcher, function, tiles, rows);
}

void launch_pass(Launcher& launcher, const HashFunction& function, const Feed& feed, const TileLaunch& tiles, const Resumed& resumed) {
  const std::span steps(&tiles.job.step[0], tiles.job.steps);
  const auto has_rows = [](const TileStep& step) { return step.message.segments > 0; };
  const auto first_with_rows = std::ranges::find_if(steps, has_rows);
  if (first_with_rows == steps.end()) {
    launch_digest_tiles(launcher, function, tiles);
    return;
  }
  const Segment& segment = feed.segments()[first_with_rows->message.first_segment];
  const Matrix& matrix = segment.matrix;
  if (tiles.job.input == nullptr && std::ranges::count_if(steps, has_rows) == 1 && is_simple(feed, steps[0].message)) {
    const SimpleRows rows{static_cast<const u8*>(matrix.data), matrix.row_stride, matrix.column_stride, matrix.tree_stride,
                          static_cast<u32>(matrix.columns * matrix.element_bytes), segment.alignment};
    (segment.access == Access::line ? launch_line_tiles : launch_column_tiles)(launcher, function, tiles, rows);
    return;
  }
  AnyRows rows = any_rows(feed);
  rows.resumed = resumed;
  if (matrix.is_bit_reversed && segment.access != Access::line && std::has_single_bit(steps[0].nodes)) rows.walk = Walk::bit_reversed;
  launch_with_any_rows(launcher, function, tiles, rows);
}

}  // namespace merklize::gpu
