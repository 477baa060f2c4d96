// Deals a plan's tiles, or a batch's rows, out to threads.
#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "core/checks.hpp"
#include "cpu/parallel.hpp"
#include "cpu/tile.hpp"
#include "merklize/cpu.hpp"

namespace merklize::cpu {
namespace {

// A task hashes about this much: it stays in the cache, and is worth starting a thread for.
constexpr u64 task_bytes = u64{256} << 10;
constexpr u64 max_task_nodes = 2048;

/// A power of two of messages, which fills the lanes.
u64 task_width(u64 message_bytes) {
  if (message_bytes == any_length) return max_task_nodes;
  return std::clamp<u64>(std::bit_floor(task_bytes / (message_bytes + 1) + 1), max_lanes, max_task_nodes);
}

u64 count_tasks(u64 items, u64 width) { return (items + width - 1) / width; }

Pass pass_from(const Plan& plan, unsigned first) {
  const std::span<const Step> steps = plan.steps();
  Pass pass{first, first, first == 0 ? task_width(plan.row_bytes()) : max_task_nodes};
  if (first == 0 && plan.has_long_leaves() && plan.row_bytes() >= task_bytes) pass.width = 1;
  if (first == 0) pass.width = std::max(pass.width, u64{1} << plan.first_stored_layer());
  const bool is_one_tile = steps[first].nodes <= pass.width;
  // Go up while the tile fills the lanes, and at least to a layer that is stored.
  for (; pass.last + 1 < steps.size() && steps[pass.last + 1].follows(steps[pass.last]); ++pass.last) {
    const u64 next_width = pass.width >> (pass.last + 1 - first);
    if (pass.last >= plan.first_stored_layer() && next_width < (is_one_tile ? 1 : max_lanes)) break;
  }
  return pass;
}

void for_each_run(u64 count, u64 width, const Options& options, const std::function<void(u64 first, u64 count)>& work) {
  parallel_for(count_tasks(count, width), options.threads,
               [&](u64 task, unsigned) { work(task * width, std::min(width, count - task * width)); });
}

void hash_shared_prefixes(const Plan& plan, const Feed& feed, const BatchHasher& hasher, Buffer scratch,
                          const Options& options) {
  for (u64 tree = 0; tree < plan.trees() && !plan.shared_prefixes().empty(); ++tree) {
    u8* states = scratch.data() + tree * plan.tree_scratch_bytes();
    RowsJob job{.feed = feed,
                .message = feed.message(plan.steps()[0]),
                .tree = tree,
                .output_bytes = sizeof(Chain),
                .scratch = states};
    for (const SharedPrefix& prefix : plan.shared_prefixes()) {
      job.resumed = std::exchange(job.until, &prefix);
      for_each_run(plan.leaves() >> prefix.lift, task_width(prefix.bytes), options, [&](u64 first, u64 count) {
        hasher.hash_rows(job, first, count, states + (prefix.offset + first) * sizeof(Chain));
      });
    }
  }
}

}  // namespace

void build(const Plan& plan, Sources sources, Buffer nodes, Buffer scratch, const Options& options) {
  check_build(plan, sources, nodes, scratch);
  for (const Matrix& matrix : sources) check_host_offsets(matrix, plan.scheme());
  const Feed feed(plan, sources);
  const BatchHasher hasher(plan.scheme(), options.vectors);
  hash_shared_prefixes(plan, feed, hasher, scratch, options);

  for (unsigned layer = 0; layer < plan.steps().size();) {
    const Pass pass = pass_from(plan, layer);
    const u64 tiles = count_tasks(plan.steps()[layer].nodes, pass.width);
    parallel_for(tiles * plan.trees(), options.threads, [&](u64 task, unsigned) {
      const u64 tree = task / tiles;
      TileBuilder(plan, feed, hasher)
          .build(pass, tree, task % tiles, nodes.data() + tree * plan.tree_bytes(),
                 scratch.data() + tree * plan.tree_scratch_bytes());
    });
    layer = pass.last + 1;
  }
  for (u64 tree = 0; tree < plan.trees() && plan.is_sealed(); ++tree) {
    u8* root = nodes.data() + (tree + 1) * plan.tree_bytes() - plan.digest_bytes();
    const u8* top = plan.leaves() == 0 ? nullptr : root - plan.digest_bytes();
    std::memcpy(root, sealed_root(plan.scheme(), plan.leaves(), top).data(), plan.digest_bytes());
  }
}

void hash_rows(const HashFunction& function, const Matrix& rows, Buffer digests, const Options& options) {
  hash_rows(function, rows, digests, function.digest_bytes(), options);
}

void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
               const Options& options) {
  check_hash_rows(function, rows, output, output_bytes);
  check_host_offsets(rows);
  if (rows.rows == 0) return;
  const Plan plan = leaves_plan(function, rows);
  const Feed feed(plan, rows);
  const BatchHasher hasher(plan.scheme(), options.vectors);
  const RowsJob job{.feed = feed, .message = feed.message(plan.steps()[0]), .output_bytes = output_bytes};
  for_each_run(plan.leaves(), pass_from(plan, 0).width, options, [&](u64 first, u64 count) {
    hasher.hash_rows(job, first, count, output.data() + first * output_bytes);
  });
}

void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
              const Options& options) {
  check_merklize(function, buffer, input_offset, output_offset, parents);
  const BatchHasher hasher(Scheme::plain(function), options.vectors);
  const u64 size = function.digest_bytes();
  for_each_run(parents, max_task_nodes, options, [&](u64 first, u64 count) {
    const u8* left = buffer.data() + (input_offset + 2 * first) * size;
    hasher.hash_pairs(left, left + size, 2 * size, count, buffer.data() + (output_offset + first) * size);
  });
}

}  // namespace merklize::cpu
