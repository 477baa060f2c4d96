// The calls that enqueue hashing.
#include "core/checks.hpp"
#include "rows/leaf.hpp"
#include "runtime.hpp"
#include "tiles.hpp"

namespace merklize::gpu {
namespace {

AnyRows leaf_rows(const Plan& plan, const Feed& feed) { return any_rows(feed, plan.steps().first(1)); }

Resumed hash_shared_prefixes(Launcher& launcher, const Plan& plan, const Feed& feed, Buffer scratch) {
  if (plan.shared_prefixes().empty()) return {};
  AnyRows rows = leaf_rows(plan, feed);
  for (const SharedPrefix& prefix : plan.shared_prefixes()) {
    const RowsJob job{plan.leaves() >> prefix.lift, plan.trees(), scratch.data() + prefix.offset * sizeof(Chain),
                      sizeof(Chain), plan.tree_scratch_bytes()};
    launch_prefix(launcher, plan.scheme().hash, job, rows, prefix);
    rows.resumed = {job.output, job.tree_stride, prefix.bytes, prefix.lift};
  }
  return rows.resumed;
}

/// Gives layer 0 if it can be had without the tile kernel.
LayerMemory take_leaves(Launcher& launcher, const Plan& plan, const Feed& feed, Buffer nodes, Buffer scratch) {
  const bool is_stored = plan.first_stored_layer() == 0;
  if (plan.has_long_leaves()) {
    const RowsJob job{plan.leaves(), plan.trees(), (is_stored ? nodes : scratch).data(), plan.digest_bytes(),
                      is_stored ? plan.tree_bytes() : plan.tree_scratch_bytes()};
    if (plan.geometry().is_padded(0)) {
      check(cudaMemset2DAsync(job.output + job.count * job.output_bytes, job.tree_stride, 0, job.output_bytes,
                              job.trees, launcher.stream()),
            "padding the leaves");
    }
    launch_long_rows(launcher, plan.scheme().hash, job, leaf_rows(plan, feed), static_cast<u32>(plan.leaf_bytes()));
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
    const Pass pass = choose_pass(plan, feed, layer, launcher.multiprocessors());
    const u64 offset = plan.steps()[layer].input;
    const LayerMemory input = offset == not_stored ? leaves
                                                   : LayerMemory{nodes.data() + offset * plan.digest_bytes(),
                                                                 static_cast<i64>(plan.tree_bytes())};
    if (pass.is_summit) {
      launch_summit(launcher, plan.scheme().hash, describe_summit(plan, pass, input, nodes.data()));
    } else {
      launch_pass(launcher, plan.scheme().hash, feed, plan.steps().subspan(layer, pass.steps),
                  describe_pass(plan, pass, input, nodes.data()), resumed);
    }
    layer += pass.steps;
  }
  if (plan.is_sealed()) {
    launch_seal(launcher, plan.scheme().hash,
                {nodes.data() + plan.tree_bytes() - plan.digest_bytes(), plan.tree_bytes(), plan.trees(), plan.leaves(),
                 plan.scheme().rules().seals_count});
  }
}

void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer digests, cuda::stream_ref stream) {
  hash_rows_async(function, rows, digests, function.digest_bytes(), stream);
}

void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
                     cuda::stream_ref stream) {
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
  const RowsJob job{.count = plan.leaves(), .output = output.data(), .output_bytes = output_bytes};
  if (plan.has_long_leaves()) {
    launch_long_rows(launcher, function, job, leaf_rows(plan, feed), static_cast<u32>(plan.leaf_bytes()));
  } else {
    launch_extended_rows(launcher, function, job, leaf_rows(plan, feed));
  }
}

void merklize_async(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
                    cuda::stream_ref stream) {
  check_merklize(function, buffer, input_offset, output_offset, parents);
  if (parents == 0) return;
  const u32 size = function.digest_bytes();
  check_reachable("the buffer", buffer.data(), digest_unit(size));
  Launcher launcher(stream.get());
  launch_digest_tiles(
      launcher, function,
      describe_layer(buffer.data() + input_offset * size, buffer.data() + output_offset * size, parents, size));
}

}  // namespace merklize::gpu
