#include "open.hpp"

#include <algorithm>

#include "gather.hpp"
#include "plan/checks.hpp"
#include "plan/segment.hpp"
#include "runtime/context.hpp"
#include "runtime/launcher.hpp"
#include "runtime/pointers.hpp"
#include "runtime/window.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

template <unsigned Most>
void launch_gather(Launcher& launcher, const GatherJob& job, const Sources& sources) {
  GatheredRows<Most> segments{};
  std::ranges::transform(sources, &segments[0], [](const Matrix& matrix) { return make_segment(matrix); });
  launcher.launch(gather_kernel<Most>(), {job.queries.positions.size() + 1, 1, gather_threads}, {&job, &segments});
}

std::vector<Bytes> download_ragged_rows(const Matrix& matrix, Span<const u64> positions, cudaStream_t stream) {
  std::vector<Bytes> rows;
  for (const u64 position : positions) {
    std::array<u64, 2> bounds{};
    copy_async(bounds.data(), matrix.offsets + position, sizeof bounds, stream);
    wait(stream);
    if (!detail::is_within(bounds[0], bounds[1], matrix.extent)) refuse_ragged_row(position, matrix.extent);
    rows.push_back(download({static_cast<const u8*>(matrix.data) + bounds[0], bounds[1] - bounds[0]}, stream));
  }
  return rows;
}

}  // namespace

void open_async(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                const Openings& openings, cuda::stream_ref stream) {
  check_open(plan, sources, nodes, queries, openings);
  if (openings.status.size() == 0)
    refuse("an opening on the GPU needs a status word, to report a position out of range");
  const u64 count = queries.positions.size();
  const u32 unit = detail::digest_unit(plan.digest_bytes());
  const Call call("open_async", stream.get());
  const Reachable reachable(stream.get());
  reachable(sources);
  reachable("the nodes", nodes.data(), unit);
  reachable("the status word", openings.status.data(), sizeof(u32));
  if (count > 0) reachable("the positions", queries.positions.address(), queries.positions.item_bytes());
  if (count * plan.path_bytes() > 0) reachable("the paths", openings.paths.data(), unit);
  if (openings.rows.size() > 0) reachable("the rows", openings.rows.data());

  const detail::Blueprint& blueprint = blueprint_of(plan);
  const GatherJob job{.nodes = plan.ref(nodes, queries.tree),
                      .queries = queries,
                      .paths = openings.paths.data(),
                      .rows = openings.rows.size() > 0 ? openings.rows.data() : nullptr,
                      .row_bytes = plan.row_bytes(),
                      .status = openings.status.data(),
                      .modulus = blueprint.hash.info().modulus,
                      .kind = blueprint.matrices,
                      .matrices = static_cast<u32>(sources.size())};
  Launcher launcher(blueprint.hash, stream.get());
  (sources.size() <= few_matrices ? launch_gather<few_matrices> : launch_gather<max_matrices>)(launcher, job, sources);
  if (count > 0 && blueprint.first_stored_layer > 0)
    launcher.scheduler().recompute_dropped(blueprint, Feed(blueprint, sources), queries, job.paths);
}

Proof prove_with(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> host_positions, u64 tree,
                 cudaStream_t stream, const MemoryResource& resource) {
  check_proof(plan, sources, host_positions);
  // One piece of memory holds the paths, the rows, and then the positions and the status.
  const bool is_ragged = plan.row_bytes() == any_length;
  const u64 count = host_positions.size();
  const u64 path_bytes = count * plan.path_bytes();
  const u64 row_bytes = is_ragged ? 0 : count * plan.row_bytes();
  const u64 positions_offset = detail::round_up(path_bytes + row_bytes, sizeof(u64));
  const u64 bytes = positions_offset + (count + 1) * sizeof(u64);
  const auto open_into = [&](u8* memory) {
    auto* positions = reinterpret_cast<u64*>(memory + positions_offset);
    open_async(plan, sources, nodes, {.positions = {positions, count}, .tree = tree},
               {{memory + path_bytes, row_bytes}, {memory, path_bytes}, {reinterpret_cast<u32*>(positions + count), 1}},
               stream);
  };
  const auto proof_of = [&](ByteView opened) {
    const ByteView paths = opened.first(path_bytes);
    if (is_ragged)
      return make_proof(plan, host_positions, download_ragged_rows(sources[0], host_positions, stream), paths);
    return make_proof(plan, host_positions, opened.last(row_bytes), paths);
  };

  if (const Window window(bytes, stream); window.data() != nullptr) {
    std::ranges::copy(host_positions, reinterpret_cast<u64*>(window.data() + positions_offset));
    open_into(window.data());
    wait(stream);
    return proof_of({window.data(), path_bytes + row_bytes});
  }
  const DeviceBuffer memory(bytes, stream, resource);
  copy_async(memory.data() + positions_offset, host_positions.data(), host_positions.size_bytes(), stream);
  open_into(memory.data());
  return proof_of(download({memory.data(), path_bytes + row_bytes}, stream));
}

Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> host_positions,
            cuda::stream_ref stream, u64 tree) {
  const Call call("prove", stream.get());
  return prove_with(plan, sources, nodes, host_positions, tree, stream.get(), kept_memory());
}

}  // namespace merklize::gpu
