// Input for a hash over a field, which would give a word and its remainder the same root.
#pragma once

#include "merklize/hash.hpp"

namespace merklize::cli {

/// Throws at a 32-bit word that is not under the hash's modulus, if it has one. The message has the word's byte, and
/// its row unless `row_bytes` is zero.
void check_field_words(const HashInfo& hash, ByteView bytes, u64 row_bytes = 0);

}  // namespace merklize::cli
