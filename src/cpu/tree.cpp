#include <algorithm>

#include "cpu/engine.hpp"
#include "cpu/sorting.hpp"
#include "plan/checks.hpp"
#include "plan/host_rows.hpp"
#include "rules/leaves.hpp"
#include "support/host_buffer.hpp"

namespace merklize::cpu {
namespace {

Plan plan_for(const Scheme& scheme, const Sources& sources, PlanOptions options) {
  check_no_given_leaves(options);
  Shape shape = shape_of(sources);
  if (scheme.leaf_order != LeafOrder::by_digest) return {scheme, shape, options};
  if (options.trees != 1) refuse("leaves are sorted for one tree at a time, not ", options.trees);
  options.given_leaves = true;
  // A short row need not stay last.
  if (shape.size() == 1 && shape[0].missing_bytes > 0) shape = count_of_leaves(shape[0].rows);
  return {scheme, shape, options};
}

}  // namespace

Tree::Tree(const Scheme& scheme, const Sources& sources, const PlanOptions& plan_options, const Options& options)
    : plan_(plan_for(scheme, sources, plan_options)), sources_(sources), options_(options) {
  fill(*make_engine(options));
}

Tree::Tree(const Scheme& scheme, const Sources& sources, Device& device, const PlanOptions& plan_options)
    : plan_(plan_for(scheme, sources, plan_options)), sources_(sources) {
  fill(workers_of(device).of_all());
}

void Tree::fill(detail::Engine& engine) {
  const bool is_sorted = plan_.scheme().leaf_order == LeafOrder::by_digest;
  if (!is_sorted) check_build_sources(plan_, sources_);
  nodes_ = allocate_host(plan_.node_bytes());
  if (is_sorted) {
    const SortedLeaves sorted = sort_leaves_on(engine, plan_.scheme(), sources_);
    std::ranges::copy(sorted.digests, nodes_.get());
    positions_.resize(sorted.indices.size());
    for (u64 position = 0; position < positions_.size(); ++position) positions_[sorted.indices[position]] = position;
  } else {
    check_host_rows(plan_, sources_);
  }
  engine.build(plan_, is_sorted ? Sources() : sources_, {nodes_.get(), plan_.node_bytes()}, {});
}

Commitment Tree::commitment(u64 tree) const {
  const ConstBuffer cap = plan_.cap(nodes(), tree);
  return plan_.commitment({cap.data(), cap.size()});
}

u64 Tree::position(u64 index) const {
  check_position(index, plan_.leaves());
  return positions_.empty() ? index : positions_[index];
}

Bytes Tree::leaf(u64 index, u64 tree) const {
  check_position(index, plan_.leaves());
  check_tree(plan_, tree);
  return HostRows(plan_, sources_).leaf(tree, index);
}

Proof Tree::open(Span<const u64> indices, u64 tree) const {
  if (positions_.empty()) return prove(plan_, sources_, nodes(), indices, tree, options_);
  std::vector<u64> positions;
  for (const u64 index : indices) positions.push_back(position(index));
  Bytes paths(positions.size() * plan_.path_bytes());
  cpu::open(plan_, {}, nodes(), {.positions = positions, .tree = tree}, {.paths = paths}, options_);
  return make_proof(plan_, positions, HostRows(plan_, sources_).leaves(tree, indices), paths);
}

}  // namespace merklize::cpu
