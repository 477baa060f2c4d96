#include "tuning.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "jobs.hpp"

namespace merklize::gpu {
namespace {

struct Tiling {
  u32 width;
  unsigned steps;
  unsigned threads;
};

Tiling wide_leaves{128, 1, 128};
Tiling wide_layers{512, 4, 128};
Tiling narrow{512, 32, 256};
Tiling misc{512,128,0};

}  // namespace

extern "C" void merklize_tune(unsigned which, unsigned a, unsigned b, unsigned c) {
  (which == 0 ? wide_leaves : which == 1 ? wide_layers : which == 2 ? narrow : misc) = {a, b, c};
}

Pass single_step() { return {0, 1, wide_leaves.threads, wide_leaves.threads}; }

Pass choose_pass(const Plan& plan, unsigned first, unsigned multiprocessors) {
  const std::span<const Step> steps = plan.steps();
  const u64 share = (steps[first].nodes * plan.trees() - 1) / multiprocessors + 1;
  Tiling tiling = steps[first].matrices > 0 ? wide_leaves : wide_layers;
  const bool is_narrow = share <= narrow.width;
  if (is_narrow) {
    const u64 least = steps[first].nodes <= misc.steps ? misc.steps : narrow.steps;
    tiling = {static_cast<u32>(std::max(std::bit_ceil(share), least)), max_tile_steps, narrow.threads};
  }
  const unsigned to_stored = plan.first_stored_layer() + 1 - std::min(first, plan.first_stored_layer());
  if (!is_narrow && to_stored > tiling.steps) tiling = {std::max(misc.width, 1U << (to_stored - 1)), to_stored, wide_layers.threads};
  const u32 width = static_cast<u32>(std::min<u64>(std::max(tiling.width, 1U << (to_stored - 1)), std::bit_ceil(steps[first].nodes)));

  Pass pass{first, 1, width, std::clamp(width, 32U, tiling.threads)};
  for (unsigned next = first + 1; next < steps.size() && pass.steps < tiling.steps && width >> pass.steps > 0; ++next, ++pass.steps) {
    if (!steps[next].follows(steps[next - 1])) break;
    // Rows go with a wide launch of their own, whose kernel can read them.
    if (!is_narrow && pass.steps >= to_stored && steps[next].matrices > 0) break;
  }
  return pass;
}

}  // namespace merklize::gpu
