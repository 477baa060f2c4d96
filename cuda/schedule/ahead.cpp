#include "schedule/ahead.hpp"

#include <algorithm>
#include <bit>

#include "schedule/ahead_rows.hpp"
#include "schedule/passes.hpp"
#include "schedule/rows.hpp"
#include "schedule/tuning.hpp"

namespace merklize::gpu {
namespace {

using detail::AheadLayer;
using detail::AheadMemory;
using detail::Blueprint;
using detail::ceil_div;

constexpr u32 most_chunk_sharers = detail::tile_threads / detail::warp_threads;

/// Where a leaf takes several rows of each column, it comes back to a line of memory for each of them.
struct Rereading {
  /// What a row leaves in the cache for later. Zero if fetching lines again takes no longer than the hash.
  u64 waiting_bytes = 0;
  /// How much of that a multiprocessor should have.
  u64 cache_bytes = 0;
};

Rereading rereading_of(const AheadLayer& rows, const Feed& feed, unsigned layer, const HashInfo& hash) {
  Rereading found;
  if (rows.copying != detail::Copying::own_rows) return found;
  // A leaf is done with each matrix before the next, unless the matrices are so long that threads share its chunks.
  const bool is_shared = hash.chunk_bytes > 0 && rows.bytes >= 2 * hash.chunk_bytes &&
                         feed.widest_segment(layer).leaf_bytes() > tuning.most_cached_matrix_bytes;
  for (const detail::Segment& segment : feed.segments(layer)) {
    const u32 reads = segment.is_bit_reversed ? 1 : std::min(1U << segment.log_runs, cache_line_bytes / rows.unit);
    if (reads == 1 || reads * hash.block_bytes <= tuning.bytes_for_each_cost * hash.cost) continue;
    const u64 lines = std::max<u64>((u64{rows.unit} << segment.log_runs) / cache_line_bytes, 1);
    found = {std::max(found.waiting_bytes, (is_shared ? rows.bytes : segment.leaf_bytes()) / lines),
             reads * rows.unit <= 16 ? tuning.cheaply_waiting_bytes : tuning.waiting_bytes};
  }
  return found;
}

/// The kernels for a plain matrix spend instructions on each word that they cannot load 16 bytes at a time, which only
/// the quickest hashes feel. Columns of several chunks lose more in a tall matrix than they gain in a short one.
bool beats_plain_kernels(const AheadLayer& rows, const HashInfo& hash) {
  if (hash.cost != 1 || rows.unit >= 16) return false;
  if (rows.copying != detail::Copying::down_columns) return rows.bytes >= tuning.staged_row_bytes;
  return rows.bytes >= tuning.staged_column_bytes && (hash.chunk_bytes == 0 || rows.bytes <= hash.chunk_bytes);
}

/// One layer whose rows could be hashed ahead.
class Candidate {
 public:
  Candidate(const Layers& layers, const Feed& feed, const Target& target, unsigned layer, const AheadLayer& described)
      : rows(described),
        number(layer),
        share_(share_of(layers.blueprint, layer, target)),
        cost_(feed.cost_of_row(layer, layers.blueprint.hash.info())),
        rereading_(rereading_of(rows, feed, layer, layers.blueprint.hash.info())) {
    const HashInfo& hash = layers.blueprint.hash.info();
    const bool has_chunks = hash.chunk_bytes > 0 && rows.bytes > hash.chunk_bytes;
    const bool is_plain = layer == 0 && has_plain_leaves(feed, target);
    // One narrow tile can take plain rows and the layers above them, which saves a launch.
    const bool fits_narrow_tiles = is_plain && share_ <= detail::tile_threads && !target.kernels.has_team_leaves &&
                                   cost_ <= tuning.most_cost_in_narrow_tile;
    // A tile loads its own rows straight to registers, which is the quicker way while the cache holds them.
    const bool stays_in_cache =
        rereading_.waiting_bytes > 0 && resident() == 0 && !has_chunks && !feed.leaf_rule().has_pieces();
    are_few_ = share_ < (has_chunks || !layers.is_stored(layer) ? tuning.few_chunked_rows : tuning.few_rows);
    are_long_ = cost_ >= std::max<u64>(tuning.least_cost_ahead, 2 * hash.cost) && !fits_narrow_tiles;
    suit_tiles_ = (is_plain && !beats_plain_kernels(rows, hash)) || stays_in_cache || target.kernels.has_few_readers;
  }

  [[nodiscard]] bool should_join() const { return are_few_ || !suit_tiles_; }

  [[nodiscard]] bool is_worth_a_launch() const {
    return (are_few_ && are_long_) || (!suit_tiles_ && share_ > detail::max_summit_width);
  }

  /// Above zero, the most blocks whose rows a multiprocessor's cache can hold until they are read.
  [[nodiscard]] u32 resident() const {
    if (rereading_.waiting_bytes == 0) return 0;
    const u64 blocks =
        std::max<u64>(rereading_.cache_bytes * rows.sharers / detail::tile_threads / rereading_.waiting_bytes, 1);
    return blocks <= tuning.most_limited_blocks ? static_cast<u32>(blocks) : 0;
  }

