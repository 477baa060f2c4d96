#pragma once

#include "merklize/cpu.hpp"

namespace merklize::cpu {

/// As the public `sort_leaves`, with the leaves hashed by any engine.
SortedLeaves sort_leaves_on(detail::Engine& engine, const Scheme& scheme, const Sources& sources);

}  // namespace merklize::cpu
