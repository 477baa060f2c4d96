// From an input to its root and a proof: in a stream where the rules allow, and otherwise in memory.
#pragma once

#include "cli/devices.hpp"
#include "cli/leaves.hpp"
#include "merklize/cpu.hpp"
#include "merklize/shard.hpp"

namespace merklize::cli {

/// For `build_tree`, when every node is wanted.
inline constexpr u64 all_leaves = ~u64{0};

/// Stores only the layers that are worth keeping to open `opened` leaves. The leaves must outlive the tree. Throws if
/// they came from a dump of another tree.
cpu::Tree build_tree(const Scheme& scheme, const Leaves& leaves, Devices& devices, u64 opened);

/// `indices` count in the input, and may be none. The commitment's shape has the size of the leaves, if they all have
/// one. A complaint names the input.
Committed commit(const std::string& path, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Devices& devices);

}  // namespace merklize::cli
