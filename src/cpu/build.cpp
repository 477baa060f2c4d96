// Deals a plan's tiles, or a batch's rows, out to threads.
#include "cpu/build.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "cpu/tile.hpp"
#include "plan/batches.hpp"
#include "plan/blueprint.hpp"
#include "plan/checks.hpp"
#include "plan/host_rows.hpp"
#include "support/cores.hpp"
#include "support/parallel.hpp"

namespace merklize::cpu {
namespace {

using detail::Blueprint;
using detail::ceil_div;

// A task hashes about this much, which stays in the cache.
constexpr u64 task_bytes = u64{256} << 10;
constexpr u64 max_task_nodes = 2048;

// Ragged rows fill lanes only with rows of about their own length, so their tasks are larger, unless they are so long
// that few would be alike.
constexpr u64 max_ragged_task_rows = 16384;
constexpr u64 long_ragged_row_bytes = u64{32} << 10;
// A layer is not cut into fewer tasks than this for their sake, or that of `rows_in_a_run`.
constexpr u64 least_tasks = 16;
// Starting a thread takes about as long as this many BLAKE3 compressions.
constexpr double thread_cost = 2048;

/// A power of two of messages, which fills the lanes.
u64 task_width(u64 message_bytes) {
  return std::clamp<u64>(std::bit_floor(task_bytes / (message_bytes + 1) + 1), detail::max_lanes, max_task_nodes);
}

/// `wanted`, if that leaves tasks for many threads.
u64 sparing_threads(u64 wanted, u64 items) { return std::min(wanted, std::bit_floor(items / least_tasks)); }

/// For a layer of `count` messages, of which `bytes` are hashed.
u64 rows_per_task(const LayerRows& rows, u64 count, u64 bytes) {
  const detail::Segment& segment = rows.feed.widest_segment(rows.layer);
  if (segment.layout == Layout::ragged && segment.leaves > 0) {
    const u64 mean_bytes = (segment.offsets[segment.leaves] - segment.offsets[0]) / segment.leaves;
    if (mean_bytes >= long_ragged_row_bytes) return task_width(mean_bytes);
    return std::max(max_task_nodes, sparing_threads(max_ragged_task_rows, count));
  }
  if (rows.are_lines) return task_width(bytes);
  return std::max(task_width(bytes), sparing_threads(rows_in_a_run << std::min<u8>(segment.log_stripes, 7), count));
}

/// A leaf that is a task by itself has its chunks in the lanes.
u64 nodes_per_task(const Blueprint& blueprint, const LayerRows& rows, u64 count) {
  if (rows.feed.message(rows.layer).segments == 0) return max_task_nodes;
  const bool fills_lanes = rows.layer == 0 && blueprint.has_long_leaves && rows.are_lines;
  if (fills_lanes && blueprint.leaf_bytes >= task_bytes) return 1;
  return rows_per_task(rows, count, rows.feed.message_bytes(rows.layer));
}

/// Cuts a pass's tasks into narrow tiles that lie far apart, if it hashes bit-reversed rows.
void bundle_tiles(Pass& pass, const TileInput& input) {
  const unsigned dropped = pass.first == 0 ? input.blueprint.first_stored_layer : 0;
  const u64 nodes = input.blueprint.steps[pass.first].nodes;
  bool is_reversed = false;
  for (unsigned layer = pass.first; layer <= pass.first + dropped && layer < input.layers.size(); ++layer)
    is_reversed |= input.feed.message(layer).segments > 0 && input.feed.widest_segment(layer).is_bit_reversed;
  if (!is_reversed || !std::has_single_bit(nodes) || nodes <= pass.width || input.resumed.done > 0) return;
  // A tile that climbs through dropped layers must be wide enough to fill lanes in most of them.
  const u64 least_width =
      dropped == 0 ? 1 : std::max<u64>(u64{1} << dropped, std::min(detail::max_lanes << dropped, 128U));
  const u64 width = std::min(std::max(pass.width / rows_in_a_run, least_width), nodes);
  const u64 tiles = nodes / width;
  pass.bundled_tiles =
      std::min(tiles, std::max({pass.width / width, sparing_threads(rows_in_a_run, tiles), u64{detail::max_lanes}}));
  pass.width = width;
}

Pass pass_from(const TileInput& input, unsigned first) {
  const Blueprint& blueprint = input.blueprint;
  const std::vector<detail::Step>& steps = blueprint.steps;
  Pass pass{first, 1, nodes_per_task(blueprint, input.layers[first], steps[first].nodes)};
  if (first == 0) pass.width = std::max(pass.width, u64{1} << blueprint.first_stored_layer);
  bundle_tiles(pass, input);
  const u64 least_width = steps[first].nodes <= pass.width ? 1 : detail::max_lanes;
  // Go up while the tile fills the lanes, and at least to a layer that is stored. Rows that enter above that begin a
  // pass, which is cut to suit them.
  for (unsigned next = first + 1; next < steps.size() && steps[next].follows(steps[next - 1]); ++next, ++pass.steps) {
    if (next > blueprint.first_stored_layer && (pass.width >> pass.steps < least_width || steps[next].matrices > 0))
      break;
  }
  return pass;
}

/// In BLAKE3 compressions, for each tree.
u64 cost_of(const Pass& pass, const TileInput& input) {
  const HashInfo& hash = input.blueprint.hash.info();
  u64 cost = 0;
  for (unsigned layer = pass.first; layer < pass.first + pass.steps; ++layer)
    cost += input.blueprint.steps[layer].nodes * (input.feed.cost_of_row(layer, hash) + (layer > 0 ? hash.cost : 0));
  return cost;
}

/// Threads start one after another, so the best number grows as the square root of the work.
unsigned threads_for(u64 cost, const Options& options) {
  const double best = std::sqrt(static_cast<double>(cost) / thread_cost);
  if (best < 2) return 1;
  return static_cast<unsigned>(std::min<double>(best, options.threads == 0 ? usable_cores() : options.threads));
}

/// Calls `work(tree, first, count)` on runs of `width` of each tree's items.
void for_each_run(u64 trees, u64 items, u64 width, unsigned threads, const std::function<void(u64, u64, u64)>& work) {
  const u64 runs = ceil_div(items, width);
  parallel_for(trees * runs, threads, [&](u64 task, unsigned) {
    const u64 first = task % runs * width;
    work(task / runs, first, std::min(width, items - first));
  });
}

void run_absorb(const LaneHasher& hasher, const Feed& feed, const detail::AbsorbJob& job, const HashInfo& hash,
                const Options& options) {
  const LayerRows rows(feed, 0, job.from.skipped, job.bytes + job.rest_bytes);
  const u64 width = rows_per_task(rows, job.count, job.bytes);
  const unsigned threads = threads_for(job.trees * job.count * (job.bytes / hash.block_bytes + 1) * hash.cost, options);
  for_each_run(job.trees, job.count, width, threads, [&](u64 tree, u64 first, u64 count) {
    hasher.absorb(rows, tree, job, first, count,
                  job.digests == nullptr ? nullptr : job.digests + first * hash.digest_bytes);
  });
}

}  // namespace

unsigned available_threads() { return usable_cores(); }

void follow(const Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch, const Options& options) {
  const u64 size = blueprint.digest_bytes;
  const LaneHasher hasher(blueprint.hash, options.vectors, blueprint.node_rule);
  const PrefixPasses prefixes = prefix_passes(blueprint, scratch);
  for (const detail::AbsorbJob& job : prefixes.passes) run_absorb(hasher, feed, job, blueprint.hash.info(), options);

  const TileInput input(blueprint, feed, prefixes.resumed);
  for (unsigned layer = 0; layer < blueprint.steps.size();) {
    const Pass pass = pass_from(input, layer);
    const u64 in_first_tiles = blueprint.steps[layer].nodes / pass.bundled_tiles;
    const unsigned threads = threads_for(blueprint.trees * cost_of(pass, input), options);
    for_each_run(blueprint.trees, in_first_tiles, pass.width, threads, [&](u64 tree, u64 first, u64) {
      TileBuilder(input, hasher).build(pass, tree, first / pass.width, nodes + tree * blueprint.tree_bytes);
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
  run_absorb(LaneHasher(plan.scheme().hash, options.vectors), step.feed, step.job, plan.scheme().hash.info(), options);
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
  const LayerRows layer(feed);
  const HashInfo& hash = function.info();
  const unsigned threads =
      threads_for(shape.rows * (feed.cost_of_row(0, hash) + output_bytes / hash.block_bytes * hash.cost), options);
  for_each_run(1, shape.rows, nodes_per_task(blueprint, layer, shape.rows), threads, [&](u64, u64 first, u64 count) {
    hasher.hash_rows(layer, 0, {first, count}, output.data() + first * output_bytes, output_bytes);
  });
}

void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
              const Options& options) {
  check_merklize(function, buffer, input_offset, output_offset, parents);
  const LaneHasher hasher(function, options.vectors);
  const u64 size = function.digest_bytes();
  for_each_run(1, parents, max_task_nodes, threads_for(parents * function.info().cost, options),
               [&](u64, u64 first, u64 count) {
                 const u8* left = buffer.data() + (input_offset + 2 * first) * size;
                 hasher.hash_pairs(left, left + size, 2 * size, count, buffer.data() + (output_offset + first) * size);
               });
}

}  // namespace merklize::cpu
