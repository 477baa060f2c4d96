#include "rules/shape.hpp"

#include <algorithm>
#include <bit>

#include "rules/leaves.hpp"
#include "rules/presets.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

void check_widths(const Scheme& scheme, Span<const MatrixShape> shape) {
  const Preset& rules = preset(scheme.format);
  if (scheme.prehashed && shape.size() > 1) refuse("prehashed leaves are one matrix, not ", shape.size());
  const bool must_be_rectangular = shape.size() > 1 || rules.needs == Needs::shape;
  u64 leaf_bytes = 0;
  for (const MatrixShape& matrix : shape) {
    if (must_be_rectangular && (!matrix.is_rectangular() || matrix.row_bytes == 0)) {
      refuse(shape.size() > 1 ? "with several matrices" : concat("under ", rules.name),
             ", the rows of a matrix must all have one size, above zero");
    }
    if (matrix.row_bytes == any_length) continue;
    if (matrix.missing_bytes > matrix.row_bytes)
      refuse("a row of ", matrix.row_bytes, " bytes cannot lack ", matrix.missing_bytes);
    check_row_length(scheme, matrix.row_bytes);
    if (matrix.missing_bytes > 0) check_row_length(scheme, matrix.row_bytes - matrix.missing_bytes);
    leaf_bytes += matrix.row_bytes;
  }
  if (shape.size() > 1) check_row_length(scheme, leaf_bytes);
}

void check_height(const Preset& rules, u64 rows) {
  if (rows < rules.least_leaves()) {
    refuse("the ", rules.name, " scheme needs at least ", rules.least_leaves(),
           rules.least_leaves() == 1 ? " leaf" : " leaves", ", but there are ", rows);
  }
  if (rules.counts == Counts::power_of_two_from_two && !std::has_single_bit(rows))
    refuse("under ", rules.name, " the number of rows is a power of two, not ", rows);
}

u64 count_leaves(const Scheme& scheme, Span<const MatrixShape> shape) {
  const Preset& rules = preset(scheme.format);
  u64 tallest = 0;
  for (const MatrixShape& matrix : shape) {
    check_height(rules, matrix.rows);
    if (rules.matrices == Matrices::equally_tall && matrix.rows != shape[0].rows) {
      refuse("under ", rules.name, " all matrices are equally tall, but one has ", shape[0].rows, " rows and another ",
             matrix.rows);
    }
    tallest = std::max(tallest, matrix.rows);
  }
  if (!scheme.lift) return tallest;
  if (*scheme.lift < ceil_log2(tallest) || *scheme.lift > 63) {
    refuse("the lift must be from ", ceil_log2(tallest), " to 63 for ", tallest, " rows, not ", *scheme.lift);
  }
  return u64{1} << *scheme.lift;
}

void check_injections(const Geometry& geometry, Span<const MatrixShape> shape) {
  for (const MatrixShape& matrix : shape) {
    const unsigned layer = ceil_log2(geometry.leaves) - ceil_log2(matrix.rows);
    if (matrix.rows != geometry.nodes(layer)) {
      refuse("a matrix of ", matrix.rows, " rows fits no layer of a tree of ", geometry.leaves, " leaves: layer ",
             layer, " has ", geometry.nodes(layer), " nodes");
    }
    if (layer > geometry.top)
      refuse("a matrix of ", matrix.rows, " rows lies above the cap, so nothing would commit to it");
  }
}

}  // namespace

MatrixShape shape_of_chunks(u64 bytes, u64 row_bytes) {
  if (row_bytes == 0 || row_bytes > max_leaf_bytes)
    refuse("a leaf size must be from 1 to ", max_leaf_bytes, " bytes, not ", row_bytes);
  return {detail::ceil_div(bytes, row_bytes), row_bytes, (row_bytes - bytes % row_bytes) % row_bytes};
}

Geometry geometry_of_count(const Scheme& scheme, u64 leaves) {
  const Preset& rules = preset(scheme.format);
  check_height(rules, leaves);
  const unsigned height = ceil_log2(leaves);
  if (scheme.cap_height > height && rules.root != RootForm::clamped_cap) {
    refuse("a cap height of ", scheme.cap_height, " is below the leaves: a tree of ", leaves, " has a height of ",
           height);
  }
  const Geometry geometry{leaves, height - std::min(scheme.cap_height, height), rules.odd_node};
  if (leaves > 0 && !std::has_single_bit(geometry.padded_nodes(geometry.top))) {
    refuse("a cap is a power of two of digests, but at height ", scheme.cap_height, " a tree of ", leaves,
           " leaves has ", geometry.padded_nodes(geometry.top));
  }
  return geometry;
}

Geometry geometry_of(const Scheme& scheme, Span<const MatrixShape> shape) {
  check_scheme(scheme);
  const Preset& rules = preset(scheme.format);
  const unsigned most = rules.matrices == Matrices::one ? 1 : max_matrices;
  if (shape.empty()) refuse("a tree needs a matrix");
  if (shape.size() > most)
    refuse("the ", rules.name, " tree holds at most ", most, most == 1 ? " matrix" : " matrices", ", not ",
           shape.size());
  check_widths(scheme, shape);
  const Geometry geometry = geometry_of_count(scheme, count_leaves(scheme, shape));
  if (rules.matrices == Matrices::injected) check_injections(geometry, shape);
  return geometry;
}

u64 leaf_length(Span<const MatrixShape> shape, u64 index) {
  if (shape[0].row_bytes == any_length) return any_length;
  u64 bytes = 0;
  for (const MatrixShape& matrix : shape) bytes += matrix.bytes_of(index);
  return bytes;
}

}  // namespace merklize
