// The calls that enqueue hashing.
#include "core/checks.hpp"
#include "rows/leaf.hpp"
#include "runtime.hpp"
#include "tiles.hpp"

namespace merklize::gpu {
namespace {

/// Where a layer lies, for the first tree and each next one.
struct LayerMemory {
  const u8* start = nullptr;
  i64 tree_stride = 0;
};

u32 leaf_bytes(const Feed& feed, const Message& message) {
  return static_cast<u32>(message.other_bytes + feed.segments()[0].matrix.shape().row_bytes);
}

Resumed hash_shared_prefixes(Launcher& launcher, const Plan& plan, const Feed& feed, Buffer scratch) {
  if (plan.shared_prefixes().empty()) return {};
  AnyRows rows = any_rows(feed);
  for (const SharedPrefix& prefix : plan.shared_prefixes()) {
    const RowsJob job{feed.message(plan.steps()[0]), plan.leaves() >> prefix.lift, plan.trees(),
                      scratch.data() + prefix.offset * sizeof(Chain), sizeof(Chain), plan.tree_scratch_bytes()};
    launch_prefix(launcher, plan.scheme().hash, job, rows, prefix);
    rows.resumed = {job.output, job.tree_stride, prefix.bytes, prefix.lift};
  }
  return rows.resumed;
}

/// Gives layer 0 if it can be had without the tile kernel.
LayerMemory take_leaves(Launcher& launcher, const Plan& plan, const Feed& feed, Buffer nodes, Buffer scratch) {
  const bool is_stored = plan.first_stored_layer() == 0;
  if (plan.has_long_leaves() && !plan.geometry().is_padded(0)) {
    const RowsJob job{feed.message(plan.steps()[0]), plan.leaves(), plan.trees(), (is_stored ? nodes : scratch).data(),
                      plan.digest_bytes(), is_stored ? plan.tree_bytes() : plan.tree_scratch_bytes()};
    launch_long_rows(launcher, plan.scheme().hash, job, any_rows(feed), leaf_bytes(feed, job.message));
    return {job.output, static_cast<i64>(job.tree_stride)};
  }
  const Segment* packed = feed.packed_digests();
  if (is_stored || packed == nullptr || packed->alignment < digest_unit(plan.digest_bytes())) return {};
  return {static_cast<const u8*>(packed->matrix.data), packed->matrix.tree_stride};
}

}  // namespace

void build_async(const Plan& plan, Sources sources, Buffer nodes, Buffer scratch, cuda::stream_ref stream) {
  check_build(plan, sources, nodes, scratch);
  check_reachable(sources);
  check_reachable("the nodes", nodes.data(), digest_unit(plan.digest_bytes()));
  if (plan.scratch_bytes() > 0) check_reachable("the scratch", scratch.data(), digest_unit(plan.digest_bytes()));

  Launcher launcher(stream.get());
  const Feed feed(plan, sources);
  const Resumed resumed = hash_shared_prefixes(launcher, plan, feed, scratch);
  const LayerMemory leaves = plan.leaves() == 0 ? LayerMemory{} : take_leaves(launcher, plan, feed, nodes, scratch);
  for (unsigned layer = leaves.start == nullptr ? 0 : 1; layer < plan.steps().size();) {
    const Pass pass = choose_pass(plan, layer, launcher.multiprocessors());
    TileLaunch tiles = describe_pass(plan, feed, pass, nodes.data());
    if (const u64 input = plan.steps()[layer].input; input != not_stored) {
      tiles.job.input = nodes.data() + input * plan.digest_bytes();
    } else {
      tiles.job.input = leaves.start;
      tiles.job.input_tree_stride = leaves.tree_stride;
    }
    launch_pass(launcher, plan.scheme().hash, feed, tiles, resumed);
    layer += pass.steps;
  }
  if (plan.is_sealed()) {
    launch_seal(launcher, plan.scheme().hash, {nodes.data() + plan.tree_bytes() - plan.digest_bytes(), plan.tree_bytes(), plan.trees(), plan.leaves(), plan.scheme().rules().seals_count});
  }
}

void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer digests, cuda::stream_ref stream) {
  hash_rows_async(function, rows, digests, function.digest_bytes(), stream);
}

void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes, cuda::stream_ref stream) {
  check_hash_rows(function, rows, output, output_bytes);
  if (rows.rows == 0) return;
  check_reachable("the output", output.data(), digest_unit(function.digest_bytes()));
  const Plan plan = leaves_plan(function, rows);
  if (output_bytes == function.digest_bytes()) {
    build_async(plan, rows, output, {}, stream);
    return;
  }
  check_reachable(rows);
  Launcher launcher(stream.get());
  const Feed feed(plan, rows);
  const RowsJob job{.message = feed.message(plan.steps()[0]), .count = plan.leaves(), .output = output.data(), .output_bytes = output_bytes};
  if (plan.has_long_leaves()) {
    launch_long_rows(launcher, function, job, any_rows(feed), leaf_bytes(feed, job.message));
  } else {
    launch_extended_rows(launcher, function, job, any_rows(feed));
  }
}

void merklize_async(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents, cuda::stream_ref stream) {
  check_merklize(function, buffer, input_offset, output_offset, parents);
  if (parents == 0) return;
  const u32 size = function.digest_bytes();
  check_reachable("the buffer", buffer.data(), digest_unit(size));
  const Pass pass = single_step();
  TileJob job{};
  job.input = buffer.data() + input_offset * size;
  job.end_tree = 1;
  job.width = pass.width;
  job.steps = 1;
  job.step[0] = {.output = buffer.data() + output_offset * size, .nodes = parents, .pairs = parents, .message = {}, .is_padded = false};
  Launcher launcher(stream.get());
  launch_digest_tiles(launcher, function, {job, (parents - 1) / pass.width + 1, pass.threads});
}

}  // namespace merklize::gpu
