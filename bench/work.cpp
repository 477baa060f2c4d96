#include "work.hpp"

namespace merklize::bench {
namespace {

double count_blocks(Hash id, u64 bytes) {
  const HashInfo& hash = info(id);
  const u64 blocks = (bytes - (hash.pads ? 0 : 1)) / hash.block_bytes + 1;
  const u64 parents = hash.chunk_bytes > 0 ? (bytes - 1) / hash.chunk_bytes : 0;
  return static_cast<double>(blocks + parents);
}

}  // namespace

Work work_of(const Plan& plan) {
  const Hash hash = plan.scheme().hash.id;
  Work work;
  for (const Step& step : plan.steps()) {
    const auto nodes = static_cast<double>(step.nodes);
    u64 bytes = 0;
    for (const unsigned i : plan.hashing_order().subspan(step.first_matrix, step.matrices))
      bytes += plan.shape()[i].row_bytes;
    if (bytes > 0 && !plan.scheme().prehashed) work.blocks += nodes * count_blocks(hash, bytes);
    if (step.children > 0)
      work.pairs +=
          static_cast<double>(step.children / 2 + (bytes > 0 ? step.nodes : 0));  // NOLINT(bugprone-integer-division)
  }
  u64 shared = 0;
  for (const SharedPrefix& prefix : plan.shared_prefixes()) {
    work.blocks -=
        count_blocks(hash, prefix.bytes - shared) * static_cast<double>(plan.leaves() - (plan.leaves() >> prefix.lift));
    shared = prefix.bytes;
  }
  const auto trees = static_cast<double>(plan.trees());
  return {work.blocks * trees, work.pairs * trees};
}

}  // namespace merklize::bench
