// How many cores this process can keep busy.
#pragma once

#include <optional>
#include <string>

namespace merklize {

/// The tightest CPU quota of this process's control groups and their ancestors, in whole cores. `root` goes before
/// every path.
std::optional<unsigned> cpu_quota(const std::string& root = "");

/// The cores that it may run on, or its quota if that is less.
unsigned usable_cores();

}  // namespace merklize
