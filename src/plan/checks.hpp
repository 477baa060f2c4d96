// The checks of a call's arguments that builders share. None reads the caller's memory, and each throws
// InvalidArgument.
#pragma once

#include <string_view>

#include "merklize/plan.hpp"

namespace merklize {

/// That `available` bytes hold `count` items.
void check_size(std::string_view what, u64 available, u64 count, u64 item_bytes);
void check_buffer(std::string_view what, ConstBuffer buffer, u64 count, u64 item_bytes);

void check_tree(const Plan& plan, u64 tree);
/// That there is a position, and that all are leaves.
void check_positions(const Plan& plan, Span<const u64> positions);

/// That a matrix has this shape, and that this many trees of it lie within any extent that it knows.
void check_matrix(std::size_t number, const Matrix& matrix, const MatrixShape& planned, u64 trees = 1);
void check_sources(const Plan& plan, const Sources& sources);
/// That the sources are those that a build reads.
void check_build_sources(const Plan& plan, const Sources& sources);
void check_build(const Plan& plan, const Sources& sources, ConstBuffer nodes, ConstBuffer scratch);
/// That an owner of nodes, which has nowhere to take leaves from, can follow these options.
void check_no_given_leaves(const PlanOptions& options);
void check_open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                const Openings& openings);
/// That the positions are leaves, and the sources can give their rows.
void check_proof(const Plan& plan, const Sources& sources, Span<const u64> positions);
void check_merklize(const HashFunction& function, ConstBuffer buffer, u64 input_offset, u64 output_offset, u64 parents);
/// Gives the rows' shape.
MatrixShape check_rows(const HashFunction& function, const Matrix& rows, u64 output_bytes);

/// For a builder that cannot look at the leaves: that none could resemble a pair of digests where that matters.
void check_unseen_leaves(const Plan& plan);
void check_unseen_rows(const HashFunction& function, u64 row_bytes);
[[noreturn]] void refuse_ragged_row(u64 row, u64 extent);

}  // namespace merklize
