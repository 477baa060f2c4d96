// Every way of calling the hash headers, as a user's kernel would.
#pragma once

#include "merklize/hash/word.hpp"

namespace merklize::test {

inline constexpr unsigned own_kernel_bytes = 3000;

struct OwnKernelResults {
  /// Keyed BLAKE3 and Keccak-256 of the whole message, from its second byte.
  Array<u32, 8> at_once;
  Array<u32, 8> in_pieces;
  Array<u64, 4> keccak_at_once;
  /// Keyed BLAKE3 of the key twice, and of the key once to 64 bytes.
  Array<u32, 8> pair;
  Array<u32, 16> widened;
};

/// On the default stream. The key is the first 32 bytes of the message.
void run_own_kernel(const u8* message, OwnKernelResults* results);

}  // namespace merklize::test
