// What a HashFunction may be, and its operations on the host.
#pragma once

#include "merklize/detail/tables.hpp"

namespace merklize {

const detail::HostTable& host_table_of(const HashFunction& function);

/// Throws unless the hash takes this key and this mask.
void check_parameters(const HashFunction& function);
/// Also throws unless it can give this much output.
void check_output(const HashFunction& function, u64 output_bytes);

}  // namespace merklize
