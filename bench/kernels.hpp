// The benchmark's own kernels. Each runs on the default stream.
#pragma once

#include "merklize/hash.hpp"

namespace merklize::bench {

/// Fills device memory with `random_word`.
void fill_async(u64* words, u64 count);

inline constexpr u64 chain_threads = u64{1} << 21;

/// Each thread hashes a chain of `links` that never leaves its registers, and stores the end in `words`, which
/// holds 64 bytes a thread. A link is a pair, or a block of a long message.
void chain_async(Hash hash, bool on_doubles, bool of_pairs, u64* words, unsigned links);

}  // namespace merklize::bench
