#include <algorithm>
#include <utility>

#include "cpu/tile.hpp"
#include "merklize/cpu.hpp"
#include "plan/checks.hpp"
#include "plan/host_rows.hpp"
#include "plan/segment.hpp"
#include "rules/leaves.hpp"

namespace merklize::cpu {
namespace {

class PathReader {
 public:
  PathReader(const Plan& plan, const Sources& sources, ConstBuffer nodes, u64 tree, const Options& options)
      : ref_(plan.ref(nodes, tree)), tree_(tree), modulus_(plan.scheme().hash.info().modulus) {
    for (unsigned layer = ref_.first_stored_layer; layer < ref_.geometry.top; ++layer)
      layers_[layer] = ref_.node(layer, 0);
    if (ref_.first_stored_layer == 0) return;
    const detail::Blueprint& blueprint = blueprint_of(plan);
    tiles_.emplace(input_.emplace(blueprint, feed_.emplace(blueprint, sources)),
                   hasher_.emplace(blueprint.hash, options.vectors, blueprint.node_rule));
  }

  /// Leaves alone the place of a sibling that does not exist, or is padding. A run of positions in one tile of
  /// dropped layers builds it once.
  void copy(u64 position, u8* to) {
    const unsigned dropped = ref_.first_stored_layer;
    const u64 tile = position >> dropped;
    if (tiles_ && std::exchange(last_tile_, tile) != tile)
      tiles_->build({0, dropped, u64{1} << dropped}, tree_, tile, nullptr);
    const u64 size = ref_.digest_bytes;
    const Geometry geometry = ref_.geometry;
    for (unsigned layer = 0; layer < geometry.top; ++layer) {
      const u64 sibling = geometry.sibling(position, layer);
      if (sibling == Geometry::no_sibling) continue;
      const u8* from = tiles_ && layer < dropped
                           ? tiles_->dropped(layer) + (sibling - (tile << (dropped - layer))) * size
                           : layers_[layer] + sibling * size;
      copy_digest(from, size, to + layer * size);
      if (layer == 0) reduce_words({to, size}, modulus_);  // a given leaf may not be reduced
    }
  }

 private:
  TreeRef ref_;
  /// Where each stored layer begins.
  std::array<const u8*, 64> layers_{};
  u64 tree_;
  u32 modulus_;
  std::optional<Feed> feed_;
  std::optional<TileInput> input_;
  std::optional<LaneHasher> hasher_;
  std::optional<TileBuilder> tiles_;
  std::optional<u64> last_tile_;
};

detail::Segment first_segment(const Sources& sources) {
  return sources.empty() ? detail::Segment{} : make_segment(sources[0]);
}

void check_query(const Plan& plan, const detail::Segment& first, const Queries& queries, std::size_t query) {
  check_position(queries.leaf(query), plan.leaves());
  if (!is_good_query(queries, query, plan.leaves(), first)) refuse_ragged_row(queries.leaf(query), first.extent);
}

}  // namespace

void open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries, const Openings& openings,
          const Options& options) {
  check_open(plan, sources, nodes, queries, openings);
  PathReader paths(plan, sources, nodes, queries.tree, options);
  const HostRows rows(plan, sources);
  const detail::Segment first = first_segment(sources);
  const std::size_t count = queries.positions.size();
  std::vector<std::size_t> good;
  u32 status = 0;
  for (std::size_t query = 0; query < count; ++query) {
    if (openings.status.size() == 0) check_query(plan, first, queries, query);
    if (is_good_query(queries, query, plan.leaves(), first)) {
      good.push_back(query);
    } else if (status == 0) {
      status = static_cast<u32>(query) + 1;
    }
  }
  if (openings.status.size() > 0) *openings.status.data() = status;

  const u64 row_bytes = openings.rows.size() == 0 ? 0 : plan.row_bytes();
  std::fill_n(openings.rows.data(), count * row_bytes, 0);
  std::fill_n(openings.paths.data(), count * plan.path_bytes(), 0);
  std::ranges::sort(good, {}, [&](std::size_t query) { return queries.leaf(query); });
  for (const std::size_t query : good) {
    if (row_bytes > 0) rows.copy(queries.tree, queries.leaf(query), openings.rows.data() + query * row_bytes);
    paths.copy(queries.leaf(query), openings.paths.data() + query * plan.path_bytes());
  }
}

Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions, u64 tree,
            const Options& options) {
  check_proof(plan, sources, positions);
  Bytes paths(positions.size() * plan.path_bytes());
  open(plan, sources, nodes, {.positions = positions, .tree = tree}, {.paths = paths}, options);
  return make_proof(plan, positions, HostRows(plan, sources).leaves(tree, positions), paths);
}

}  // namespace merklize::cpu
