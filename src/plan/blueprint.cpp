#include "plan/blueprint.hpp"

#include <algorithm>
#include <numeric>

#include "rules/digests.hpp"
#include "rules/hashes.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

using detail::Blueprint;

/// A leaf of more chunks than this has enough of them to share among threads.
constexpr u64 long_leaf_chunks = 16;
// A build with dropped layers has only one task for each stored node, unless it can keep some of them for a while. It
// gets room for that where the room is small, both beside its rows and in itself. Rows no longer than two digests get
// none, since their nodes are most of the memory that dropping saves.
constexpr u64 least_row_bytes_for_room = 65;
constexpr u64 row_bytes_for_each_of_room = 8;
constexpr u64 most_room_bytes = u64{64} << 20;

void check_options(const Scheme& scheme, const Geometry& geometry, const PlanOptions& options) {
  if (options.trees == 0 || options.trees > max_trees)
    refuse("one call builds from 1 to ", max_trees, " trees, not ", options.trees);
  if (geometry.leaves > max_built_leaves / options.trees)
    refuse("one call builds at most ", max_built_leaves, " leaves, not ", options.trees, " times ", geometry.leaves);
  if (options.dropped_layers > max_dropped_layers)
    refuse("at most ", max_dropped_layers, " layers can be dropped, not ", options.dropped_layers);
  if (options.dropped_layers > 0 && geometry.odd_node == OddNode::none_above_leaves)
    refuse("the ", scheme.rules().name, " scheme cannot drop layers, since some of its leaves are in layer 1");
  if (options.dropped_layers > 0 && options.given_leaves)
    refuse("given or sorted leaves cannot be hashed again, so no layer can be dropped");
  if (options.top_layer && *options.top_layer > geometry.top)
    refuse("layer ", *options.top_layer, " is above the top, which is ", geometry.top);
  if (scheme.rules().has_hints && scheme.leaf_order == LeafOrder::unstated) {
    refuse("under ", scheme.rules().name,
           " the order of the leaves must be named: by digest, as StandardMerkleTree.of "
           "has them, or as given");
  }
  if (scheme.leaf_order == LeafOrder::by_digest && !options.given_leaves)
    refuse("a plan does not sort leaves: use cpu::Tree, or give it the digests from sort_leaves as given leaves");
}

void lay_out_nodes(Blueprint& blueprint) {
  const Geometry& geometry = blueprint.geometry;
  const TreeRef layout{nullptr, geometry, blueprint.first_stored_layer, blueprint.digest_bytes};
  const u64 nodes = layout.layer_offset(geometry.top) + geometry.padded_nodes(geometry.top);
  blueprint.tree_bytes = (nodes + (blueprint.is_sealed ? 1 : 0)) * blueprint.digest_bytes;
  if (geometry.leaves == 0) return;
  blueprint.steps.reserve(geometry.top + 1);
  std::optional<u64> below;
  for (unsigned layer = 0; layer <= geometry.top; ++layer) {
    const u64 shallow = layer == 1 ? geometry.shallow_leaves() : 0;
    detail::Step& step =
        blueprint.steps.emplace_back(detail::Step{.input = below,
                                                  .output = {},
                                                  .children = layer == 0 ? 0 : geometry.nodes(layer - 1) - shallow,
                                                  .nodes = geometry.nodes(layer) - shallow});
    if (layer < blueprint.first_stored_layer) continue;
    below = layout.layer_offset(layer);
    step.output = *below + shallow;
  }
}

void order_matrices(Blueprint& blueprint, const Shape& shape) {
  const bool injected = blueprint.matrices == Matrices::injected;
  std::vector<unsigned>& order = blueprint.hashing_order;
  order.resize(shape.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](unsigned i) { return std::pair(injected ? ~shape[i].rows : shape[i].rows, i); });
  for (unsigned i = 0; i < shape.size(); ++i) {
    const MatrixShape& matrix = shape[order[i]];
    const unsigned layer = injected ? ceil_log2(blueprint.geometry.leaves) - ceil_log2(matrix.rows) : 0;
    if (layer > blueprint.geometry.top) continue;
    if (blueprint.steps[layer].matrices++ == 0) blueprint.steps[layer].first_matrix = i;
    // A matrix of any length is the only one.
    if (layer == 0) blueprint.leaf_bytes += matrix.row_bytes;
  }
}

bool has_long_leaves(const Blueprint& blueprint) {
  const u64 chunk_bytes = blueprint.hash.info().chunk_bytes;
  return chunk_bytes > 0 && blueprint.leaf_bytes != any_length &&
         blueprint.leaf_bytes > long_leaf_chunks * chunk_bytes &&
         blueprint.leaf_rule.kind == detail::LeafRule::Kind::whole;
}

