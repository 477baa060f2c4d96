#include "proof/shard.hpp"

#include <algorithm>
#include <bit>

#include "proof/climb.hpp"
#include "proof/frontier.hpp"
#include "proof/siblings.hpp"
#include "rules/presets.hpp"
#include "rules/shape.hpp"

namespace merklize {
namespace {

// With this many equal subtrees for each builder, none has over an eighth more than its share.
constexpr u64 subtrees_per_part = 8;

/// The fewest shards that hold the leaves from `first` up to `end`, since each costs a build and a wait.
std::vector<LeafRange> largest_shards(u64 first, u64 end, const Geometry& geometry) {
  std::vector<LeafRange> ranges;
  while (first < end) {
    const u64 most = u64{1} << std::min({static_cast<unsigned>(std::countr_zero(first)), geometry.top, 63U});
    const u64 rest = end - first;
    ranges.push_back({first, std::min(most, end == geometry.leaves ? rest : std::bit_floor(rest))});
    first += ranges.back().count;
  }
  return ranges;
}

/// That the shard comes next, after `done` of the tree's leaves.
void check_shard(const Shard& shard, u64 done, const Geometry& geometry) {
  const auto [first, count] = shard.range;
  if (first > done) refuse("no shard holds leaves ", done, " to ", first - 1);
  if (first < done) refuse("two shards hold leaf ", first);
  if (count == 0 || count > geometry.leaves - first) {
    refuse("a shard of ", count, " leaves from leaf ", first, " does not fit in a tree of ", geometry.leaves);
  }
  const unsigned height = ceil_log2(count);
  if (height > 63 || first % (u64{1} << height) != 0 ||
      (!std::has_single_bit(count) && first + count != geometry.leaves)) {
    refuse("the shard of ", count, " leaves from leaf ", first, " is misaligned: it is not a subtree");
  }
  if (shard.ends_short && first + count != geometry.leaves)
    refuse("the input of the shard from leaf ", first, " ends within a leaf, and it is not the last shard");
  if (height > geometry.top) refuse("a shard of ", count, " leaves reaches above the cap");
  if (shard.top.size() != shard.scheme.digest_bytes()) {
    refuse("a shard's top is ", shard.scheme.digest_bytes(), " bytes, not ", shard.top.size());
  }
}

/// The shard's opening, numbered as in the whole tree.
OpenedLeaves unpack(const Shard& shard, const Proof& opening) {
  const auto [first, count] = shard.range;
  if (opening.leaves.size() != opening.indices.size()) refuse("a shard's opening must have a leaf for each index");
  OpenedLeaves opened{{}, opening.leaves, {}};
  std::vector<Place> known;
  for (const u64 index : opening.indices) {
    if (index >= count || (!known.empty() && index <= known.back().index))
      refuse("the indices of a shard's opening must ascend, and stay under its count of ", count);
    known.push_back({index});
    opened.positions.push_back(first + index);
  }
  const u64 size = shard.scheme.digest_bytes();
  const Geometry geometry{count, ceil_log2(count), preset(shard.scheme.format).odd_node};
  PackedSiblings siblings(opening.siblings, size);
  for (unsigned layer = 0; layer < geometry.top; ++layer) {
    climb(geometry, layer, known, [&](const Place& node, const Meeting& meeting) {
      if (meeting.partner == Partner::sibling)
        opened.siblings[{layer, (first >> layer) + (node.index ^ 1)}] = to_digest({siblings.take({}, layer), size});
    });
  }
  siblings.check_none_left();
  return opened;
}

/// A shard of other rows than the shape's would merge into a proof that no verifier takes.
void check_opened_widths(const OpenedLeaves& opened, const Shape& shape) {
  for (std::size_t i = 0; i < opened.positions.size(); ++i) {
    const u64 expected = leaf_length(shape, opened.positions[i]);
    if (expected != any_length && opened.leaves[i].size() != expected) {
      refuse("leaf ", opened.positions[i], " has ", opened.leaves[i].size(),
             " bytes in its shard's opening, but the tree's shape gives it ", expected);
    }
  }
}

}  // namespace

void check_has_shards(const Scheme& scheme) {
  check_scheme(scheme);
  if (!preset(scheme.format).has_shards())
    refuse("the ", scheme.rules().name, " tree is built whole, not in a stream or in shards");
  if (scheme.leaf_order == LeafOrder::by_digest)
    refuse("a tree of sorted leaves is built whole, not in a stream or in shards");
}

void check_streams(const Scheme& scheme) {
  check_has_shards(scheme);
  if (!scheme.rules().streams)
    refuse("the ", scheme.rules().name, " tree is built whole or in shards, not in a stream");
}

void check_shard_rules(const Shard& shard, const Scheme& scheme) {
  const auto [first, count] = shard.range;
  if (shard.scheme != scheme) refuse("the shard from leaf ", first, " was built under other rules");
  if (!shard.opening) return;
  if (shard.opening->format != scheme.unsealed().format || shard.opening->hash != scheme.hash.id)
    refuse("the shard from leaf ", first, " was not built under scheme.unsealed(), as its opening shows");
  if (shard.opening->leaf_count != count)
    refuse("the shard from leaf ", first, " is of ", count, " leaves, but its opening is of ",
           shard.opening->leaf_count);
}

std::vector<std::vector<LeafRange>> split(const Scheme& scheme, u64 leaves, unsigned parts) {
  check_has_shards(scheme);
  if (parts == 0) refuse("a tree cannot be split into no parts");
  const Geometry geometry = geometry_of_count(scheme, leaves);
  const u64 even_size =
      std::bit_floor(std::max<u64>(leaves / parts / subtrees_per_part, preset(scheme.format).least_leaves()));
  const u64 size = u64{1} << std::min(ceil_log2(even_size), geometry.top);
  const u64 subtrees = detail::ceil_div(leaves, size);

  std::vector<std::vector<LeafRange>> ranges(parts);
  for (u64 part = 0, next = 0; next < subtrees; ++part) {
    const u64 end = next + detail::ceil_div(subtrees - next, parts - part);
    ranges[part] = largest_shards(next * size, end == subtrees ? leaves : end * size, geometry);
    next = end;
  }
  return ranges;
}

Committed merge(const Scheme& scheme, u64 leaves, Span<const Shard> shards) {
  check_has_shards(scheme);
  if (scheme.rules().needs == Needs::shape)
    refuse("the ", scheme.rules().name, " commitment has a shape, so give merge the whole tree's in place of a count");
  return merge(scheme, count_of_leaves(leaves), shards);
}

Committed merge(const Scheme& scheme, const Shape& shape, Span<const Shard> shards) {
  check_has_shards(scheme);
  const Geometry geometry = geometry_of(scheme, shape);
  const u64 leaves = geometry.leaves;
  for (const MatrixShape& matrix : shape) {
    if (matrix.rows != leaves)
      refuse("shards need a row of every matrix for each of the ", leaves, " leaves, but one has ", matrix.rows);
  }
  Frontier frontier(scheme, leaves);
  std::vector<const Shard*> in_order;
  for (const Shard& shard : shards) in_order.push_back(&shard);
  std::ranges::sort(in_order, {}, [](const Shard* shard) { return shard->range.first; });

  u64 done = 0;
  for (const Shard* shard : in_order) {
    check_shard_rules(*shard, scheme);
    check_shard(*shard, done, geometry);
    OpenedLeaves opened = shard->opening ? unpack(*shard, *shard->opening) : OpenedLeaves{};
    check_opened_widths(opened, shape);
    frontier.add({shard->range, ceil_log2(shard->range.count), shard->top, std::move(opened)});
    done += shard->range.count;
  }
  if (done < leaves) refuse("no shard holds leaves ", done, " to ", leaves - 1);
  return frontier.finish(shape);
}

}  // namespace merklize
