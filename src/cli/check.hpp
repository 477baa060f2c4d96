// Saved lists of roots.
#pragma once

#include "cli/command.hpp"
#include "cli/reading.hpp"

namespace merklize::cli {

json::RootRecord make_record(const std::string& name, const Commitment& commitment, const Reading& reading,
                             const Arguments& arguments);

/// `root --check`, of lines of "HEX  NAME" or of JSON records.
Status check_list(const std::string& path, const Arguments& arguments, io::Output& output);

}  // namespace merklize::cli
