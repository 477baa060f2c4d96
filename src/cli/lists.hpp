// Reads a list of any kind as leaves.
#pragma once

#include "cli/reading.hpp"
#include "io/json_dump.hpp"

namespace merklize::cli {

struct ListSink {
  io::LeafSink leaf;
  /// Optional. It gets each row of a typed list, after its leaf.
  io::RowSink row = {};
  /// Whether the caller keeps every leaf. If not, only so many rows are compared for repeats.
  bool holds_all = false;
};

/// Says on standard error if it skips a header, if rows repeat an address, or if a string has stray spaces. Gives the
/// tree of a list that is a dump.
std::optional<io::DumpedTree> read_list(const Input& input, const Scheme& scheme, const Reading& reading,
                                        const ListSink& sink);

/// Throws what `read_list` would, and prints nothing. So many leaves at the start are known to be valid.
void check_list_of_leaves(const Input& input, const Scheme& scheme, Reading reading, u64 valid_leaves);

}  // namespace merklize::cli
