// The verifier of the FRI example. It needs no GPU.
#pragma once

#include <cstring>
#include <merklize/verify.hpp>

#include "protocol.hpp"

namespace fri {

/// Why the proof fails, or nothing.
inline std::string find_fault(const Proof& proof) {
  if (proof.rounds.size() != folds) return "the number of rounds is wrong";
  Transcript transcript{};
  std::vector<u64> challenges;
  for (const Round& round : proof.rounds) {
    Digest root{};
    if (round.root.size() != sizeof root) return "a root is not one digest";
    std::memcpy(&root, round.root.data(), sizeof root);
    transcript.absorb(root);
    challenges.push_back(transcript.challenge());
  }
  transcript.absorb(proof.constant);

  std::vector<u64> folded(queries);
  for (unsigned number = 0; number < folds; ++number) {
    const Round& round = proof.rounds[number];
    std::vector<u64> leaves(queries);
    for (u32 query = 0; query < queries; ++query) leaves[query] = transcript.position(query) >> number;
    const merklize::Commitment commitment{
        scheme(), {{u64{1} << (log_length - 1 - number), 2 * sizeof(u64)}}, round.root};
    if (const auto verdict = merklize::verify_paths(commitment, leaves, round.rows, round.paths); !verdict)
      return verdict.reason;

    for (u32 query = 0; query < queries; ++query) {
      Array<u64, 2> values{};
      std::memcpy(&values, &round.rows[query * sizeof values], sizeof values);
      if (values[0] >= modulus || values[1] >= modulus) return "a value is not in the field";
      if (number > 0 && values[transcript.position(query) >> (number - 1) & 1] != folded[query])
        return "a codeword is not the fold of the one before";
      folded[query] = fold(values[0], values[1], leaves[query], challenges[number]);
    }
  }
  return folded == std::vector<u64>(queries, proof.constant) ? "" : "the last codeword is not constant";
}

}  // namespace fri
