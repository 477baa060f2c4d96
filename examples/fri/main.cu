// FRI's commit and query phases. From the first root to the last opening, nothing leaves the GPU and nothing waits.
#include <iostream>
#include <merklize/gpu.hpp>

#include "verifier.hpp"

namespace fri {
namespace {

namespace gpu = merklize::gpu;
constexpr unsigned threads = 8;  // the length of the last codeword

/// 1 + x + x^2 + ... + x^degree, by its closed form.
__global__ void evaluate(u64* codeword, u64 degree) {
  const u64 index = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  const u64 x = point(index);
  codeword[index] =
      x == 1 ? degree + 1 : multiply(add(power(x, degree + 1), modulus - 1), power(add(x, modulus - 1), modulus - 2));
}

__global__ void absorb_root(Transcript* transcript, merklize::TreeRef tree, bool is_first) {
  if (is_first) *transcript = {};
  transcript->absorb(*reinterpret_cast<const Digest*>(tree.node(tree.geometry.top, 0)));
}

__global__ void fold_codeword(const u64* codeword, u64* next, const Transcript* transcript) {
  const u64 leaf = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  next[leaf] = fold(codeword[2 * leaf], codeword[2 * leaf + 1], leaf, transcript->challenge());
}

__global__ void draw_positions(const Transcript* transcript, const u64* constant, u64* positions) {
  Transcript last = *transcript;
  last.absorb(*constant);
  positions[threadIdx.x] = last.position(threadIdx.x);
}

Proof prove(u64 degree, cudaStream_t stream) {
  // Each codeword follows the one before.
  const gpu::DeviceBuffer codewords(sizeof(u64) << (log_length + 1), stream);
  const gpu::DeviceBuffer transcript(sizeof(Transcript), stream);
  u64* codeword = codewords.as<u64>().data();
  evaluate<<<(1U << log_length) / threads, threads, 0, stream>>>(codeword, degree);

  std::vector<gpu::Tree> trees;
  for (unsigned length = 1U << log_length; trees.size() < folds; codeword += length, length /= 2) {
    const gpu::Tree& tree = trees.emplace_back(scheme(), merklize::Matrix::row_major(codeword, length / 2, 2), stream);
    absorb_root<<<1, 1, 0, stream>>>(transcript.as<Transcript>().data(), tree.ref(), trees.size() == 1);
    fold_codeword<<<length / 2 / threads, threads, 0, stream>>>(codeword, codeword + length,
                                                                transcript.as<Transcript>().data());
  }

  const gpu::DeviceBuffer positions(queries * sizeof(u64), stream);
  draw_positions<<<1, queries, 0, stream>>>(transcript.as<Transcript>().data(), codeword, positions.as<u64>().data());
  std::vector<gpu::Opened> opened(folds);
  for (unsigned round = 0; round < folds; ++round)
    opened[round] = trees[round].open_async({.positions = positions.as<const u64>(), .shift = round});

  Proof proof;
  for (unsigned round = 0; round < folds; ++round) {
    proof.rounds.push_back({trees[round].commitment().root, gpu::download(opened[round].rows, stream),
                            gpu::download(opened[round].paths, stream)});
  }
  std::memcpy(&proof.constant, gpu::download(std::span(codeword, 1), stream).data(), sizeof(u64));
  return proof;
}

/// Prints the verdict, and says whether it is the one expected.
bool show(std::string_view what, const Proof& proof, bool should_pass) {
  const std::string fault = find_fault(proof);
  std::cout << what << ": " << (fault.empty() ? "accepted" : "refused, since " + fault) << '\n';
  return fault.empty() == should_pass;
}

}  // namespace
}  // namespace fri

int main() try {
  using namespace fri;
  constexpr u64 bound = u64{1} << folds;
  Proof proof = prove(bound - 1, cudaStreamLegacy);
  bool is_right = show("a degree under the bound", proof, true);
  proof.rounds[5].rows[0] ^= 1;
  is_right &= show("a tampered value", proof, false);
  is_right &= show("a degree at the bound", prove(bound, cudaStreamLegacy), false);
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
