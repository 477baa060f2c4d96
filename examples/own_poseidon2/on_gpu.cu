#include <merklize/gpu_make_hash.cuh>

#include "commit.hpp"
#include "table.hpp"

int main() try {
  return commit_with(merklize::gpu::make_hash<OwnPoseidon2>("own-poseidon2"), merklize::gpu::device()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
