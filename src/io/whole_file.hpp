// Writes a file that appears whole or not at all.
#pragma once

#include <functional>
#include <string>

#include "io/output.hpp"

namespace merklize::io {

/// Throws InvalidArgument if `write_whole_file` could not write there, or the file is read-only. Changes nothing.
void check_writable(const std::string& path);

/// Follows links, even to a file that is not there yet. A pipe or a character device is written in place.
void write_whole_file(const std::string& path, const std::function<void(Output&)>& write);

}  // namespace merklize::io
