// `verify --file`: that the leaves of a valid proof are a file's.
#pragma once

#include "cli/reading.hpp"
#include "merklize/proof.hpp"

namespace merklize::cli {

/// Says what differs, if anything does. Where leaves or pairs are sorted, a leaf may be anywhere in the file.
std::optional<std::string> compare_with_file(const Commitment& commitment, const Proof& proof, const std::string& path,
                                             const Reading& reading);

}  // namespace merklize::cli
