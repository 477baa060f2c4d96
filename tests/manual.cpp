// The C++ of the manual, so that the build compiles it. cli/test_manual.py checks that the two agree.
#include "merklize/gpu.hpp"
#include "merklize/stream.hpp"

// NOLINTBEGIN(misc-use-internal-linkage): it is compiled, and never called
namespace merklize::test {

Committed streams(std::span<const ByteView> pieces) {
  Device device = gpu::device();  // or cpu::device()
  Stream stream(Scheme::counted(), device, {.leaf_bytes = 4096, .positions = {7}});
  for (const ByteView piece : pieces) stream.write(piece);
  const auto [commitment, proof] = stream.finish();
  return {commitment, proof};
}

Committed sharded(const Scheme& scheme, u64 leaves, LeafRange range, const Matrix& own_rows, std::vector<Shard>& shards,
                  cuda::stream_ref stream) {
  const gpu::Tree part(scheme.unsealed(), own_rows, stream);
  shards.push_back({scheme, range, part.commitment().root, part.open({0})});
  const auto [commitment, proof] = merge(scheme, leaves, shards);
  return {commitment, proof};
}

struct Prover {
  Scheme scheme;
  std::vector<Matrix> sources;
  Buffer nodes, scratch, rows, paths;
  Memory<const u64> queries;
  Memory<u32> status;
  std::vector<u64> host_positions;
  Bytes host_rows, host_paths;

  [[nodiscard]] std::pair<ConstBuffer, Proof> in_own_memory(unsigned round, cuda::stream_ref stream) const {
    const Plan plan(scheme, shape_of(sources), {.dropped_layers = 5});
    gpu::build_async(plan, sources, nodes, scratch, stream);  // plan.node_bytes(), plan.scratch_bytes()
    const ConstBuffer cap = plan.cap(nodes);                  // still on the device
    gpu::open_async(plan, sources, nodes, {.positions = queries, .shift = round}, {rows, paths, status}, stream);
    const Proof proof = make_proof(plan, host_positions, host_rows, host_paths);
    return {cap, proof};
  }
};

}  // namespace merklize::test
// NOLINTEND(misc-use-internal-linkage)
