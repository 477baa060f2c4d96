#include "merklize/stream.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "plan/host_rows.hpp"
#include "proof/frontier.hpp"
#include "proof/shard.hpp"
#include "rules/leaves.hpp"
#include "stream/pieces.hpp"
#include "support/parallel.hpp"

namespace merklize {
namespace {

// What all workers together may hold, in leaves and nodes.
constexpr u64 workers_budget = u64{128} << 20;
// How many single leaves wait to be hashed together.
constexpr u64 max_waiting_bytes = u64{8} << 20;
constexpr u64 max_waiting_leaves = u64{1} << 18;
// Enough to fill the widest vectors of a CPU.
constexpr u64 least_long_leaves = 16;

/// A stream sees to leaves that resemble pairs itself, once it knows the count.
Scheme scheme_of_parts(const Scheme& scheme) {
  check_streams(scheme);
  Scheme parts = scheme.unsealed();
  parts.is_subtree = false;
  return parts;
}

u64 checked_leaf_bytes(u64 bytes) {
  if (bytes == 0 || bytes > max_stream_leaf_bytes)
    refuse("a leaf size must be from 1 to ", max_stream_leaf_bytes, " bytes, not ", bytes);
  return bytes;
}

/// A power of two: about the device's own piece, but enough long leaves to fill vector lanes, and not so many short
/// ones that their nodes dwarf it.
u64 leaves_per_piece(const Device& device, u64 leaf_bytes) {
  const u64 for_lanes = std::min<u64>(least_long_leaves, max_stream_leaf_bytes / leaf_bytes);
  return std::bit_floor(std::max(device.piece_bytes() / std::max<u64>(leaf_bytes, max_digest_bytes), for_lanes));
}

unsigned count_workers(const Device& device, u64 leaves, u64 leaf_bytes) {
  const u64 each = leaves * (leaf_bytes + 2 * u64{max_digest_bytes});
  return static_cast<unsigned>(std::clamp<u64>(workers_budget / std::max<u64>(each, 1), 1, device.threads()));
}

}  // namespace

class Stream::State {
 public:
  State(const Scheme& scheme, Device& device, StreamOptions options)
      : scheme_(scheme),
        parts_scheme_(scheme_of_parts(scheme)),
        device_(device),
        frontier_(scheme),
        positions_(std::move(options.positions)),
        leaf_bytes_(checked_leaf_bytes(options.leaf_bytes)),
        piece_leaves_(leaves_per_piece(device, leaf_bytes_)),
        pieces_(device, piece_leaves_ * leaf_bytes_, count_workers(device, piece_leaves_, leaf_bytes_),
                [this](detail::Engine& engine, u64 number, ByteView piece) {
                  return [this,
                          part = build(engine, number * piece_leaves_, Matrix::chunks(piece, leaf_bytes_))]() mutable {
                    frontier_.add(std::move(part));
                  };
                }) {
    std::ranges::sort(positions_);
    positions_.erase(std::ranges::unique(positions_).begin(), positions_.end());
  }

  template <class Source>
  void write(const Source& source) {
    if (has_single_leaves()) refuse("a stream that has taken single leaves cannot take bytes");
    check_row_length(scheme_, leaf_bytes_);
    pieces_.write(source);
  }

  void add_leaf(ByteView leaf) {
    if (pieces_.count() > 0 || !pieces_.tail().empty())
      refuse("a stream that has taken bytes cannot take single leaves");
    if (leaf.size() > max_stream_leaf_bytes)
      refuse("a leaf may have at most ", max_stream_leaf_bytes, " bytes, not ", leaf.size());
    check_leaf(scheme_, leaf);
    single_bytes_ = !has_single_leaves() || single_bytes_ == leaf.size() ? leaf.size() : any_length;
    waiting_.insert(waiting_.end(), leaf.begin(), leaf.end());
    offsets_.push_back(waiting_.size());
    if (waiting_.size() >= max_waiting_bytes || offsets_.size() > max_waiting_leaves) hash_waiting_leaves();
  }

  [[nodiscard]] MatrixShape shape() const {
    if (has_single_leaves()) return {single_leaves_ + offsets_.size() - 1, single_bytes_};
    return shape_of_chunks(pieces_.count() * piece_leaves_ * leaf_bytes_ + pieces_.tail().size(), leaf_bytes_);
  }

  Committed finish() {
    hash_waiting_leaves();
    if (!pieces_.tail().empty()) {
      frontier_.add(build(workers_of(device_).of_thread(0), pieces_.count() * piece_leaves_,
                          Matrix::chunks(pieces_.tail(), leaf_bytes_)));
    }
    const u64 leaves = frontier_.leaves();
    if (leaf_like_pair_ != no_leaf && may_confuse_pairs(scheme_, leaves))
      refuse_leaf_like_pair(scheme_, leaf_like_pair_);
    Committed done = frontier_.finish(count_of_leaves(leaves));
    if (!positions_.empty()) check_position(positions_.back(), leaves);
    return done;
  }

