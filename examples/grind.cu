// Grinds a proof-of-work nonce with a hash inside a kernel of one's own. It needs the headers, and nothing else:
//   nvcc -I include examples/grind.cu
#include <cstdio>
#include <merklize/hash/blake3.hpp>
#include <merklize/hash/hasher.hpp>

namespace {

using merklize::Array;
using merklize::u32;
using merklize::u64;
namespace hash = merklize::hash;

using Seed = Array<u32, 8>;
constexpr u32 zero_bits = 24;
constexpr unsigned long long none = ~0ULL;

__managed__ unsigned long long least_nonce = none;

/// BLAKE3 of the nonce, keyed by the seed.
__global__ void grind(const Seed seed, u64 first) {
  const u64 nonce = first + u64{blockIdx.x} * blockDim.x + threadIdx.x;
  const Array<u32, 2> message = {static_cast<u32>(nonce), static_cast<u32>(nonce >> 32)};
  if (hash::output_of(hash::Blake3(seed), message).digest()[0] % (1U << zero_bits) == 0) atomicMin(&least_nonce, nonce);
}

}  // namespace

int main() {
  const Seed seed = hash::digest(hash::Blake3(), "a transcript", 12);
  constexpr unsigned blocks = 1 << 16;
  constexpr unsigned threads = 256;
  u64 first = 0;
  do {
    grind<<<blocks, threads>>>(seed, first);
    first += u64{blocks} * threads;
    const cudaError_t launched = cudaGetLastError();
    if (const cudaError_t status = launched == cudaSuccess ? cudaDeviceSynchronize() : launched;
        status != cudaSuccess) {
      std::printf("%s\n", cudaGetErrorString(status));
      return 3;
    }
  } while (least_nonce == none);

  // The verifier's side, from the same header: on the host, and from bytes.
  const u64 nonce = least_nonce;
  const u32 word = hash::Hasher(hash::Blake3(seed)).update(&nonce, sizeof nonce).digest()[0];
  std::printf("nonce %llu gives a first word of %08x\n", least_nonce, word);
  return word % (1U << zero_bits) == 0 ? 0 : 1;
}
