// Cuts a file of proofs into the text of each, in bounded memory.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "merklize/stream.hpp"

namespace merklize::io {

struct ProofText {
  /// Where it begins.
  u64 line;
  std::string_view text;
  /// Whether the file has no other.
  bool is_alone = false;
};

/// Gives a few megabytes of proofs at a time, in order, and none for a blank file. A proof begins on a line that begins
/// with { or follows one that ends with }, so a damaged one does not take the next with it. Throws json::Malformed at a
/// file of another kind, and at an array of proofs. One that is longer than a proof may be is given cut off, and is
/// the last.
void for_each_batch_of_proofs(const Input& input, const std::function<void(std::span<const ProofText>)>& visit);

}  // namespace merklize::io
