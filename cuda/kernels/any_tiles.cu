#include "kernels/any_rows.cuh"

namespace merklize::gpu {

void launch_any_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles, const AnyRows& rows) {
  with_hash(function, [&](const auto& hash) { launch_tiles(launcher, hash, tiles, AnyLeaves<false>{rows}); });
}

}  // namespace merklize::gpu
