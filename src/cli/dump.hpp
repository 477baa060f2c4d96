// The dump that OpenZeppelin's StandardMerkleTree and SimpleMerkleTree load.
#pragma once

#include "cli/leaves.hpp"
#include "io/output.hpp"
#include "merklize/cpu.hpp"

namespace merklize::cli {

/// Throws if a dump there would destroy anything but an earlier dump, or could not be written.
void check_dump_path(const std::string& dump_path, const std::string& input_path);

/// Throws unless a dump has this very tree, which was built from its values.
void check_dumped_tree(const cpu::Tree& tree, const io::DumpedTree& dumped);

/// The tree has dropped no layer. `values` are those of the list, unless the leaves are prehashed.
void write_dump(const cpu::Tree& tree, std::span<const io::AbiType> types, const Values& values, io::Output& output);

}  // namespace merklize::cli
