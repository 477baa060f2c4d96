#include "rows/feed.hpp"

#include <cstdint>

namespace merklize {
namespace {

u32 leaf_bytes(const Matrix& matrix) { return static_cast<u32>(stored_row_bytes(matrix) << matrix.log_rows_per_leaf); }

Access choose_access(const Matrix& matrix, bool is_line, u64 alignment) {
  if (alignment < limb_bytes(matrix.encoding)) return Access::any_bytes;
  if (is_line) return Access::line;
  if (alignment < 4 || matrix.element_bytes < 4) return Access::any_bytes;
  const bool is_table = matrix.layout == Layout::column_table;
  if (!is_table && !is_short_stride(matrix.column_stride)) return Access::any_words;
  if (matrix.element_bytes == 4) return is_table ? Access::table_words : Access::strided_words;
  return matrix.element_bytes == 8 && alignment >= 8 && !is_table ? Access::strided_pairs : Access::any_words;
}

}  // namespace

Segment make_segment(const Matrix& matrix, u64 position) {
  Segment segment{matrix};
  Matrix& view = segment.matrix;
  const bool is_line = has_lines(view);
  if (is_packed(view)) {
    // Rows that follow each other are one longer row.
    view.rows >>= view.log_rows_per_leaf;
    view.columns <<= view.log_rows_per_leaf;
    view.row_stride <<= view.log_rows_per_leaf;
    view.column_stride = view.element_bytes;
    view.log_rows_per_leaf = 0;
  }

  u64 bits = 16 | position | static_cast<u64>(view.row_stride | view.tree_stride);
  bits |= view.layout == Layout::column_table ? 8U | view.element_bytes : reinterpret_cast<std::uintptr_t>(view.data);
  if (view.layout == Layout::ragged) bits |= 1;
  if (view.log_rows_per_leaf > 0) bits |= stored_row_bytes(view);
  if (!is_line) bits |= static_cast<u64>(view.column_stride);
  segment.alignment = static_cast<u8>(bits & -bits);
  segment.access = choose_access(view, is_line, segment.alignment);
  const bool has_words =
      segment.access == Access::strided_words || (segment.access == Access::line && segment.alignment >= 4);
  segment.is_quick = has_words && view.encoding == Encoding::raw;
  return segment;
}

Feed::Feed(const Plan& plan, Sources sources) : leaf_rule_(merklize::leaf_rule(plan.scheme(), plan.row_bytes())) {
  const bool lifted = plan.scheme().rules().matrices == Matrices::lifted;
  segments_.reserve(sources.size());
  for (const Step& step : plan.steps()) {
    u64 position = leaf_rule_.tag_bytes;
    for (const unsigned index : plan.hashing_order().subspan(step.first_matrix, step.matrices)) {
      Segment& segment = segments_.emplace_back(make_segment(sources[index], position | leaf_rule_.piece_bytes));
      if (lifted) segment.lift = static_cast<u8>(ceil_log2(plan.leaves()) - ceil_log2(plan.shape()[index].rows));
      position += leaf_bytes(sources[index]);
    }
  }
}

Message Feed::message(const Step& step) const {
  Message message{step.first_matrix, step.matrices, leaf_rule_.tag_bytes, leaf_rule_.tag_bytes};
  for (unsigned i = 1; i < step.matrices; ++i)
    message.other_bytes += leaf_bytes(segments_[step.first_matrix + i].matrix);
  return message;
}

const Segment* Feed::plain_rows(const Message& message) const {
  if (message.segments != 1 || message.tag_bytes > 0) return nullptr;
  const Segment& segment = segments_[message.first_segment];
  const bool is_plain = segment.access == Access::line && segment.lift == 0 &&
                        segment.matrix.encoding == Encoding::raw && segment.matrix.log_rows_per_leaf == 0;
  return is_plain ? &segment : nullptr;
}

const Segment* Feed::packed_digests() const {
  const Segment* segment = leaf_rule_.prehashed ? plain_rows({0, 1}) : nullptr;
  return segment != nullptr && is_packed(segment->matrix) ? segment : nullptr;
}

}  // namespace merklize
