// Layers above stored ones.
#define MERKLIZE_HASH_FOR_BANKS

#include "kernels/tile.cuh"

namespace merklize::gpu {

void launch_digest_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles) {
  with_hash(function, [&](const auto& hash) { launch_tiles(launcher, hash, tiles, NoRows{}); });
}

std::span<const int> compiled_architectures() {
  static constexpr std::array built{__CUDA_ARCH_LIST__};
  return built;
}

}  // namespace merklize::gpu
