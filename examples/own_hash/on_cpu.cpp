#include <merklize/cpu_make_hash.hpp>

#include "bare_sha256.hpp"
#include "goldilocks_blake3.hpp"
#include "hashes.hpp"

OwnHashes own_hashes_on_cpu() {
  return {merklize::cpu::make_hash<GoldilocksBlake3>("goldilocks-blake3"),
          merklize::cpu::make_hash<BareSha256>("bare-sha256")};
}
