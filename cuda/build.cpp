// The calls that enqueue hashing.
#include "build.hpp"

#include "gather.hpp"
#include "plan/batches.hpp"
#include "plan/blueprint.hpp"
#include "plan/checks.hpp"
#include "runtime/context.hpp"
#include "runtime/launcher.hpp"
#include "runtime/pointers.hpp"

namespace merklize::gpu {

using detail::digest_unit;

void load_kernels(const HashFunction& function) {
  const Call call("load_kernels", cudaStreamLegacy);
  Launcher(function, cudaStreamLegacy)
      .load(std::array{gather_kernel<few_matrices>(), gather_kernel<max_matrices>(), find_bad_row_kernel()});
}

void enqueue_build(const detail::Blueprint& blueprint, const Feed& feed, u8* nodes, u8* scratch, cudaStream_t stream) {
  Launcher(blueprint.hash, stream).scheduler().build(blueprint, feed, nodes, scratch);
}

void build_async(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch, cuda::stream_ref stream) {
  check_build(plan, sources, nodes, scratch);
  check_unseen_leaves(plan);
  const Call call("build_async", stream.get());
  const Reachable reachable(stream.get());
  reachable(sources);
  reachable("the nodes", nodes.data(), digest_unit(plan.digest_bytes()));
  u8* room = plan.scratch_bytes() > 0 && scratch.size() > 0 ? scratch.data() : nullptr;
  if (room != nullptr) reachable("the scratch", room, buffer_alignment);
  enqueue_build(blueprint_of(plan), Feed(blueprint_of(plan), sources), nodes.data(), room, stream.get());
}

void absorb_async(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes, cuda::stream_ref stream) {
  const detail::BatchStep step(batches, batch, states, nodes, true);
  const Call call("absorb_async", stream.get());
  const Reachable reachable(stream.get());
  reachable(batch.columns);
  reachable("the states", states.data(), buffer_alignment);
  reachable("the nodes", nodes.data(), digest_unit(batches.plan().digest_bytes()));
  Launcher(batches.plan().scheme().hash, stream.get()).scheduler().absorb(step.feed, step.job);
  step.commit(batches);
}

void build_async(const ColumnBatches& batches, const Sources& shorter, Buffer nodes, cuda::stream_ref stream) {
  const Feed feed = detail::BatchStep::feed_above(batches, shorter, nodes);
  const Call call("build_async", stream.get());
  const Reachable reachable(stream.get());
  reachable(shorter);
  reachable("the nodes", nodes.data());
  enqueue_build(blueprint_of(batches.plan()), feed, nodes.data(), nullptr, stream.get());
}

void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer digests, cuda::stream_ref stream) {
  hash_rows_async(function, rows, digests, function.digest_bytes(), stream);
}

void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
                     cuda::stream_ref stream) {
  const MatrixShape shape = check_rows(function, rows, output_bytes);
  check_unseen_rows(function, shape.row_bytes);
  check_buffer("the output", output, shape.rows, output_bytes);
  if (shape.rows == 0) return;
  const Call call("hash_rows_async", stream.get());
  const Reachable reachable(stream.get());
  reachable(rows);
  reachable("the output", output.data(), digest_unit(function.digest_bytes()));
  const detail::Blueprint blueprint = rows_blueprint(function, shape);
  const Feed feed(blueprint, rows);
  if (output_bytes == function.digest_bytes()) {
    enqueue_build(blueprint, feed, output.data(), nullptr, stream.get());
  } else {
    Launcher(function, stream.get()).scheduler().extend(blueprint, feed, output.data(), output_bytes);
  }
}

void merklize_async(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
                    cuda::stream_ref stream) {
  check_merklize(function, buffer, input_offset, output_offset, parents);
  if (parents == 0) return;
  const u32 size = function.digest_bytes();
  const Call call("merklize_async", stream.get());
  Reachable(stream.get())("the buffer", buffer.data(), digest_unit(size));
  Launcher(function, stream.get())
      .scheduler()
      .hash_pairs(size, buffer.data() + input_offset * size, buffer.data() + output_offset * size, parents);
}

}  // namespace merklize::gpu
