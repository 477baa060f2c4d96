#include "plan/host_rows.hpp"

#include <cstring>

#include "plan/checks.hpp"
#include "plan/feed.hpp"
#include "plan/segment.hpp"
#include "rules/digests.hpp"
#include "rules/leaves.hpp"
#include "support/message.hpp"

namespace merklize {

HostRows::HostRows(const Plan& plan, const Sources& sources) : plan_(plan) {
  segments_.reserve(sources.size());
  for (const Matrix& matrix : sources) segments_.push_back(make_segment(matrix));
}

detail::MessageReader HostRows::reader(const detail::Segment& segment, u64 tree, u64 position) const {
  return {&segment, {0, 1}, tree, opened_row(blueprint_of(plan_).matrices, plan_.leaves(), segment.leaves, position)};
}

u64 HostRows::length(u64 position) const {
  u64 bytes = 0;
  for (const detail::Segment& segment : segments_) bytes += reader(segment, 0, position).length();
  return bytes;
}

void HostRows::copy(u64 tree, u64 position, u8* to) const {
  for (const detail::Segment& segment : segments_) {
    detail::MessageReader row = reader(segment, tree, position);
    copy_message(row, to, row.length());
    reduce_words({to, row.length()}, plan_.scheme().hash.info().modulus);
    to += row.length();
  }
}

Bytes HostRows::leaf(u64 tree, u64 position) const {
  const detail::Segment& first = segments_[0];
  if (!is_good_query({{&position, 1}}, 0, plan_.leaves(), first)) refuse_ragged_row(position, first.extent);
  Bytes bytes(length(position));
  copy(tree, position, bytes.data());
  return bytes;
}

std::vector<Bytes> HostRows::leaves(u64 tree, Span<const u64> positions) const {
  std::vector<Bytes> all;
  all.reserve(positions.size());
  for (const u64 position : positions) all.push_back(leaf(tree, position));
  return all;
}

void reduce_words(Span<u8> words, u32 modulus) {
  for (u64 at = 0; modulus > 0 && at < words.size(); at += sizeof(u32)) {
    u32 word = 0;
    std::memcpy(&word, &words[at], sizeof word);
    word %= modulus;
    std::memcpy(&words[at], &word, sizeof word);
  }
}

void check_host_offsets(const Matrix& matrix, unsigned element_bytes) {
  for (u64 row = 0; matrix.layout == Layout::ragged && row < matrix.rows; ++row) {
    const u64 start = matrix.offsets[row];
    const u64 end = matrix.offsets[row + 1];
    if (!detail::is_within(start, end, matrix.extent)) {
      refuse("ragged row ", row, " runs from ", start, " to ", end, " of ", matrix.extent,
             " bytes, and may have at most ", max_leaf_bytes);
    }
    if (((end - start) & (element_bytes - 1)) != 0)
      refuse("ragged row ", row, " is not whole elements of ", element_bytes, " bytes");
  }
}

std::optional<u64> find_leaf_like_pair(const Plan& plan, const Sources& sources) {
  const HostRows rows(plan, sources);
  // All but a last row that falls short have the planned length, if there is one.
  const bool may_have_length = plan.row_bytes() == any_length || has_length_of_pair(plan.scheme(), plan.row_bytes());
  for (u64 index = may_have_length || plan.leaves() == 0 ? 0 : plan.leaves() - 1; index < plan.leaves(); ++index) {
    for (u64 tree = 0; tree < plan.trees() && has_length_of_pair(plan.scheme(), rows.length(index)); ++tree) {
      if (resembles_pair(plan.scheme(), rows.leaf(tree, index))) return index;
    }
  }
  return std::nullopt;
}

void check_prehashed_rows(const Plan& plan, const Sources& sources) {
  const Scheme& scheme = plan.scheme();
  if (!scheme.prehashed || (!scheme.hash.mask && scheme.hash.id != Hash::user)) return;
  const HostRows rows(plan, sources);
  const detail::Segment segment = make_segment(sources[0]);
  for (u64 tree = 0; tree < plan.trees() && plan.leaves() > 0; ++tree) {
    // Looking at each leaf by itself takes several times as long as the tree.
    if (segment.form == detail::Form::packed_rows &&
        HostHasher(scheme).are_digests(
            {segment.data + locate_run(segment, tree, 0).offset, plan.leaves() * plan.row_bytes()}))
      continue;
    for (u64 index = 0; index < plan.leaves(); ++index) check_leaf(scheme, rows.leaf(tree, index));
  }
}

void check_host_rows(const Plan& plan, const Sources& sources) {
  if (sources.empty()) return;
  const Scheme& scheme = plan.scheme();
  check_host_offsets(sources[0], scheme.hash.info().element_bytes);
  check_prehashed_rows(plan, sources);
  if (!may_confuse_pairs(scheme, plan.leaves())) return;
  if (const auto index = find_leaf_like_pair(plan, sources)) refuse_leaf_like_pair(scheme, *index);
}

}  // namespace merklize
