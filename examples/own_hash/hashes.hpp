// The two hashes as values. Only the files that define these compile the hashes' code.
#pragma once

#include <merklize/hash.hpp>

struct OwnHashes {
  merklize::HashFunction goldilocks_blake3;
  merklize::HashFunction bare_sha256;
};

OwnHashes own_hashes_on_cpu();
OwnHashes own_hashes_on_gpu();
