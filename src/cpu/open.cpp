#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/checks.hpp"
#include "cpu/tile.hpp"
#include "merklize/cpu.hpp"

namespace merklize::cpu {
namespace {

class Opener {
 public:
  Opener(const Plan& plan, Sources sources, ConstBuffer nodes, u64 tree, const Options& options)
      : plan_(plan),
        sources_(sources),
        ref_(plan.ref(nodes, tree)),
        tree_(tree),
        feed_(plan, sources),
        hasher_(plan.scheme(), options.vectors) {}

  /// Writes only the bytes that the rows have.
  void copy_rows(u64 position, u8* to) const {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const Segment segment = make_segment(sources_[i]);
      const u64 row = opened_row(plan_.scheme().rules().matrices, plan_.leaves(), plan_.shape()[i].rows, position);
      const MessageReader reader(&segment, {0, 1}, tree_, row);
      copy_message(reader, to, reader.length());
      to += reader.length();
    }
  }

  /// Leaves alone the place of a sibling that does not exist, or is padding. A run of positions in one tile of
  /// dropped layers builds it once.
  void copy_path(u64 position, u8* to) {
    const Geometry& geometry = plan_.geometry();
    const unsigned dropped = plan_.first_stored_layer();
    const u64 tile = position >> dropped;
    if (dropped > 0 && std::exchange(last_tile_, tile) != tile)
      tiles_.build({0, dropped - 1, u64{1} << dropped}, tree_, tile, nullptr, nullptr);
    const u64 size = plan_.digest_bytes();
    u64 index = position;
    for (unsigned layer = 0; layer < geometry.top; index = geometry.parent(layer++, index)) {
      const u64 sibling = index ^ 1;
      if (!geometry.has_sibling(layer, index) || sibling == geometry.nodes(layer)) continue;
      const u8* from = layer < dropped ? tiles_.dropped(layer) + (sibling - (tile << (dropped - layer))) * size
                                       : ref_.node(layer, sibling);
      std::memcpy(to + layer * size, from, size);
    }
  }

 private:
  const Plan& plan_;
  Sources sources_;
  TreeRef ref_;
  u64 tree_;
  Feed feed_;
  BatchHasher hasher_;
  TileBuilder tiles_{plan_, feed_, hasher_};
  std::optional<u64> last_tile_;
};

}  // namespace

void open(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries, const Openings& openings,
          const Options& options) {
  check_open(plan, sources, nodes, queries, openings);
  Opener opener(plan, sources, nodes, queries.tree, options);
  const std::span positions(queries.positions.data(), queries.positions.size());
  const auto is_outside = [&](u64 position) { return position >> queries.shift >= plan.leaves(); };
  const auto outside = std::ranges::find_if(positions, is_outside);
  if (openings.status.size() > 0) {
    *openings.status.data() = outside == positions.end() ? 0 : static_cast<u32>(outside - positions.begin()) + 1;
  } else if (outside != positions.end()) {
    check_position(*outside >> queries.shift, plan.leaves());
  }

  const u64 row_bytes = openings.rows.size() == 0 ? 0 : plan.row_bytes();
  std::fill_n(openings.rows.data(), positions.size() * row_bytes, 0);
  std::fill_n(openings.paths.data(), positions.size() * plan.path_bytes(), 0);
  std::vector<std::size_t> in_order(positions.size());
  std::iota(in_order.begin(), in_order.end(), 0);
  std::ranges::sort(in_order, {}, [&](std::size_t query) { return positions[query]; });
  for (const std::size_t query : in_order) {
    if (is_outside(positions[query])) continue;
    const u64 position = positions[query] >> queries.shift;
    if (row_bytes > 0) opener.copy_rows(position, openings.rows.data() + query * row_bytes);
    opener.copy_path(position, openings.paths.data() + query * plan.path_bytes());
  }
}

Proof prove(const Plan& plan, Sources sources, ConstBuffer nodes, std::span<const u64> positions, u64 tree,
            const Options& options) {
  check_positions(plan, positions);
  const bool is_ragged = plan.row_bytes() == any_length;
  Bytes rows(is_ragged ? 0 : positions.size() * plan.row_bytes());
  Bytes paths(positions.size() * plan.path_bytes());
  open(plan, sources, nodes, {.positions = positions, .tree = tree}, {.rows = rows, .paths = paths}, options);
  if (!is_ragged) return make_proof(plan, positions, rows, paths);

  std::vector<Bytes> leaves;
  for (const u64 position : positions) {
    const Row row = locate_row(sources[0], tree, position);
    const u8* start = cell(sources[0], row.offset, 0);
    leaves.emplace_back(start, start + row.bytes);
  }
  return make_proof(plan, positions, std::move(leaves), paths);
}

}  // namespace merklize::cpu
