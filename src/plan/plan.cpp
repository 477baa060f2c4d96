#include "merklize/plan.hpp"

#include <utility>

#include "plan/blueprint.hpp"
#include "plan/checks.hpp"
#include "rules/digests.hpp"
#include "support/message.hpp"

namespace merklize {

// NOLINTNEXTLINE(modernize-pass-by-value): callers keep their scheme
Plan::Plan(const Scheme& scheme, Shape shape, const PlanOptions& options)
    : scheme_(scheme), shape_(std::move(shape)), blueprint_(make_blueprint(scheme_, shape_, options)) {
  // A matrix of any length is the only one.
  for (const MatrixShape& matrix : shape_) row_bytes_ += matrix.row_bytes;
  const bool stops_short = u64{geometry().top} + scheme_.cap_height < ceil_log2(leaves());
  is_part_ = stops_short || blueprint_.is_sealed != needs_seal(scheme_, leaves());
}

TreeRef Plan::ref(ConstBuffer nodes, u64 tree) const {
  check_tree(*this, tree);
  if (nodes.data() == nullptr) refuse("the node buffer is a null pointer");
  if (nodes.size() < node_bytes()) refuse("the node buffer needs ", node_bytes(), " bytes, but has ", nodes.size());
  return {nodes.data() + tree * tree_bytes(), geometry(), blueprint_.first_stored_layer, digest_bytes()};
}

ConstBuffer Plan::cap(ConstBuffer nodes, u64 tree) const {
  return {ref(nodes, tree).nodes + tree_bytes() - cap_bytes(), cap_bytes()};
}

Commitment Plan::commitment(ByteView host_cap) const {
  if (is_part_) refuse("a plan that stops at a top_layer makes a part of a tree, and no commitment");
  if (host_cap.size() != cap_bytes()) refuse("the root or cap is ", cap_bytes(), " bytes, not ", host_cap.size());
  return {scheme_, shape_, {host_cap.begin(), host_cap.end()}};
}

}  // namespace merklize
