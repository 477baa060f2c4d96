// From an input to its root and a proof: in a stream where the rules allow, and otherwise in memory.
#pragma once

#include "cli/devices.hpp"
#include "cli/request.hpp"
#include "merklize/shard.hpp"

namespace merklize::cli {

/// `indices` count in the input, and may be none.
Committed commit(const std::string& path, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Devices& devices);

/// The files that a command reads. With matrices, that is one name for them all.
std::vector<std::string> input_names(const Arguments& arguments);

}  // namespace merklize::cli
