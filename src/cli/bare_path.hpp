// `verify` of a bare path, whose leaf and index come from the command line.
#pragma once

#include "cli/command.hpp"
#include "cli/verdict.hpp"

namespace merklize::cli {

OptionGroup bare_path_options();
/// Whether an option gives a leaf.
bool has_bare_path(const Arguments& arguments);

Status verify_bare_path(const std::string& path, const Expectation& expected, const Arguments& arguments,
                        io::Output& output);

}  // namespace merklize::cli
