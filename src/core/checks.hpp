// The checks of a call's arguments that builders share. Each throws InvalidArgument.
#pragma once

#include <span>
#include <string_view>

#include "merklize/plan.hpp"

namespace merklize {

/// That `available` bytes hold `count` items.
void check_size(std::string_view what, u64 available, u64 count, u64 item_bytes);

void check_position(u64 position, u64 leaves);
/// That there is a position, and that all are leaves.
void check_positions(const Plan& plan, std::span<const u64> positions);

/// That a leaf is one digest long, if leaves are prehashed.
void check_prehashed_leaf(const Scheme& scheme, u64 leaf_bytes);

/// That `bytes`, cut into leaves of `leaf_bytes`, make a tree that has these positions. Gives the number of leaves.
u64 check_chunks(const Scheme& scheme, u64 bytes, u64 leaf_bytes, std::span<const u64> positions);

void check_build(const Plan& plan, Sources sources, ConstBuffer nodes, ConstBuffer scratch);
/// That a plan is one that an Engine can build.
void check_one_tree(const Plan& plan);
void check_open(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries, const Openings& openings);
void check_merklize(const HashFunction& function, ConstBuffer buffer, u64 input_offset, u64 output_offset, u64 parents);
void check_hash_rows(const HashFunction& function, const Matrix& rows, ConstBuffer output, u64 output_bytes);

/// That ragged rows in host memory lie within their bytes, and have lengths that the scheme allows.
void check_host_offsets(const Matrix& matrix, const Scheme& scheme = {});

/// The plan that only hashes `rows`, of which there is at least one.
Plan leaves_plan(const HashFunction& function, const Matrix& rows);

}  // namespace merklize
