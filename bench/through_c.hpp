// A case as a caller of the C API has it.
#pragma once

#include <memory>

#include "c/describe.hpp"
#include "case.hpp"

namespace merklize::bench {

/// Each call throws if it fails. The plan is made beforehand, as it is for C++.
class ThroughC {
 public:
  ThroughC(const Case& task, const Sources& sources, merklize_place place);

  /// `room` is the scratch, or the states of the case's batches.
  void build(Buffer nodes, Buffer room) const;
  void open(Buffer nodes, const Queries& queries, const Openings& openings) const;

 private:
  c::Description described_;
  std::unique_ptr<merklize_plan, decltype(&merklize_plan_destroy)> plan_{nullptr, merklize_plan_destroy};
  std::vector<std::pair<merklize_matrix, u64>> batches_;
  merklize_place place_;
};

}  // namespace merklize::bench
