#include "plan/checks.hpp"

#include <algorithm>

#include "plan/segment.hpp"
#include "rules/hashes.hpp"
#include "rules/leaves.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

std::string describe(const MatrixShape& shape) {
  if (shape.row_bytes == any_length) return concat(shape.rows, " ragged rows");
  return concat(shape.rows, " rows of ", shape.row_bytes, " bytes",
                shape.missing_bytes > 0 ? concat(", the last ", shape.missing_bytes, " short") : "");
}

void check_row_sources(const Plan& plan, const Sources& sources) {
  if (sources.empty()) refuse("rows cannot be opened with their sources gone: ask for paths alone");
  if (plan.scheme().leaf_order == LeafOrder::by_digest)
    refuse("sorted leaves are not in the order of their sources: ask for paths alone");
  check_sources(plan, sources);
}

}  // namespace

void check_size(std::string_view what, u64 available, u64 count, u64 item_bytes) {
  u64 needed = 0;
  if (__builtin_mul_overflow(count, item_bytes, &needed)) refuse(what, " would need more than 2^64 bytes");
  if (available < needed) refuse(needed, " bytes are needed for ", what, ", but there are ", available);
}

void check_buffer(std::string_view what, ConstBuffer buffer, u64 count, u64 item_bytes) {
  check_size(what, buffer.data() == nullptr ? 0 : buffer.size(), count, item_bytes);
}

void check_tree(const Plan& plan, u64 tree) {
  if (tree >= plan.trees()) refuse("there is no tree ", tree, " in a plan of ", plan.trees());
}

void check_positions(const Plan& plan, Span<const u64> positions) {
  if (positions.empty()) refuse("a proof needs at least one position");
  for (const u64 position : positions) check_position(position, plan.leaves());
}

void check_matrix(std::size_t number, const Matrix& matrix, const MatrixShape& planned, u64 trees) {
  const MatrixShape shape = matrix.shape();
  if (shape != planned) refuse("matrix ", number, " is planned as ", describe(planned), ", but has ", describe(shape));
  if (matrix.extent == any_length || matrix.layout == Layout::column_table) return;
  if (matrix.layout == Layout::ragged && trees > 1) refuse("ragged rows make one tree at a time, not ", trees);
  if (const Reach reach = reach_of(matrix, trees); reach.first < 0 || reach.end > __int128{matrix.extent}) {
    refuse(trees, trees == 1 ? " tree" : " trees", " of matrix ", number, " would reach outside the ", matrix.extent,
           " bytes that its view was made from");
  }
}

void check_sources(const Plan& plan, const Sources& sources) {
  if (sources.size() != plan.shape().size())
    refuse("the plan is for ", plan.shape().size(), " matrices, not ", sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) check_matrix(i, sources[i], plan.shape()[i], plan.trees());
  if (sources[0].layout == Layout::ragged && plan.scheme().prehashed)
    refuse("prehashed leaves are all one digest long, so they cannot be ragged rows");
  const bool trees_differ = std::ranges::any_of(sources, [](const Matrix& matrix) { return matrix.tree_stride != 0; });
  if (plan.trees() > 1 && plan.leaves() > 0 && plan.row_bytes() > 0 && !trees_differ)
    refuse("a plan of ", plan.trees(),
           " trees needs a tree_stride, which repeated_every sets, or it builds one tree over and over");
}

void check_build_sources(const Plan& plan, const Sources& sources) {
  const detail::Blueprint& blueprint = blueprint_of(plan);
  const bool reads_none =
      blueprint.has_given_leaves && (plan.leaves() == 0 || blueprint.steps[0].matrices == plan.shape().size());
  if (!reads_none || !sources.empty()) check_sources(plan, sources);
}

void check_build(const Plan& plan, const Sources& sources, ConstBuffer nodes, ConstBuffer scratch) {
  check_build_sources(plan, sources);
  check_buffer("the nodes", nodes, 1, plan.node_bytes());
  if (scratch.size() > 0 || blueprint_of(plan).requires_scratch())
    check_buffer("the scratch", scratch, 1, plan.scratch_bytes());
}

