#include "own_kernel.hpp"

#include "merklize/hash/blake3.hpp"
#include "merklize/hash/hasher.hpp"
#include "merklize/hash/keccak.hpp"

namespace merklize::test {
namespace {

__global__ void own_kernel(const u8* message, OwnKernelResults* results) {
  Array<u32, 8> key;
  memcpy(&key, message, sizeof key);
  const hash::Blake3 keyed(key);
  *results = {hash::digest(keyed, message + 1, own_kernel_bytes - 1),
              hash::Hasher(keyed).update(message + 1, 1024).update(message + 1025, own_kernel_bytes - 1025).digest(),
              hash::digest(hash::Keccak256(), message + 1, own_kernel_bytes - 1), hash::pair(keyed, key, key),
              hash::output_of(keyed, key).next_block()};
}

}  // namespace

void run_own_kernel(const u8* message, OwnKernelResults* results) { own_kernel<<<1, 1>>>(message, results); }

}  // namespace merklize::test
