#include <thrust/device_vector.h>

#include <iostream>
#include <merklize/gpu.hpp>
#include <merklize/verify.hpp>

int main() try {
  using namespace merklize;
  const u64 rows = 1 << 20;
  const u64 columns = 64;
  const thrust::device_vector<u32> trace(rows * columns, 7);

  const gpu::Tree tree(Scheme::plonky3(Hash::blake3), Matrix::column_major(trace, rows, columns), cudaStreamLegacy);
  const Commitment commitment = tree.commitment();
  const Proof proof = tree.open({3, 141'592});

  const Verdict verdict = verify(commitment, proof);  // on any CPU
  std::cout << to_hex(commitment.root) << (verdict ? " is verified" : verdict.reason) << '\n';
  return verdict ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
