#include "schedule/side_by_side.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

#include "schedule/ahead.hpp"
#include "schedule/folded.hpp"
#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::AheadJob;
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

template <class Job>
bool has(const RowsLaunch& launch) {
  return std::holds_alternative<Job>(launch.job);
}

class CardDivider {
 public:
  CardDivider(const detail::Blueprint& blueprint, const Feed& feed, u64 multiprocessors)
      : blueprint_(blueprint), feed_(feed), multiprocessors_(multiprocessors) {}

  /// Of one tree's rows. Folded leaves cost more if they wait in the cache.
  [[nodiscard]] u64 cost_of(const RowsLaunch& launch) const {
    u64 cost = 0;
    for (u64 rest = launch.layers; rest != 0; rest &= rest - 1) {
      const auto layer = static_cast<unsigned>(std::countr_zero(rest));
      const bool is_slow = has<AheadJob>(launch) && feed_.first_segment(layer).log_runs > 0;
      cost += blueprint_.steps[layer].nodes * feed_.cost_of_row(layer, blueprint_.hash.info()) *
              (is_slow ? tuning.slowness_in_cache : 1);
    }
    return cost;
  }

  /// A block of folded chunks keeps its multiprocessor to the end, so those launches divide the card by their costs.
  /// Rows ahead get a corner if they are few. Says false if they get none, and must wait for the whole card.
  [[nodiscard]] bool divide(std::vector<RowsLaunch>& launches) const {
    u64 chunks = cost_of_all<FoldedChunksJob>(launches);
    if (chunks == 0) return true;
    const u64 ahead = cost_of_all<AheadJob>(launches);
    const u64 corner = ceil_div(multiprocessors_ * ahead, chunks + ahead);
    const bool has_corner = corner <= multiprocessors_ / tuning.least_corners &&
                            std::ranges::none_of(launches, [&](const RowsLaunch& launch) { return crowds(launch); });
    u64 room = multiprocessors_ - (has_corner ? corner : 0);
    // The smallest choose first, so that the largest takes up their rounding.
    for (RowsLaunch& launch : std::views::reverse(launches)) {
      if (!has<FoldedChunksJob>(launch)) continue;
      const u64 share = ceil_div(room * cost_of(launch), chunks);
      launch.grid.blocks = count_blocks(std::get<FoldedChunksJob>(launch.job), std::max(static_cast<u32>(share), 1U));
      room -= share;
      chunks -= cost_of(launch);
    }
    return has_corner;
  }

 private:
  [[nodiscard]] bool crowds(const RowsLaunch& launch) const {
    const u64 rows = blueprint_.steps[std::countr_zero(launch.layers)].nodes * blueprint_.trees;
    return has<AheadJob>(launch) && rows > tuning.most_rows_in_corner * multiprocessors_;
  }

  template <class Job>
  [[nodiscard]] u64 cost_of_all(const std::vector<RowsLaunch>& launches) const {
    u64 cost = 0;
    for (const RowsLaunch& launch : launches) cost += has<Job>(launch) ? cost_of(launch) : 0;
    return cost;
  }

  const detail::Blueprint& blueprint_;
  const Feed& feed_;
  u64 multiprocessors_;
};

void overlap(Span<RowsLaunch> launches) {
  launches[0].grid.follows_all = launches.size() > 1;
  for (std::size_t i = 0; i < launches.size(); ++i)
    std::visit([&](auto& job) { job.overlap = {i > 0, i + 1 < launches.size()}; }, launches[i].job);
}

}  // namespace

std::vector<RowsLaunch> plan_side_by_side(const Layers& layers, const Feed& feed, const Target& target) {
  std::vector<RowsLaunch> launches = choose_launches(layers, feed, target);
  if (launches.size() < 2 || !target.kernels_overlap) return launches;
  const CardDivider card(layers.blueprint, feed, target.multiprocessors);
  // By kernel, and then the largest first.
  std::ranges::sort(launches, {},
                    [&](const RowsLaunch& launch) { return std::pair(launch.job.index(), ~card.cost_of(launch)); });
  auto end = launches.end();
  if (!card.divide(launches)) {
    // Without a corner, rows ahead come last and alone.
    const auto ahead = std::ranges::find_if(launches, has<AheadJob>);
    end = std::rotate(ahead, ahead + 1, end);
  }
  overlap({launches.begin(), end});
  return launches;
}

}  // namespace merklize::gpu
