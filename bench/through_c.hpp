// A case as a caller of the C API has it.
#pragma once

#include <memory>

#include "c/describe.hpp"
#include "case.hpp"

namespace merklize::bench {

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

/// Throws with the thread's message.
void require_ok(merklize_status status);

struct CPlan {
  Owned<merklize_plan> handle;
  merklize_sizes sizes;
};

CPlan plan_through_c(const c::Description& described);

merklize_proof* prove_through_c(const c::Description& described, const CPlan& plan, Buffer nodes,
                                Span<const u64> positions, merklize_place place = {});
/// Destroys the proof.
Bytes take_siblings(merklize_proof* proof);

/// Each call throws if it fails. The plan is made beforehand, as it is for C++.
class ThroughC {
 public:
  ThroughC(const Case& task, const Sources& sources, merklize_place place);

  /// `room` is the scratch, or the states of the case's batches.
  void build(Buffer nodes, Buffer room) const;
  void open(Buffer nodes, const Queries& queries, const Openings& openings) const;

 private:
  c::Description described_;
  Owned<merklize_plan> plan_;
  std::vector<std::pair<merklize_matrix, u64>> batches_;
  merklize_place place_;
};

}  // namespace merklize::bench
