// Deals a plan's tiles, or a batch's rows, out to threads.
#include "cpu/build.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "cpu/tile.hpp"
#include "plan/batches.hpp"
#include "plan/blueprint.hpp"
#include "plan/checks.hpp"
#include "plan/host_rows.hpp"
#include "support/parallel.hpp"

namespace merklize::cpu {
namespace {

using detail::Blueprint;
using detail::ceil_div;

// A task hashes about this much: it stays in the cache, and is worth starting a thread for.
constexpr u64 task_bytes = u64{256} << 10;
constexpr u64 max_task_nodes = 2048;

/// A power of two of messages, which fills the lanes.
u64 task_width(u64 message_bytes) {
  if (message_bytes == any_length) return max_task_nodes;
  return std::clamp<u64>(std::bit_floor(task_bytes / (message_bytes + 1) + 1), detail::max_lanes, max_task_nodes);
}

/// A leaf that is a task by itself has its chunks in the lanes.
u64 leaves_per_task(const Blueprint& blueprint, const Feed& feed) {
  if (blueprint.has_given_leaves) return max_task_nodes;
  const bool fills_lanes = blueprint.has_long_leaves && feed.form(0) <= detail::Form::loose_rows;
  u64 bytes = 0;
  for (const detail::Segment& segment : feed.segments()) bytes += segment.leaf_bytes();
  return fills_lanes && blueprint.leaf_bytes >= task_bytes ? 1 : task_width(std::max(bytes, blueprint.leaf_bytes));
}

Pass pass_from(const Blueprint& blueprint, const Feed& feed, unsigned first) {
  const std::vector<detail::Step>& steps = blueprint.steps;
  Pass pass{first, 1, max_task_nodes};
  if (first == 0) pass.width = std::max(leaves_per_task(blueprint, feed), u64{1} << blueprint.first_stored_layer);
  const bool is_one_tile = steps[first].nodes <= pass.width;
  // Go up while the tile fills the lanes, and at least to a layer that is stored.
  for (unsigned next = first + 1; next < steps.size() && steps[next].follows(steps[next - 1]); ++next, ++pass.steps) {
    if (next > blueprint.first_stored_layer && pass.width >> pass.steps < (is_one_tile ? 1 : detail::max_lanes)) break;
  }
  return pass;
}

/// Calls `work(tree, first, count)` on runs of `width` of each tree's items.
void for_each_run(u64 trees, u64 items, u64 width, const Options& options,
                  const std::function<void(u64, u64, u64)>& work) {
  const u64 runs = ceil_div(items, width);
  parallel_for(trees * runs, options.threads, [&](u64 task, unsigned) {
    const u64 first = task % runs * width;
    work(task / runs, first, std::min(width, items - first));
  });
}

void run_absorb(const LaneHasher& hasher, const Feed& feed, const detail::AbsorbJob& job, u64 digest_bytes,
                const Options& options) {
  for_each_run(job.trees, job.count, task_width(job.bytes), options, [&](u64 tree, u64 first, u64 count) {
    hasher.absorb({feed, 0, tree}, job, first, count,
                  job.digests == nullptr ? nullptr : job.digests + first * digest_bytes);
  });
}

}  // namespace

void follow(const Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch, const Options& options) {
  const u64 size = blueprint.digest_bytes;
  const LaneHasher hasher(blueprint.hash, options.vectors, blueprint.node_rule);
  const PrefixPasses prefixes = prefix_passes(blueprint, scratch);
  for (const detail::AbsorbJob& job : prefixes.passes) run_absorb(hasher, feed, job, size, options);

  for (unsigned layer = 0; layer < blueprint.steps.size();) {
    const Pass pass = pass_from(blueprint, feed, layer);
    for_each_run(blueprint.trees, blueprint.steps[layer].nodes, pass.width, options, [&](u64 tree, u64 first, u64) {
      TileBuilder(blueprint, feed, hasher, prefixes.resumed)
          .build(pass, tree, first / pass.width, nodes + tree * blueprint.tree_bytes);
    });
    layer += pass.steps;
  }
  const u64 leaves = blueprint.geometry.leaves;
  for (u64 tree = 0; tree < blueprint.trees && blueprint.is_sealed; ++tree) {
    u8* root = nodes + (tree + 1) * blueprint.tree_bytes - size;
    const Digest sealed = HostHasher(blueprint.hash, blueprint.node_rule)
                              .seal(blueprint.seals_count, leaves, leaves == 0 ? nullptr : root - size);
    std::memcpy(root, sealed.data(), size);
  }
}

void build(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch, const Options& options) {
  check_build(plan, sources, nodes, scratch);
  check_host_rows(plan, sources);
  follow(blueprint_of(plan), Feed(blueprint_of(plan), sources), nodes.data(), scratch.data(), options);
}

void absorb(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes, const Options& options) {
  const detail::BatchStep step(batches, batch, states, nodes);
  const Plan& plan = batches.plan();
  run_absorb(LaneHasher(plan.scheme().hash, options.vectors), step.feed, step.job, plan.digest_bytes(), options);
  step.commit(batches);
}

void build(const ColumnBatches& batches, const Sources& shorter, Buffer nodes, const Options& options) {
  follow(blueprint_of(batches.plan()), detail::BatchStep::feed_above(batches, shorter, nodes), nodes.data(), nullptr,
         options);
}

void hash_rows(const HashFunction& function, const Matrix& rows, Buffer digests, const Options& options) {
  hash_rows(function, rows, digests, function.digest_bytes(), options);
}

void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
               const Options& options) {
  const MatrixShape shape = check_rows(function, rows, output_bytes);
  check_buffer("the output", output, shape.rows, output_bytes);
  check_host_offsets(rows, function.info().element_bytes);
  const Blueprint blueprint = rows_blueprint(function, shape);
  const Feed feed(blueprint, rows);
  const LaneHasher hasher(function, options.vectors);
  for_each_run(1, shape.rows, leaves_per_task(blueprint, feed), options, [&](u64, u64 first, u64 count) {
    hasher.hash_rows({feed}, first, count, output.data() + first * output_bytes, output_bytes);
  });
}

void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
              const Options& options) {
  check_merklize(function, buffer, input_offset, output_offset, parents);
  const LaneHasher hasher(function, options.vectors);
  const u64 size = function.digest_bytes();
  for_each_run(1, parents, max_task_nodes, options, [&](u64, u64 first, u64 count) {
    const u8* left = buffer.data() + (input_offset + 2 * first) * size;
    hasher.hash_pairs(left, left + size, 2 * size, count, buffer.data() + (output_offset + first) * size);
  });
}

}  // namespace merklize::cpu
