#include <merklize/gpu_make_hash.cuh>

#include "bare_sha256.hpp"
#include "goldilocks_blake3.hpp"
#include "hashes.hpp"

OwnHashes own_hashes_on_gpu() {
  return {merklize::gpu::make_hash<GoldilocksBlake3>("goldilocks-blake3"),
          merklize::gpu::make_hash<BareSha256>("bare-sha256")};
}
