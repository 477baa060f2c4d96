#include <merklize/verify.hpp>
#include <numeric>

#include "recipes/risc0.hpp"

#ifndef __clang_analyzer__
static_assert(__cplusplus == 201703L, "linking merklize must not raise the standard");
#endif

namespace {

using namespace merklize;

struct Transcript {
  void observe(const Bytes& digest) { root = digest; }
  void send(const Bytes& digests) { top_layer = digests; }
  [[nodiscard]] Queries queries() const { return {positions}; }

  std::vector<u64> positions = {3, 200, 77, 3};
  Bytes root, top_layer;
};

}  // namespace

int main() {
  const u64 rows = 256;
  const u64 columns = 9;
  std::vector<u32> trace(rows * columns);
  std::iota(trace.begin(), trace.end(), 0);
  const Plan plan(Scheme::plonky3(Hash::poseidon2_risc0, 2), {{rows, columns * sizeof(u32)}});
  Transcript transcript;
  Bytes opened(4 * plan.row_bytes());
  Bytes paths(4 * plan.path_bytes());
  recipes::risc0<cpu::Tree>(trace.data(), rows, columns, 4, transcript, {opened, paths});

  const cpu::Tree whole(Scheme::plonky3(Hash::poseidon2_risc0), Matrix::column_major(trace, rows, columns));
  const Verdict verdict = verify_paths(plan.commitment(transcript.top_layer), transcript.positions, opened, paths);
  return verdict && transcript.root == whole.commitment().root ? 0 : 1;
}
