// The C++ of the manual, so that the build compiles it. cli/test_manual.py checks that the two agree.
#include "merklize/cpu.hpp"
#include "merklize/gpu.hpp"
#include "merklize/hash/contract.hpp"
#include "merklize/hash/poseidon2.hpp"
#include "merklize/json.hpp"
#include "merklize/merklize.h"
#include "merklize/stream.hpp"
#include "merklize/verify.hpp"

// NOLINTBEGIN(misc-use-internal-linkage): it is compiled, and never called
namespace merklize::test {

Committed streams(Span<const ByteView> pieces) {
  Device device = gpu::device();  // or cpu::device()
  Stream stream(Scheme::counted(), device, {.leaf_bytes = 4096, .positions = {7}});
  for (const ByteView piece : pieces) stream.write(piece);
  const auto [commitment, proof] = stream.finish();
  return {commitment, proof};
}

Committed sharded(const Scheme& scheme, const Shape& whole_shape, LeafRange range, const Matrix& own_rows,
                  std::vector<Shard>& shards, cuda::stream_ref stream) {
  const gpu::Tree part(scheme.unsealed(), own_rows, stream);
  shards.push_back({scheme, range, part.commitment().root, part.open({0})});
  const auto [commitment, proof] = merge(scheme, whole_shape, shards);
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

Proof sorted(const Bytes& encoded_rows) {
  const cpu::Tree tree(Scheme::openzeppelin(LeafOrder::by_digest), Matrix::chunks(encoded_rows, 64));
  const Proof proof = tree.open({0});  // the first row as it was given, which is now at tree.position(0)
  return proof;                        // NOLINT(performance-no-automatic-move)
}

void in_batches(const Plan& plan, u64 columns, Matrix (*extend_columns)(u64, u64), Buffer nodes,
                cuda::stream_ref stream) {
  ColumnBatches batches(plan);
  const gpu::DeviceBuffer states(batches.state_bytes(), stream);
  for (u64 first = 0; first < columns; first += 8) {
    gpu::absorb_async(batches, {extend_columns(first, 8), first}, states, nodes, stream);
  }
  gpu::build_async(batches, {}, nodes, stream);
}

Claim from_files(std::string_view trusted_record, std::string_view proof_text) {
  const Commitment commitment = json::commitment_of(json::read_record(trusted_record));
  const Verdict verdict = verify(commitment, json::read_proof(proof_text));
  return verdict.claim;
}

struct Resource {
  void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment);
  void deallocate(cuda::stream_ref stream, void* address, std::size_t bytes, std::size_t alignment);
};

Commitment from_a_resource(const Scheme& scheme, const Sources& sources, cuda::stream_ref stream, Resource& resource) {
  const gpu::Tree tree(scheme, sources, stream, {}, resource);
  return tree.commitment();
}

void masked() {
  const Scheme stone = Scheme::plain(HashFunction(Hash::keccak256).masked(Mask::first(20)));
  check_scheme(stone);
}

constexpr hash::poseidon2::RoundConstants my_round_constants{};

struct MySet {
  static constexpr hash::poseidon2::Outline outline{hash::poseidon2::koala_bear, 16, 3, 13, hash::poseidon2::Block::a};
  static constexpr hash::poseidon2::Parameters parameters{outline, plonky3_diagonal(outline), 1, my_round_constants};
};
using MyPoseidon2 = hash::Poseidon2<MySet>;
static_assert(hash::TreeHash<MyPoseidon2>);

// NOLINTBEGIN(modernize-use-nullptr): this is also C
merklize_status with_options(merklize_scheme scheme, merklize_shape shape, merklize_plan*& plan,
                             merklize_sizes& sizes) {
  merklize_options* options = NULL;
  merklize_status status = merklize_options_create(&options);
  if (status == MERKLIZE_OK) status = merklize_options_set(options, MERKLIZE_MASK_FIRST, 20);
  if (status == MERKLIZE_OK) status = merklize_plan_create_with(&scheme, options, &shape, 1, &plan, &sizes);
  merklize_options_destroy(options);
  return status;
}
// NOLINTEND(modernize-use-nullptr)

}  // namespace merklize::test
// NOLINTEND(misc-use-internal-linkage)
