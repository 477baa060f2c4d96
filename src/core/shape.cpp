#include "merklize/shape.hpp"

#include <algorithm>
#include <bit>

#include "core/checks.hpp"
#include "merklize/error.hpp"

namespace merklize {
namespace {

void check_widths(const Scheme& scheme, std::span<const MatrixShape> shape) {
  const Preset& rules = scheme.rules();
  const bool must_be_rectangular = shape.size() > 1 || rules.needs == Needs::shape;
  u64 leaf_bytes = 0;
  for (const MatrixShape& matrix : shape) {
    if (must_be_rectangular && (!matrix.is_rectangular() || matrix.row_bytes == 0)) {
      refuse(shape.size() > 1 ? "with several matrices" : concat("under ", rules.name),
             ", the rows of a matrix must all have one size, above zero");
    }
    if (matrix.row_bytes == any_length) continue;
    if (matrix.missing_bytes > matrix.row_bytes) {
      refuse("a row of ", matrix.row_bytes, " bytes cannot lack ", matrix.missing_bytes);
    }
    if (matrix.row_bytes % rules.element_bytes != 0) {
      refuse("under ", rules.name, " a row is whole elements of ", rules.element_bytes, " bytes, but one has ",
             matrix.row_bytes);
    }
    if (matrix.row_bytes > max_leaf_bytes - leaf_bytes) refuse("a leaf may have at most ", max_leaf_bytes, " bytes");
    leaf_bytes += matrix.row_bytes;
  }
  if (scheme.partition_bytes > 0 && (leaf_bytes - 1) / scheme.partition_bytes >= max_partitions) {
    refuse("a partition size of ", scheme.partition_bytes, " cuts a row of ", leaf_bytes, " bytes into more than ",
           max_partitions, " pieces");
  }
  if (!scheme.prehashed) return;
  if (shape.size() > 1) refuse("prehashed leaves are one matrix, not ", shape.size());
  if (shape[0].row_bytes == any_length) return;
  check_prehashed_leaf(scheme, shape[0].row_bytes);
  check_prehashed_leaf(scheme, shape[0].row_bytes - shape[0].missing_bytes);
}

u64 count_leaves(const Scheme& scheme, std::span<const MatrixShape> shape) {
  const Preset& rules = scheme.rules();
  u64 tallest = 0;
  for (const MatrixShape& matrix : shape) {
    if (matrix.rows < rules.min_leaves) {
      refuse("the ", rules.name, " scheme needs at least ", rules.min_leaves,
             rules.min_leaves == 1 ? " leaf" : " leaves", ", but there are ", matrix.rows);
    }
    if (rules.power_of_two && !std::has_single_bit(matrix.rows)) {
      refuse("under ", rules.name, " the number of rows is a power of two, not ", matrix.rows);
    }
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

void check_injections(const Geometry& geometry, std::span<const MatrixShape> shape) {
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

void check_leaf_length(const Scheme& scheme, u64 leaves, u64 leaf_bytes) {
  if (scheme.sorted_pairs && leaf_bytes == u64{2} * scheme.digest_bytes() && !std::has_single_bit(leaves)) {
    refuse("with sorted pairs and a count that is no power of two, a leaf that is two digests long (", leaf_bytes,
           " bytes) could pass for an inner node: use the openzeppelin scheme, which hashes leaves twice");
  }
}

Geometry geometry_of(const Scheme& scheme, std::span<const MatrixShape> shape) {
  check_scheme(scheme);
  const Preset& rules = scheme.rules();
  const unsigned most = rules.matrices == Matrices::one ? 1 : max_matrices;
  if (shape.empty()) refuse("a tree needs a matrix");
  if (shape.size() > most)
    refuse("a ", rules.name, " tree holds at most ", most, most == 1 ? " matrix" : " matrices", ", not ", shape.size());
  check_widths(scheme, shape);

  const u64 leaves = count_leaves(scheme, shape);
  if (shape[0].row_bytes != any_length && leaves > 0) {
    u64 leaf_bytes = 0;
    for (const MatrixShape& matrix : shape) leaf_bytes += matrix.row_bytes;
    check_leaf_length(scheme, leaves, leaf_bytes);
    check_leaf_length(scheme, leaves, leaf_bytes - shape[0].missing_bytes);
  }
  const unsigned height = ceil_log2(leaves);
  if (scheme.cap_height > height && rules.caps != Caps::clamped) {
    refuse("a cap height of ", scheme.cap_height, " is below the leaves: a tree of ", leaves, " has a height of ",
           height);
  }
  const Geometry geometry{leaves, height - std::min(scheme.cap_height, height), rules.odd_node};
  if (leaves > 0 && !std::has_single_bit(geometry.padded_nodes(geometry.top))) {
    refuse("a cap is a power of two of digests, but at height ", scheme.cap_height, " a tree of ", leaves,
           " leaves has ", geometry.padded_nodes(geometry.top));
  }
  if (rules.matrices == Matrices::injected) check_injections(geometry, shape);
  return geometry;
}

}  // namespace merklize
