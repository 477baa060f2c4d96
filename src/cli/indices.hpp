// The option that names leaves by their place in the input.
#pragma once

#include "cli/arguments.hpp"

namespace merklize::cli {

Option index_option();
std::vector<u64> parse_indices(const Arguments& arguments);

}  // namespace merklize::cli
