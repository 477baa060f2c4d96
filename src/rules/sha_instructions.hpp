// SHA-256 on the SHA instructions of x86-64.
#pragma once

#include "merklize/detail/tables.hpp"

namespace merklize {

/// Whether the function is SHA-256, this processor has the instructions, and the function does not ask for integers.
bool uses_sha_instructions(const HashFunction& function);

#ifdef __x86_64__
// These need the instructions.

const detail::HostTable& host_table_on_sha_instructions();

/// The compressions of four messages, interleaved. The words are as FIPS 180-4 has them.
void compress_on_sha_instructions(Array<Array<u32, 8>, 4>& chains, const Array<Array<u32, 16>, 4>& blocks);
#endif

}  // namespace merklize
