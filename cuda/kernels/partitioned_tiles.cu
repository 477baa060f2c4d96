// Leaves that are hashed twice over. They have a kernel of their own, so that other leaves do not pay its registers.
#include "kernels/any_rows.cuh"

namespace merklize::gpu {

void launch_partitioned_tiles(Launcher& launcher, const HashFunction& function, const TileLaunch& tiles,
                              const AnyRows& rows) {
  with_hash(function, [&]<class H>(const H& hash) {
    if constexpr (may_partition<H>) launch_tiles(launcher, hash, tiles, AnyLeaves<true>{rows});
  });
}

}  // namespace merklize::gpu
