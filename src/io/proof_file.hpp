// The proof file, which docs/formats.md defines.
#pragma once

#include <stdexcept>
#include <string>

#include "merklize/proof.hpp"
#include "merklize/stream.hpp"

namespace merklize::io {

inline constexpr u64 max_proof_bytes = u64{128} << 20;
inline constexpr u64 max_proof_leaves = u64{1} << 20;

struct MalformedProof : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws InvalidArgument if that many leaves, or that many bytes of text, are more than a proof file holds.
void check_proof_size(u64 leaves, u64 text_bytes);

/// One line of JSON. Throws InvalidArgument if it is more than `read_proof` takes.
std::string write_proof(const Proof& proof);

/// Throws MalformedProof at the first thing that a proof file cannot hold.
Proof read_proof(const Input& input);

}  // namespace merklize::io