 private:
  static constexpr u64 no_leaf = ~u64{0};

  [[nodiscard]] bool has_single_leaves() const { return single_leaves_ > 0 || offsets_.size() > 1; }

  Part build(detail::Engine& engine, u64 first, const Matrix& leaves) {
    const unsigned layer = std::min(ceil_log2(leaves.rows), frontier_.ceiling(first + leaves.rows));
    const Sources sources = leaves;
    const Plan plan(parts_scheme_, shape_of(sources), {.top_layer = layer});
    check_prehashed_rows(plan, sources);
    if (const auto index = scheme_.sorted_pairs ? find_leaf_like_pair(plan, sources) : std::nullopt) {
      u64 none = no_leaf;
      leaf_like_pair_.compare_exchange_strong(none, first + *index);
    }
    std::vector<u64> asked(std::ranges::lower_bound(positions_, first),
                           std::ranges::lower_bound(positions_, first + leaves.rows));
    for (u64& position : asked) position -= first;

    Part part{{first, leaves.rows}, layer, Bytes(plan.cap_bytes())};
    const Bytes paths = engine.build(plan, sources, part.nodes, asked);
    if (asked.empty()) return part;
    part.opened.leaves = HostRows(plan, sources).leaves(0, asked);
    for (ByteView rest = paths; const u64 position : asked) {
      part.opened.positions.push_back(first + position);
      for (unsigned below = 0; below < layer; ++below, rest = rest.subspan(plan.digest_bytes())) {
        const u64 sibling = plan.geometry().sibling(position, below);
        if (sibling != Geometry::no_sibling)
          part.opened.siblings[{below, (first >> below) + sibling}] = to_digest(rest.first(plan.digest_bytes()));
      }
    }
    return part;
  }

  /// Cuts them into subtrees of at most a piece.
  void hash_waiting_leaves() {
    const u64 waiting = offsets_.size() - 1;
    const u64 most = leaves_per_piece(device_, max_digest_bytes);
    std::vector<LeafRange> ranges;
    for (u64 done = 0; done < waiting; done += ranges.back().count) {
      const u64 aligned = u64{1} << std::countr_zero((single_leaves_ + done) | most);
      u64 count = std::min(aligned, std::bit_floor(waiting - done));
      while (count > 1 && offsets_[done + count] - offsets_[done] > device_.piece_bytes()) count /= 2;
      ranges.push_back({done, count});
    }
    std::vector<Part> parts(ranges.size());
    parallel_for(ranges.size(), count_workers(device_, most, max_digest_bytes), [&](u64 i, unsigned thread) {
      const auto [first, count] = ranges[i];
      const Matrix leaves = single_bytes_ != any_length && single_bytes_ > 0
                                ? Matrix::row_major(&waiting_[offsets_[first]], count, single_bytes_)
                                : Matrix::ragged(waiting_, {&offsets_[first], count + 1});
      parts[i] = build(workers_of(device_).of_thread(thread), single_leaves_ + first, leaves);
    });
    for (Part& part : parts) frontier_.add(std::move(part));
    single_leaves_ += waiting;
    waiting_.clear();
    offsets_.resize(1);
  }

  Scheme scheme_;
  Scheme parts_scheme_;
  Device& device_;
  Frontier frontier_;
  std::vector<u64> positions_;
  u64 leaf_bytes_;
  u64 piece_leaves_;
  Pieces pieces_;
  u64 single_leaves_ = 0;
  /// The length of the single leaves, if they all have one.
  u64 single_bytes_ = any_length;
  /// Some leaf that resembles a pair of digests.
  std::atomic<u64> leaf_like_pair_ = no_leaf;
  Bytes waiting_;
  std::vector<u64> offsets_{0};
};

namespace {

/// Holds a stream's state during a call, so that an exception ends the stream and no leaf is silently left out.
template <class State>
std::unique_ptr<State> borrow(std::unique_ptr<State>& state) {
  if (!state) refuse("the stream has finished or failed");
  return std::move(state);
}

}  // namespace

Stream::Stream(const Scheme& scheme, Device& device, StreamOptions options)
    : state_(std::make_unique<State>(scheme, device, std::move(options))) {}
Stream::Stream(Stream&&) noexcept = default;
Stream& Stream::operator=(Stream&&) noexcept = default;
Stream::~Stream() = default;

void Stream::write(ByteView bytes) {
  auto state = borrow(state_);
  state->write(bytes);
  state_ = std::move(state);
}

void Stream::write(const Input& input) {
  auto state = borrow(state_);
  state->write(input);
  state_ = std::move(state);
}

void Stream::add_leaf(ByteView leaf) {
  auto state = borrow(state_);
  state->add_leaf(leaf);
  state_ = std::move(state);
}

MatrixShape Stream::shape() const {
  if (!state_) refuse("the stream has finished or failed");
  return state_->shape();
}

Committed Stream::finish() { return borrow(state_)->finish(); }

}  // namespace merklize
