#include "merklize/cpu.hpp"

namespace merklize::cpu {

Tree::Tree(const Scheme& scheme, Sources sources, const PlanOptions& plan_options, const Options& options)
    : plan_(scheme, shape_of(sources), plan_options),
      sources_(sources.begin(), sources.end()),
      options_(options),
      nodes_(std::make_unique_for_overwrite<u8[]>(plan_.node_bytes())) {
  Bytes scratch(plan_.scratch_bytes());
  build(plan_, sources, {nodes_.get(), plan_.node_bytes()}, scratch, options);
}

Commitment Tree::commitment(u64 tree) const {
  const ConstBuffer cap = plan_.cap(nodes(), tree);
  return plan_.commitment({cap.data(), cap.size()});
}

Proof Tree::open(std::span<const u64> positions, u64 tree) const {
  return prove(plan_, sources_, nodes(), positions, tree, options_);
}

}  // namespace merklize::cpu
