// Reads any bytes as a proof, and verifies it against a tree of each scheme. No false proof may pass.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <numeric>

#include "merklize/cpu.hpp"
#include "merklize/json.hpp"
#include "merklize/verify.hpp"
#include "support/message.hpp"
#include "support/spelling.hpp"

namespace merklize {
namespace {

struct Truth {
  Commitment commitment;
  /// Of every leaf.
  Proof proof;
};

/// With MERKLIZE_FUZZ_SEEDS set, also writes honest proofs into that folder.
std::vector<Truth> make_truths() {
  Bytes data(256);
  std::iota(data.begin(), data.end(), 0);
  const auto rows = [&](u64 count, u64 bytes) { return Matrix::row_major(data, count, bytes); };
  const std::vector<std::pair<Scheme, std::vector<Matrix>>> trees = {
      {Scheme::counted(), {rows(7, 2)}},
      {Scheme::plain(Hash::blake3_192, 1).with_sorted_pairs(), {rows(7, 2)}},
      {Scheme::plonky3(Hash::keccak_u64, 1), {rows(3, 1), rows(5, 2)}},
      {Scheme::winterfell(Hash::blake3, 2), {rows(8, 3)}},
      {Scheme::stwo(3), {rows(8, 4), rows(2, 4)}},
      {Scheme::openzeppelin(LeafOrder::as_given), {rows(6, 2)}},
      {Scheme::rfc6962().with_prehashed_leaves(), {rows(5, 32)}},
  };
  const char* seeds = std::getenv("MERKLIZE_FUZZ_SEEDS");  // NOLINT(concurrency-mt-unsafe)
  std::vector<Truth> truths;
  for (const auto& [scheme, sources] : trees) {
    const cpu::Tree tree(scheme, sources);
    std::vector<u64> all(tree.plan().leaves());
    std::iota(all.begin(), all.end(), 0);
    Truth& truth = truths.emplace_back(Truth{tree.commitment(), tree.open(all)});
    if (scheme.rules().needs == Needs::nothing) truth.commitment.shape.clear();
    for (u64 count = 1; seeds != nullptr && count < 4; ++count) {
      std::ofstream(concat(seeds, "/", scheme.rules().name, count))
          << json::write_proof(tree.open(std::span(all).last(count)));
    }
  }
  return truths;
}

bool is_true(const Proof& proof, Claim claim, const Proof& all) {
  for (std::size_t i = 0; i < proof.indices.size(); ++i) {
    const bool holds = claim == Claim::positions ? proof.leaves[i] == all.leaves.at(proof.indices[i])
                                                 : std::ranges::count(all.leaves, proof.leaves[i]) > 0;
    if (!holds) return false;
  }
  return claim != Claim::positions || proof.leaf_count == all.leaf_count;
}

const std::vector<Truth>& truths() {
  static const std::vector<Truth> all = make_truths();
  return all;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) { return truths().empty() ? 1 : 0; }

extern "C" int LLVMFuzzerTestOneInput(const u8* data, std::size_t size) try {
  const Proof proof = json::read_proof(text_of({data, size}));
  for (const Truth& truth : truths()) {
    const Verdict verdict = verify(truth.commitment, proof);
    if (verdict ? !is_true(proof, verdict.claim, truth.proof) : verdict.reason.empty()) std::abort();
  }
  return 0;
} catch (const json::Malformed&) {
  return 0;
}
// NOLINTEND(readability-identifier-naming)

}  // namespace merklize