  /// Gives each row its threads, and says whether the block's shared memory is then enough.
  bool share_rows(const HashInfo& hash, bool has_whole_leaves, u64 wanted_threads, const Target& target) {
    const u32 team = target.kernels.team_threads;
    if (target.kernels.has_team_leaves && share_ <= detail::team_nodes(team) && rows.encoding == Encoding::raw) {
      rows.sharers = team;
      rows.unit = sizeof(u32);
    } else if (hash.chunk_bytes > 0 && has_whole_leaves) {
      // A short last chunk is worth a warp only if the card has nothing else to do.
      const u32 chunks = ceil_div(rows.bytes, hash.chunk_bytes);
      const u32 useful = share_ < tuning.few_long_leaves ? std::bit_ceil(chunks)
                                                         : std::bit_floor(std::max(rows.bytes / hash.chunk_bytes, 1U));
      const u64 wanted = rereading_.waiting_bytes > tuning.most_cached_matrix_bytes || share_ < tuning.chunk_threads
                             ? most_chunk_sharers
                             : std::bit_ceil(ceil_div(wanted_threads, share_));
      rows.sharers = static_cast<u32>(std::min<u64>({wanted, useful, most_chunk_sharers}));
      rows.chunks = rows.sharers > 1 ? chunks : 1;
      if (rows.chunks > 1 && shared_bytes(hash) > max_shared_bytes) rows.sharers = most_chunk_sharers;
    }
    return shared_bytes(hash) <= max_shared_bytes;
  }

  [[nodiscard]] u32 shared_bytes(const HashInfo& hash) const { return AheadMemory(rows, hash.block_bytes).end; }

  [[nodiscard]] u32 tasks(u64 trees, const Target& target) const {
    const u64 most = ceil_div(u64{rows.bands} * detail::warp_threads * rows.sharers, detail::tile_threads);
    const bool has_teams = rows.sharers > 1 && rows.chunks <= 1;
    if (has_teams) return static_cast<u32>(most);
    const u64 least = ceil_div((resident() > 0 ? resident() : tuning.least_tasks) * target.multiprocessors, trees);
    const u64 by_cost = resident() > 0 ? 0 : ceil_div(most, ceil_div(tuning.task_cost, cost_));
    return static_cast<u32>(std::min(std::max(least, by_cost), most));
  }

  AheadLayer rows;
  unsigned number;

 private:
  u64 share_;
  u64 cost_;
  Rereading rereading_;
  bool are_few_;
  bool are_long_;
  bool suit_tiles_;
};

std::vector<Candidate> find_candidates(const Layers& layers, const Feed& feed, u64 offered, const Target& target) {
  const Blueprint& blueprint = layers.blueprint;
  std::vector<Candidate> found;
  for (; offered != 0 && found.size() < detail::max_layers_ahead; offered &= offered - 1) {
    const auto layer = static_cast<unsigned>(std::countr_zero(offered));
    const std::optional<AheadLayer> rows = describe_rows(feed, layer, blueprint.hash.info().block_bytes);
    if (!rows || rows->bytes / rows->unit > max_shared_bytes / sizeof(u64)) continue;
    // A block for each long leaf reads along it, which suits all but columns.
    if (layer == 0 && shares_long_leaves(layers, target) &&
        (rows->copying == detail::Copying::along_rows || share_of(blueprint, 0, target) < tuning.few_long_columns))
      continue;
    const Candidate candidate(layers, feed, target, layer, *rows);
    if (candidate.should_join()) found.push_back(candidate);
  }
  return found;
}

}  // namespace

std::optional<RowsLaunch> plan_ahead(const Layers& layers, const Feed& feed, u64 offered, const Target& target) {
  const Blueprint& blueprint = layers.blueprint;
  const HashInfo& hash = blueprint.hash.info();
  std::vector<Candidate> chosen = find_candidates(layers, feed, offered, target);
  const u64 threads = chosen.size() == 1 ? tuning.chunk_threads : tuning.chunk_threads_among_layers;
  const bool has_whole_leaves = feed.leaf_rule().kind == detail::LeafRule::Kind::whole;
  for (auto next = chosen.begin(); next != chosen.end();)
    next = next->share_rows(hash, has_whole_leaves, threads, target) ? next + 1 : chosen.erase(next);
  if (std::ranges::none_of(chosen, &Candidate::is_worth_a_launch)) return std::nullopt;
  // The longest rows go first, so that the launch does not end by waiting for them.
  std::ranges::sort(chosen, std::greater(), [](const Candidate& layer) { return layer.rows.bytes; });

  detail::AheadJob job{blueprint.trees, 0, {}, feed.leaf_rule(), {}};
  Grid grid{0, blueprint.trees, detail::tile_threads};
  u64 taken = 0;
  for (unsigned i = 0; i < chosen.size(); ++i) {
    const LayerMemory output = layers.output(chosen[i].number);
    AheadLayer& rows = job.layers[i] = chosen[i].rows;
    rows.output = output.start;
    rows.tree_stride = static_cast<u64>(output.tree_stride);
    rows.end_task = job.tasks += chosen[i].tasks(blueprint.trees, target);
    taken |= u64{1} << chosen[i].number;
    grid.shared_bytes = std::max(grid.shared_bytes, chosen[i].shared_bytes(hash));
  }
  const auto all_bytes = [](const Candidate& layer) { return u64{layer.rows.bands} * layer.rows.bytes; };
  const Candidate& largest = *std::ranges::max_element(chosen, {}, all_bytes);
  grid.blocks = job.tasks;
  grid.resident = largest.resident();
  if (grid.resident > 0) {
    grid.blocks = std::min(grid.blocks, ceil_div(u64{grid.resident} * target.multiprocessors, grid.trees));
  } else if (largest.rows.copying == detail::Copying::along_rows && hash.cost == 1) {
    grid.resident = std::clamp(tuning.shared_bytes_beside_cache / grid.shared_bytes, tuning.least_blocks_beside_cache,
                               detail::most_resident_row_blocks);
  }
  return RowsLaunch{job, grid, taken};
}

}  // namespace merklize::gpu
