#include "schedule/side_by_side.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "schedule/ahead.hpp"
#include "schedule/folded.hpp"
#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::ceil_div;
using detail::FoldedChunksJob;

std::vector<RowsLaunch> choose_launches(const Layers& layers, const Feed& feed, const Target& target) {
  std::vector<RowsLaunch> launches;
  u64 others = 0;
  for (unsigned layer = 0; layer < layers.blueprint.steps.size(); ++layer) {
    if (feed.message(layer).segments == 0) continue;
    if (const std::optional<RowsLaunch> folded =
            plan_folded(layers, feed, layer, target.kernels_overlap && !launches.empty(), target)) {
      launches.push_back(*folded);
    } else if (layers.can_hash_ahead(layer)) {
      others |= u64{1} << layer;
    }
  }
  if (others == 0) return launches;
  if (const std::optional<RowsLaunch> ahead = plan_ahead(layers, feed, others, target)) launches.push_back(*ahead);
  return launches;
}

/// Of one tree's rows.
u64 cost_of(const RowsLaunch& launch, const detail::Blueprint& blueprint, const Feed& feed) {
  u64 cost = 0;
  for (u64 rest = launch.layers; rest != 0; rest &= rest - 1) {
    const auto layer = static_cast<unsigned>(std::countr_zero(rest));
    cost += blueprint.steps[layer].nodes * feed.cost_of_row(layer, blueprint.hash.info());
  }
  return cost;
}

/// A block of folded chunks keeps its multiprocessor to the end. So those launches divide the card by their costs, and
/// leave a corner of it for rows ahead to begin in.
void divide_card(std::vector<RowsLaunch>& launches, const detail::Blueprint& blueprint, const Feed& feed,
                 u64 multiprocessors) {
  u64 chunks = 0;
  u64 ahead = 0;
  for (const RowsLaunch& launch : launches) {
    if (std::holds_alternative<FoldedChunksJob>(launch.job)) chunks += cost_of(launch, blueprint, feed);
    if (std::holds_alternative<detail::AheadJob>(launch.job))
      ahead = tuning.slowness_in_corner * cost_of(launch, blueprint, feed);
  }
  if (chunks == 0) return;
  u64 room = multiprocessors -
             std::min(ceil_div(multiprocessors * ahead, chunks + ahead), multiprocessors / tuning.least_corners);
  // The smallest choose first, so that the largest takes up their rounding.
  for (RowsLaunch& launch : std::views::reverse(launches)) {
    const auto* job = std::get_if<FoldedChunksJob>(&launch.job);
    if (job == nullptr) continue;
    const u64 cost = cost_of(launch, blueprint, feed);
    const u64 share = ceil_div(room * cost, chunks);
    launch.grid.blocks = count_blocks(*job, std::max(static_cast<u32>(share), 1U));
    room -= share;
    chunks -= cost;
  }
}

}  // namespace

std::vector<RowsLaunch> plan_side_by_side(const Layers& layers, const Feed& feed, const Target& target) {
  std::vector<RowsLaunch> launches = choose_launches(layers, feed, target);
  if (launches.size() < 2 || !target.kernels_overlap) return launches;
  // By kernel, and then the largest first.
  std::ranges::sort(launches, {}, [&](const RowsLaunch& launch) {
    return std::pair(launch.job.index(), ~cost_of(launch, layers.blueprint, feed));
  });
  divide_card(launches, layers.blueprint, feed, target.multiprocessors);
  launches.front().grid.follows_all = true;
  for (std::size_t i = 0; i < launches.size(); ++i)
    std::visit([&](auto& job) { job.overlap = {i > 0, i + 1 < launches.size()}; }, launches[i].job);
  return launches;
}

}  // namespace merklize::gpu
