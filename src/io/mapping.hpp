// Reads a file in place, and survives its shrinking meanwhile.
#pragma once

#include <functional>

#include "merklize/bytes.hpp"

namespace merklize::io {

inline constexpr std::string_view file_shrank = "the file shrank while it was being read";

/// Calls `use` with a range of the file, which only this thread may read. Gives false if it cannot be mapped. Throws
/// InvalidArgument afterwards if a page was not there. The rest of a last page reads as zeros, so the caller must check
/// that the file has not shrunk. The first call takes over SIGBUS.
bool with_mapping(int descriptor, u64 offset, u64 bytes, const std::function<void(ByteView)>& use);

}  // namespace merklize::io
