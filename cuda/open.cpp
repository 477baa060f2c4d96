#include "open.hpp"

#include <algorithm>

#include "core/checks.hpp"
#include "runtime.hpp"
#include "tiles.hpp"

namespace merklize::gpu {
namespace {

/// A block for each query builds the subtree around it, and writes the siblings in the layers that are not stored.
void recompute_dropped(Launcher& launcher, const Plan& plan, Sources sources, const GatherJob& gather) {
  const Feed feed(plan, sources);
  const u32 width = 1U << plan.first_stored_layer();
  TileLaunch tiles = describe_pass(plan, {0, plan.first_stored_layer(), width}, {}, nullptr);
  tiles.tiles = gather.count;
  tiles.job.first_tree = static_cast<u32>(gather.tree);
  tiles.job.end_tree = tiles.job.first_tree + 1;
  AnyRows rows = any_rows(feed, plan.steps().first(plan.first_stored_layer()));
  rows.walk = Walk::queries;
  rows.queries = gather.queries;
  launch_with_any_rows(launcher, plan.scheme().hash, tiles, rows);
}

std::vector<Bytes> download_ragged_rows(const Matrix& matrix, u64 tree, std::span<const u64> positions,
                                        cuda::stream_ref stream) {
  std::vector<Bytes> rows;
  for (const u64 position : positions) {
    std::array<u64, 2> bounds{};
    copy_async(bounds.data(), matrix.offsets + position, sizeof bounds, stream);
    wait(stream);
    const u8* start = cell(matrix, static_cast<i64>(tree) * matrix.tree_stride, 0) + bounds[0];
    rows.push_back(download({start, bounds[1] - bounds[0]}, stream));
  }
  return rows;
}

}  // namespace

void open_async(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries, const Openings& openings,
                cuda::stream_ref stream) {
  check_open(plan, sources, nodes, queries, openings);
  if (openings.status.size() == 0)
    refuse("an opening on the GPU needs a status word, to report a position out of range");
  const u64 count = queries.positions.size();
  const u32 unit = digest_unit(plan.digest_bytes());
  check_reachable(sources);
  check_reachable("the nodes", nodes.data(), unit);
  check_reachable("the status word", openings.status.data(), sizeof(u32));
  if (count > 0) check_reachable("the positions", queries.positions.data(), sizeof(u64));
  if (count * plan.path_bytes() > 0) check_reachable("the paths", openings.paths.data(), unit);
  if (openings.rows.size() > 0) check_reachable("the rows", openings.rows.data());

  GatherJob job{.nodes = plan.ref(nodes, queries.tree),
                .tree = queries.tree,
                .queries = {queries.positions.data(), queries.shift, openings.paths.data(), plan.path_bytes()},
                .count = count,
                .status = openings.status.data(),
                .rows = openings.rows.size() > 0 ? openings.rows.data() : nullptr,
                .row_bytes = plan.row_bytes(),
                .kind = plan.scheme().rules().matrices,
                .matrices = static_cast<u32>(sources.size()),
                .matrix = {}};
  std::ranges::copy(sources, &job.matrix[0]);
  Launcher launcher(stream.get());
  launch_gather(launcher, job);
  if (count > 0 && plan.first_stored_layer() > 0) recompute_dropped(launcher, plan, sources, job);
}

Opened open_into_new_memory(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries,
                            cuda::stream_ref stream) {
  const u64 count = queries.positions.size();
  Opened opened{{plan.row_bytes() == any_length ? 0 : count * plan.row_bytes(), stream},
                {count * plan.path_bytes(), stream},
                {sizeof(u32), stream}};
  open_async(plan, sources, nodes, queries, {opened.rows, opened.paths, opened.status.as<u32>()}, stream);
  return opened;
}

Proof prove(const Plan& plan, Sources sources, ConstBuffer nodes, std::span<const u64> host_positions,
            cuda::stream_ref stream, u64 tree) {
  check_positions(plan, host_positions);
  const DeviceBuffer positions(host_positions.size_bytes(), stream);
  copy_async(positions.data(), host_positions.data(), positions.size(), stream);
  const Opened opened =
      open_into_new_memory(plan, sources, nodes, {.positions = positions.as<const u64>(), .tree = tree}, stream);
  const Bytes paths = download(opened.paths, stream);
  if (plan.row_bytes() == any_length)
    return make_proof(plan, host_positions, download_ragged_rows(sources[0], tree, host_positions, stream), paths);
  return make_proof(plan, host_positions, download(opened.rows, stream), paths);
}

}  // namespace merklize::gpu
