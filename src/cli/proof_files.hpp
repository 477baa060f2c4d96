// `verify` of a file that holds one proof, or any number of them.
#pragma once

#include "cli/command.hpp"
#include "cli/verdict.hpp"

namespace merklize::cli {

/// Prints what each proof shows, and names each that fails by its line. It uses every core, and bounded memory.
Status verify_proofs(const std::string& path, const Expectation& expected, io::Output& output);

}  // namespace merklize::cli
