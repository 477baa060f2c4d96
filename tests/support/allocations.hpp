#pragma once

#include <cstdint>

namespace merklize::test {

/// How often this thread has called operator new.
std::uint64_t allocations();

}  // namespace merklize::test
