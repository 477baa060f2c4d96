// A bare path, as a claim page or a log gives it: a JSON array of digests, or one a line.
#pragma once

#include <string_view>

#include "merklize/bytes.hpp"

namespace merklize::io {

/// No tree is so deep that its paths need more.
inline constexpr u64 max_path_file_bytes = u64{1} << 20;

/// Gives the digests joined, which may be none. Throws InvalidArgument unless each has this size.
Bytes parse_path(std::string_view text, unsigned digest_bytes);

}  // namespace merklize::io
