#include "core/checks.hpp"

#include "merklize/error.hpp"

namespace merklize {
namespace {

std::string describe(const MatrixShape& shape) {
  if (shape.row_bytes == any_length) return concat(shape.rows, " ragged rows");
  return concat(shape.rows, " rows of ", shape.row_bytes, " bytes",
                shape.missing_bytes > 0 ? concat(", the last ", shape.missing_bytes, " short") : "");
}

void check_sources(const Plan& plan, Sources sources) {
  if (sources.size() != plan.shape().size())
    refuse("the plan is for ", plan.shape().size(), " matrices, not ", sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const MatrixShape shape = sources[i].shape();
    if (shape != plan.shape()[i])
      refuse("matrix ", i, " is planned as ", describe(plan.shape()[i]), ", but has ", describe(shape));
    if (sources[i].layout == Layout::ragged && plan.scheme().prehashed) {
      refuse("prehashed leaves are all one digest long, so they cannot be ragged rows");
    }
  }
}

void check_buffer(std::string_view what, ConstBuffer buffer, u64 count, u64 item_bytes) {
  check_size(what, buffer.data() == nullptr ? 0 : buffer.size(), count, item_bytes);
}

}  // namespace

void check_size(std::string_view what, u64 available, u64 count, u64 item_bytes) {
  u64 needed = 0;
  if (__builtin_mul_overflow(count, item_bytes, &needed)) refuse(what, " would need more than 2^64 bytes");
  if (available < needed) refuse(needed, " bytes are needed for ", what, ", but there are ", available);
}

void check_position(u64 position, u64 leaves) {
  if (position >= leaves) refuse("there is no leaf ", position, " in a tree of ", leaves);
}

void check_positions(const Plan& plan, std::span<const u64> positions) {
  if (positions.empty()) refuse("a proof needs at least one position");
  for (const u64 position : positions) check_position(position, plan.leaves());
}

void check_prehashed_leaf(const Scheme& scheme, u64 leaf_bytes) {
  if (scheme.prehashed && leaf_bytes != scheme.digest_bytes())
    refuse("a prehashed leaf is one digest of ", scheme.digest_bytes(), " bytes, but one has ", leaf_bytes);
}

u64 check_chunks(const Scheme& scheme, u64 bytes, u64 leaf_bytes, std::span<const u64> positions) {
  const u64 rest = bytes % leaf_bytes;
  const MatrixShape chunks{bytes / leaf_bytes + (rest == 0 ? 0 : 1), leaf_bytes, rest == 0 ? 0 : leaf_bytes - rest};
  const u64 leaves = geometry_of(scheme, {&chunks, 1}).leaves;
  for (const u64 position : positions) check_position(position, leaves);
  return leaves;
}

void check_build(const Plan& plan, Sources sources, ConstBuffer nodes, ConstBuffer scratch) {
  check_sources(plan, sources);
  check_buffer("the nodes", nodes, 1, plan.node_bytes());
  check_buffer("the scratch", scratch, 1, plan.scratch_bytes());
}

void check_one_tree(const Plan& plan) {
  if (plan.trees() != 1) refuse("an engine builds one tree at a time, not ", plan.trees());
}

void check_open(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries,
                const Openings& openings) {
  check_sources(plan, sources);
  check_buffer("the nodes", nodes, 1, plan.node_bytes());
  const u64 count = queries.positions.size();
  if (count > max_queries) refuse("one call opens at most ", max_queries, " positions, not ", count);
  if (count > 0 && queries.positions.data() == nullptr) refuse("the positions are a null pointer");
  if (openings.status.size() > 0 && openings.status.data() == nullptr) refuse("the status word is a null pointer");
  if (queries.shift > 63) refuse("a position can be shifted by at most 63 bits, not ", queries.shift);
  if (queries.tree >= plan.trees()) refuse("there is no tree ", queries.tree, " in a plan of ", plan.trees());
  check_buffer("the paths", openings.paths, count, plan.path_bytes());
  if (openings.rows.size() == 0) return;
  if (plan.row_bytes() == any_length) refuse("ragged rows have no one size to open them into: ask for paths alone");
  check_buffer("the rows", openings.rows, count, plan.row_bytes());
}

void check_merklize(const HashFunction& function, ConstBuffer buffer, u64 input_offset, u64 output_offset,
                    u64 parents) {
  // Two digests have one length, so every hash will do.
  if (function.key) check_hash(function, function.digest_bytes());
  const u64 digests = buffer.data() == nullptr ? 0 : buffer.size() / function.digest_bytes();
  if (input_offset > digests || parents > (digests - input_offset) / 2) {
    refuse("the children of ", parents, " parents, from offset ", input_offset, ", do not fit in a buffer of ", digests,
           " digests");
  }
  if (output_offset > digests || parents > digests - output_offset) {
    refuse(parents, " parents from offset ", output_offset, " do not fit in a buffer of ", digests, " digests");
  }
  if (input_offset < output_offset + parents && output_offset < input_offset + 2 * parents) {
    refuse(parents, " parents at offset ", output_offset, " overlap their children at offset ", input_offset);
  }
}

void check_hash_rows(const HashFunction& function, const Matrix& rows, ConstBuffer output, u64 output_bytes) {
  check_hash(function, output_bytes);
  check_buffer("the output", output, rows.shape().rows, output_bytes);
}

void check_host_offsets(const Matrix& matrix, const Scheme& scheme) {
  for (u64 row = 0; matrix.layout == Layout::ragged && row < matrix.rows; ++row) {
    const u64 start = matrix.offsets[row];
    const u64 end = matrix.offsets[row + 1];
    if (end < start || end > matrix.columns || end - start > max_leaf_bytes) {
      refuse("ragged row ", row, " runs from ", start, " to ", end, " of ", matrix.columns,
             " bytes, and may have at most ", max_leaf_bytes);
    }
    check_leaf_length(scheme, matrix.rows, end - start);
  }
}

Plan leaves_plan(const HashFunction& function, const Matrix& rows) {
  return {Scheme::plain(function), {rows.shape()}, {.top_layer = 0}};
}

}  // namespace merklize
