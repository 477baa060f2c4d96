#include "merklize/plan.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/digests.hpp"
#include "merklize/error.hpp"

namespace merklize {
namespace {

// Fewer leaves than this, a thread each, leave a large GPU idle; longer ones have chunks enough for a warp.
constexpr u64 few_leaves = u64{1} << 15;
constexpr u64 long_leaf_chunks = 16;

}  // namespace

Plan::Plan(const Scheme& scheme, Shape shape, const PlanOptions& options)
    : scheme_(scheme), shape_(std::move(shape)), geometry_(geometry_of(scheme_, shape_)), trees_(options.trees) {
  if (trees_ == 0 || trees_ > max_trees) refuse("one call builds from 1 to ", max_trees, " trees, not ", trees_);
  if (leaves() > max_built_leaves / trees_) {
    refuse("one call builds at most ", max_built_leaves, " leaves, not ", trees_, " times ", leaves());
  }
  if (options.dropped_layers > max_dropped_layers) {
    refuse("at most ", max_dropped_layers, " layers can be dropped, not ", options.dropped_layers);
  }
  if (options.dropped_layers > 0 && geometry_.odd_node == OddNode::none_above_leaves) {
    refuse("the ", scheme_.rules().name, " scheme cannot drop layers, since some of its leaves are in layer 1");
  }
  if (options.top_layer) {
    if (*options.top_layer > geometry_.top)
      refuse("layer ", *options.top_layer, " is above the top, which is ", geometry_.top);
    geometry_.top = *options.top_layer;
  }
  is_sealed_ = !options.top_layer && needs_seal(scheme_, leaves());
  const bool leaves_stay_where_they_lie = scheme_.prehashed && geometry_.shallow_leaves() == 0;
  first_stored_layer_ = std::min(std::max(options.dropped_layers, leaves_stay_where_they_lie ? 1U : 0U), geometry_.top);
  for (const MatrixShape& matrix : shape_) row_bytes_ += matrix.row_bytes;

  lay_out_nodes();
  if (leaves() == 0) return;
  order_matrices();
  lay_out_scratch();
}

void Plan::lay_out_nodes() {
  const TreeRef layout{nullptr, geometry_, first_stored_layer_, digest_bytes()};
  tree_nodes_ = layout.layer_offset(geometry_.top) + geometry_.padded_nodes(geometry_.top) + (is_sealed_ ? 1 : 0);
  if (leaves() == 0) return;
  steps_.reserve(geometry_.top + 1);
  u64 below = not_stored;
  for (unsigned layer = 0; layer <= geometry_.top; ++layer) {
    const u64 start = layer < first_stored_layer_ ? not_stored : layout.layer_offset(layer);
    const u64 shallow = layer == 1 ? geometry_.shallow_leaves() : 0;
    steps_.push_back({.input = below,
                      .output = start + shallow,
                      .children = layer == 0 ? 0 : geometry_.nodes(layer - 1) - shallow,
                      .nodes = geometry_.nodes(layer) - shallow});
    below = start;
  }
}

void Plan::order_matrices() {
  const bool injected = scheme_.rules().matrices == Matrices::injected;
  hashing_order_.resize(shape_.size());
  std::iota(hashing_order_.begin(), hashing_order_.end(), 0U);
  std::ranges::sort(hashing_order_, {},
                    [&](unsigned i) { return std::pair(injected ? ~shape_[i].rows : shape_[i].rows, i); });
  for (unsigned i = 0; i < shape_.size(); ++i) {
    const unsigned layer = injected ? ceil_log2(leaves()) - ceil_log2(shape_[hashing_order_[i]].rows) : 0;
    if (layer <= geometry_.top && steps_[layer].matrices++ == 0) steps_[layer].first_matrix = i;
  }
}

u64 Plan::leaf_bytes() const {
  u64 bytes = 0;
  for (unsigned i = 0; !steps_.empty() && i < steps_[0].matrices; ++i) bytes += shape_[hashing_order_[i]].row_bytes;
  return bytes;
}

void Plan::lay_out_scratch() {
  const HashInfo& hash = info(scheme_.hash.id);
  const u64 leaf_bytes = Plan::leaf_bytes();

  has_long_leaves_ = hash.chunk_bytes > 0 && leaf_bytes != any_length &&
                     leaf_bytes > long_leaf_chunks * hash.chunk_bytes && leaves() * trees_ < few_leaves &&
                     leaf_rule(scheme_, leaf_bytes).piece_bytes == 0;
  if (has_long_leaves_ && first_stored_layer_ > 0) scratch_nodes_ = geometry_.padded_nodes(0);
  if (scheme_.rules().matrices != Matrices::lifted) return;

  u64 joined_bytes = 0;
  for (unsigned i = 0; i < shape_.size(); ++i) {
    const MatrixShape& matrix = shape_[hashing_order_[i]];
    joined_bytes += matrix.row_bytes;
    if (i + 1 < shape_.size() && shape_[hashing_order_[i + 1]].rows == matrix.rows) continue;
    // A state is kept between whole blocks, short of the last one, and only if it is no larger than a stored layer.
    const auto bytes = static_cast<u32>(std::min(joined_bytes, leaf_bytes - 1) / hash.block_bytes * hash.block_bytes);
    const unsigned lift = ceil_log2(leaves()) - ceil_log2(matrix.rows);
    if (lift == 0 || lift < first_stored_layer_ ||
        bytes == (shared_prefixes_.empty() ? 0 : shared_prefixes_.back().bytes))
      continue;
    shared_prefixes_.push_back({lift, bytes, scratch_nodes_});
    scratch_nodes_ += matrix.rows;
  }
}

TreeRef Plan::ref(ConstBuffer nodes, u64 tree) const {
  if (tree >= trees_) refuse("there is no tree ", tree, " in a plan of ", trees_);
  if (nodes.data() == nullptr) refuse("the node buffer is a null pointer");
  if (nodes.size() < node_bytes()) refuse("the node buffer needs ", node_bytes(), " bytes, but has ", nodes.size());
  return {nodes.data() + tree * tree_bytes(), geometry_, first_stored_layer_, digest_bytes()};
}

ConstBuffer Plan::cap(ConstBuffer nodes, u64 tree) const {
  return {ref(nodes, tree).nodes + tree_bytes() - cap_bytes(), cap_bytes()};
}

Commitment Plan::commitment(ByteView host_cap) const {
  if (geometry_.top != geometry_of(scheme_, shape_).top || is_sealed_ != needs_seal(scheme_, leaves()))
    refuse("a plan that stops at a top_layer makes a part of a tree, and no commitment");
  if (host_cap.size() != cap_bytes()) refuse("the root or cap is ", cap_bytes(), " bytes, not ", host_cap.size());
  return {scheme_, shape_, {host_cap.begin(), host_cap.end()}};
}

}  // namespace merklize
