// The key of a keyed hash. It comes from a file, since other users can read a command line.
#pragma once

#include <optional>

#include "cli/arguments.hpp"
#include "merklize/hash.hpp"

namespace merklize::cli {

inline constexpr const char* key_file_name = "key-file";

Option key_file_option();

/// Reads --key-file, if it is given. It may be a pipe, so call this once. No message shows its name or its contents,
/// since either may be the key.
std::optional<Key> read_key(const Arguments& arguments);

}  // namespace merklize::cli