void check_no_given_leaves(const PlanOptions& options) {
  if (options.given_leaves)
    refuse("given leaves are written into the caller's own nodes, so they take a Plan and not a Tree");
}

void check_open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                const Openings& openings) {
  const bool opens_rows = openings.rows.size() > 0;
  if (opens_rows) {
    check_row_sources(plan, sources);
  } else if (!sources.empty()) {
    check_sources(plan, sources);
  } else if (blueprint_of(plan).first_stored_layer > 0) {
    refuse("layer 0 is not stored, so even paths alone need the sources");
  }
  check_buffer("the nodes", nodes, 1, plan.node_bytes());
  const u64 count = queries.positions.size();
  if (count > max_queries) refuse("one call opens at most ", max_queries, " positions, not ", count);
  if (count > 0 && queries.positions.address() == nullptr) refuse("the positions are a null pointer");
  if (openings.status.size() > 0 && openings.status.data() == nullptr) refuse("the status word is a null pointer");
  if (queries.shift > 63) refuse("a position can be shifted by at most 63 bits, not ", queries.shift);
  check_tree(plan, queries.tree);
  check_buffer("the paths", openings.paths, count, plan.path_bytes());
  if (!opens_rows) return;
  if (plan.row_bytes() == any_length) refuse("ragged rows have no one size to open them into: ask for paths alone");
  check_buffer("the rows", openings.rows, count, plan.row_bytes());
}

void check_proof(const Plan& plan, const Sources& sources, Span<const u64> positions) {
  check_positions(plan, positions);
  check_row_sources(plan, sources);
}

void check_merklize(const HashFunction& function, ConstBuffer buffer, u64 input_offset, u64 output_offset,
                    u64 parents) {
  check_parameters(function);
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

MatrixShape check_rows(const HashFunction& function, const Matrix& rows, u64 output_bytes) {
  check_output(function, output_bytes);
  const MatrixShape shape = rows.shape();
  check_matrix(0, rows, shape);
  if (shape.rows > max_built_leaves) refuse("one call hashes at most ", max_built_leaves, " rows, not ", shape.rows);
  const HashInfo& hash = function.info();
  if (!hash.binds_length && (!shape.is_rectangular() || shape.row_bytes == 0))
    refuse(hash.name, " does not bind the length of a row, so all rows must have one size, above zero");
  if (shape.row_bytes != any_length && (shape.row_bytes | shape.missing_bytes) % hash.element_bytes != 0)
    refuse("under ", hash.name, " a row is whole elements of ", hash.element_bytes, " bytes");
  return shape;
}

void check_unseen_rows(const HashFunction& function, u64 row_bytes) {
  if (const HashInfo& hash = function.info(); row_bytes == any_length && hash.element_bytes > 1) {
    refuse("under ", hash.name, " a row is whole elements of ", hash.element_bytes,
           " bytes, and this builder cannot look at ragged rows to check that: build from host memory");
  }
}

void check_unseen_leaves(const Plan& plan) {
  const Scheme& scheme = plan.scheme();
  if (!blueprint_of(plan).has_given_leaves) check_unseen_rows(scheme.hash, plan.row_bytes());
  if (!may_confuse_pairs(scheme, plan.leaves()) || scheme.prehashed || blueprint_of(plan).has_given_leaves) return;
  const u64 bytes = plan.row_bytes();
  if (bytes == any_length || has_length_of_pair(scheme, bytes) ||
      has_length_of_pair(scheme, bytes - plan.shape()[0].missing_bytes)) {
    refuse(
        "with sorted pairs and a count that is unknown or no power of two, a leaf that is two digests long could pass "
        "for an inner node, and this builder cannot look at the leaves to rule that out: build from host memory");
  }
}

void refuse_ragged_row(u64 row, u64 extent) {
  refuse("the offsets of ragged row ", row, " descend, pass the end of its ", extent, " bytes, or are more than ",
         max_leaf_bytes, " apart");
}

}  // namespace merklize
