// How much hashing a case takes.
#pragma once

#include "case.hpp"

namespace merklize::bench {

/// The hashing that a plan cannot do without.
struct Work {
  /// Blocks of rows, a compression or permutation each. What leaves share counts once.
  double blocks = 0;
  double pairs = 0;
};

Work work_of(const Case& task);

}  // namespace merklize::bench
