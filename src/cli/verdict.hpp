// What `verify` says of one proof.
#pragma once

#include "cli/reading.hpp"
#include "merklize/verify.hpp"

namespace merklize::cli {

/// What every proof is held to.
struct Expectation {
  Commitment commitment;
  /// If it has types, each proved leaf is such a row.
  io::RowFormat rows = {};
  /// If there is one, the proved leaves are those of `file`, or of the reading's matrices.
  std::optional<Reading> reading = {};
  std::string file = {};
};

struct Outcome {
  enum class Kind : u8 { valid, wrong, malformed };

  Kind kind = Kind::wrong;
  /// The lines for standard output if it is valid, and otherwise a message.
  std::string text;
};

/// Holds a proof that the library has judged to the rest of the expectation. It uses only the leaves, their indices and
/// the count.
Outcome conclude(const Expectation& expected, const Proof& proof, const Verdict& verdict);

}  // namespace merklize::cli
