// The checks of a call's arguments that both builders make. Each throws InvalidArgument.
#pragma once

#include <span>
#include <string_view>

#include "merklize/plan.hpp"

namespace merklize {

/// That `available` bytes hold `count` items.
void check_size(std::string_view what, u64 available, u64 count, u64 item_bytes);

/// That there is a position, and that all are leaves.
void check_positions(const Plan& plan, std::span<const u64> positions);

void check_build(const Plan& plan, Sources sources, ConstBuffer nodes, ConstBuffer scratch);
void check_open(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries, const Openings& openings);
void check_merklize(const HashFunction& function, ConstBuffer buffer, u64 input_offset, u64 output_offset, u64 parents);
void check_hash_rows(const HashFunction& function, const Matrix& rows, ConstBuffer output, u64 output_bytes);

/// That ragged rows in host memory lie within their bytes, and have lengths that the scheme allows.
void check_host_offsets(const Matrix& matrix, const Scheme& scheme = {});

/// The plan that only hashes `rows`, of which there is at least one.
Plan leaves_plan(const HashFunction& function, const Matrix& rows);

}  // namespace merklize
