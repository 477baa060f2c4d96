// Checks the hash on a device, and commits with it.
#pragma once

#include <iostream>
#include <merklize/cpu.hpp>
#include <merklize/verify.hpp>
#include <numeric>

inline bool commit_with(const merklize::HashFunction& mine, merklize::Device device) {
  using namespace merklize;
  check_agreement(mine, device);
  std::vector<u32> trace(64 * 11);
  std::iota(trace.begin(), trace.end(), 0);
  const cpu::Tree tree(Scheme::plonky3(mine), Matrix::column_major(trace, 64, 11), device);
  const std::string root = to_hex(tree.commitment().root);
  std::cout << root << '\n';
  // Compare with a root from your prover's own code. This one is from a separate, plain implementation.
  return root == "696f370a0bfdbe779bd6a320877e524b0913da28886d4c77acdedf26858a1e29" &&
         verify(tree.commitment(), tree.open({7}));
}
