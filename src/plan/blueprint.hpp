// Works out the steps of a build.
#pragma once

#include "merklize/detail/rows/states.hpp"
#include "merklize/plan.hpp"

namespace merklize {

/// Throws if the scheme, the shape and the options make no tree.
detail::Blueprint make_blueprint(const Scheme& scheme, const Shape& shape, const PlanOptions& options);

/// One step, which hashes these rows and no more.
detail::Blueprint rows_blueprint(const HashFunction& function, const MatrixShape& rows);

/// The bytes between the saved states of a hash's leaves.
u32 state_stride(const HashFunction& function, u64 leaf_bytes);

/// The passes that hash the shared prefixes into `scratch`, and where the leaves go on from after them.
struct PrefixPasses {
  std::vector<detail::AbsorbJob> passes;
  detail::Resumed resumed;
};
PrefixPasses prefix_passes(const detail::Blueprint& blueprint, u8* scratch);

}  // namespace merklize
