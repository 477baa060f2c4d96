// Checks two hashes of one's own against the verifier, and commits with them: on the CPU, or with `gpu` on the GPU.
#include <iostream>
#include <merklize/cpu.hpp>
#include <merklize/verify.hpp>
#ifdef WITH_GPU
#include <merklize/gpu_device.hpp>
#endif

#include "hashes.hpp"

namespace {

using namespace merklize;

bool commit_with(const OwnHashes& hashes, Device device) {
  bool all_hold = true;
  for (const HashFunction& mine : {hashes.goldilocks_blake3, hashes.bare_sha256}) {
    check_agreement(mine, device);
    const std::vector<u64> trace(4096, 204119536);
    const cpu::Tree tree(Scheme::plonky3(mine), Matrix::column_major(trace, 1024, 4), device);
    const Verdict verdict = verify(tree.commitment(), tree.open({7}));
    std::cout << mine.info().name << ": " << to_hex(tree.commitment().root) << ' ' << verdict.reason << '\n';
    all_hold = all_hold && verdict;
  }
  return all_hold;
}

}  // namespace

int main([[maybe_unused]] int argc, [[maybe_unused]] char** argv) try {
#ifdef WITH_GPU
  if (argc > 1 && std::string_view(argv[1]) == "gpu") return commit_with(own_hashes_on_gpu(), gpu::device()) ? 0 : 1;
#endif
  return commit_with(own_hashes_on_cpu(), cpu::device()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
