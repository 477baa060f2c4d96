// The library's types as a C caller would write them: the inverse of convert.hpp, for the tests and the benchmark.
#pragma once

#include <memory>
#include <vector>

#include "merklize/merklize.h"
#include "merklize/plan.hpp"

namespace merklize::c {

inline merklize_buffer describe(Buffer buffer) { return {buffer.data(), buffer.size()}; }

inline merklize_matrix describe(const Matrix& matrix) {
  return {matrix.data,
          matrix.rows,
          matrix.columns,
          matrix.row_stride,
          matrix.column_stride,
          matrix.tree_stride,
          matrix.element_bytes,
          static_cast<u32>(matrix.encoding),
          1U << matrix.log_rows_per_leaf,
          matrix.is_bit_reversed ? 1U : 0U,
          matrix.layout == Layout::column_table ? 1U : 0U};
}

/// The scheme must outlive it, if it has a key. All the sources join and interleave their rows in one way.
struct Description {
  Description(const Scheme& rules, const Sources& matrices, const PlanOptions& plan = {})
      // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): the names are literals, so they end in a zero
      : scheme{rules.rules().name.data(),
               rules.hash.info().name.data(),
               rules.hash.key ? rules.hash.key->data() : nullptr,
               rules.partition_bytes,
               rules.cap_height,
               rules.lift.value_or(0),
               rules.prehashed ? 1U : 0U,
               rules.sorted_pairs ? 1U : 0U} {
    // NOLINTEND(bugprone-suspicious-stringview-data-usage)
    merklize_options* made = nullptr;
    if (merklize_options_create(&made) != MERKLIZE_OK) throw std::bad_alloc();
    options.reset(made);
    merklize_options_set(made, MERKLIZE_DROPPED_LAYERS, plan.dropped_layers);
    merklize_options_set(made, MERKLIZE_TREES, plan.trees);
    merklize_options_set(made, MERKLIZE_GIVEN_LEAVES, plan.given_leaves ? 1 : 0);
    if (plan.top_layer) merklize_options_set(made, MERKLIZE_TOP_LAYER, *plan.top_layer);
    if (const auto& mask = rules.hash.mask)
      merklize_options_set(made, mask->end == Mask::End::first ? MERKLIZE_MASK_FIRST : MERKLIZE_MASK_LAST,
                           mask->kept_bytes);
    if (rules.leaf_order != LeafOrder::unstated)
      merklize_options_set(made, MERKLIZE_LEAF_ORDER,
                           rules.leaf_order == LeafOrder::as_given ? MERKLIZE_AS_GIVEN : MERKLIZE_BY_DIGEST);
    for (const Matrix& matrix : matrices) {
      if (matrix.joined == Joined::by_column && matrix.log_rows_per_leaf > 0)
        merklize_options_set(made, MERKLIZE_JOIN_BY_COLUMN, 1);
      if (matrix.log_stripes > 0) merklize_options_set(made, MERKLIZE_INTERLEAVED, u64{1} << matrix.log_stripes);
      shape.push_back({matrix.shape().rows, matrix.shape().row_bytes});
      if (matrix.missing_bytes > 0) merklize_options_set(made, MERKLIZE_MISSING_BYTES, matrix.missing_bytes);
      sources.push_back(describe(matrix));
      if (matrix.layout != Layout::ragged) continue;
      merklize_options_set(made, MERKLIZE_RAGGED, 1);
      ragged = std::make_unique<merklize_ragged>(merklize_ragged{matrix.data, matrix.extent, matrix.offsets});
      sources.back() = {};
      sources.back().data = ragged.get();
      sources.back().rows = matrix.rows;
    }
  }

  /// It lasts as long as this and `root` do.
  [[nodiscard]] merklize_commitment commitment(ByteView root) const {
    return {scheme, shape.data(), shape.size(), root.data(), root.size()};
  }

  merklize_scheme scheme;
  std::unique_ptr<merklize_options, decltype(&merklize_options_destroy)> options{nullptr, merklize_options_destroy};
  std::vector<merklize_shape> shape;
  std::vector<merklize_matrix> sources;
  /// What a ragged source points to.
  std::unique_ptr<merklize_ragged> ragged;
};

}  // namespace merklize::c