void share_prefixes(Blueprint& blueprint, const Shape& shape) {
  const u64 block_bytes = blueprint.hash.info().block_bytes;
  blueprint.saved_bytes = state_stride(blueprint.hash, blueprint.leaf_bytes);
  u64 joined_bytes = 0;
  u64 shared_bytes = 0;
  for (unsigned i = 0; i < shape.size(); ++i) {
    const MatrixShape& matrix = shape[blueprint.hashing_order[i]];
    joined_bytes += matrix.row_bytes;
    if (i + 1 < shape.size() && shape[blueprint.hashing_order[i + 1]].rows == matrix.rows) continue;
    // A state is kept between whole blocks, short of the last one, and only if it is no larger than a stored layer.
    const u64 bytes = std::min(joined_bytes, blueprint.leaf_bytes - 1) / block_bytes * block_bytes;
    const unsigned lift = ceil_log2(blueprint.geometry.leaves) - ceil_log2(matrix.rows);
    if (lift == 0 || lift < blueprint.first_stored_layer || bytes == shared_bytes) continue;
    blueprint.shared_prefixes.push_back({lift, static_cast<u32>(bytes), blueprint.tree_scratch_bytes});
    blueprint.tree_scratch_bytes += matrix.rows * blueprint.saved_bytes;
    shared_bytes = bytes;
  }
}

void make_room_for_dropped_layers(Blueprint& blueprint) {
  if (blueprint.leaf_bytes < least_row_bytes_for_room || blueprint.leaf_bytes == any_length) return;
  const Geometry& geometry = blueprint.geometry;
  const u64 most = std::min(most_room_bytes / blueprint.trees, std::min(geometry.leaves, most_room_bytes) *
                                                                   blueprint.leaf_bytes / row_bytes_for_each_of_room);
  u64 bytes = 0;
  unsigned layer = blueprint.first_stored_layer;
  for (; layer > 0; --layer) {
    const u64 more = geometry.padded_nodes(layer - 1) * blueprint.digest_bytes;
    if (bytes + more > most) break;
    bytes += more;
  }
  blueprint.first_scratch_layer = layer;
  blueprint.tree_scratch_bytes = detail::round_up(bytes, 16U);
}

}  // namespace

Blueprint make_blueprint(const Scheme& scheme, const Shape& shape, const PlanOptions& options) {
  Geometry geometry = geometry_of(scheme, shape);
  check_options(scheme, geometry, options);
  geometry.top = options.top_layer.value_or(geometry.top);
  const bool leaves_stay_where_they_lie = scheme.prehashed && geometry.shallow_leaves() == 0 && !options.given_leaves;
  Blueprint blueprint{.hash = scheme.hash,
                      .digest_bytes = scheme.digest_bytes(),
                      .leaf_rule = leaf_rule(scheme, shape[0].row_bytes),
                      .node_rule = node_rule(scheme),
                      .matrices = scheme.rules().matrices,
                      .geometry = geometry,
                      .trees = options.trees,
                      .first_stored_layer = std::min(
                          std::max(options.dropped_layers, leaves_stay_where_they_lie ? 1U : 0U), geometry.top),
                      .has_given_leaves = options.given_leaves,
                      .is_sealed = !options.top_layer && needs_seal(scheme, geometry.leaves),
                      .seals_count = seals_count(scheme)};
  blueprint.first_scratch_layer = blueprint.first_stored_layer;
  lay_out_nodes(blueprint);
  if (geometry.leaves == 0) return blueprint;
  order_matrices(blueprint, shape);
  if (options.given_leaves) return blueprint;
  blueprint.has_long_leaves = has_long_leaves(blueprint);
  if (blueprint.matrices == Matrices::lifted) share_prefixes(blueprint, shape);
  if (blueprint.shared_prefixes.empty()) make_room_for_dropped_layers(blueprint);
  return blueprint;
}

Blueprint rows_blueprint(const HashFunction& function, const MatrixShape& rows) {
  Blueprint blueprint{.hash = function, .digest_bytes = function.digest_bytes(), .geometry = {rows.rows}};
  lay_out_nodes(blueprint);
  if (rows.rows > 0) order_matrices(blueprint, {rows});
  blueprint.has_long_leaves = has_long_leaves(blueprint);
  return blueprint;
}

u32 state_stride(const HashFunction& function, u64 leaf_bytes) {
  const auto saved_bytes = host_table_of(function).saved_bytes;
  if (saved_bytes == nullptr) refuse(function.info().name, " has no `resume`, so it cannot take a leaf in batches");
  return detail::round_up(saved_bytes(static_cast<u32>(leaf_bytes)), 16U);
}

PrefixPasses prefix_passes(const Blueprint& blueprint, u8* scratch) {
  PrefixPasses all;
  for (const detail::SharedPrefix& prefix : blueprint.shared_prefixes) {
    const detail::States states{scratch + prefix.offset, blueprint.tree_scratch_bytes, blueprint.saved_bytes,
                                prefix.lift};
    all.passes.push_back({all.resumed, states, blueprint.geometry.leaves >> prefix.lift, blueprint.trees,
                          prefix.bytes - all.resumed.done});
    all.resumed = {states, prefix.bytes, prefix.bytes};
  }
  return all;
}

}  // namespace merklize
