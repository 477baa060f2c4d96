#include "merklize/stream.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/checks.hpp"
#include "core/frontier.hpp"
#include "cpu/lane_job.hpp"
#include "cpu/parallel.hpp"
#include "merklize/error.hpp"
#include "stream/pieces.hpp"

namespace merklize {
namespace {

// What all workers together may hold, in leaves and nodes.
constexpr u64 workers_budget = u64{128} << 20;
// How many single leaves wait to be hashed together.
constexpr u64 max_waiting_bytes = u64{8} << 20;
constexpr u64 max_waiting_leaves = u64{1} << 18;

u64 checked_leaf_bytes(u64 bytes) {
  if (bytes == 0 || bytes > max_stream_leaf_bytes)
    refuse("a leaf size must be from 1 to ", max_stream_leaf_bytes, " bytes, not ", bytes);
  return bytes;
}

/// A power of two: about the device's own piece, but enough long leaves to fill vector lanes, and not so many short
/// ones that their nodes dwarf it.
u64 leaves_per_piece(const Device& device, u64 leaf_bytes) {
  const u64 for_lanes = std::min<u64>(cpu::max_lanes, max_stream_leaf_bytes / leaf_bytes);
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
        device_(device),
        frontier_(scheme),
        positions_(std::move(options.positions)),
        leaf_bytes_(checked_leaf_bytes(options.leaf_bytes)),
        piece_leaves_(leaves_per_piece(device, leaf_bytes_)),
        pieces_(device, piece_leaves_ * leaf_bytes_, count_workers(device, piece_leaves_, leaf_bytes_),
                [this](Engine& engine, u64 number, ByteView piece) {
                  return [this, part = build(engine, number * piece_leaves_, Matrix::chunks(piece, leaf_bytes_))] {
                    frontier_.add(part);
                  };
                }) {
    std::ranges::sort(positions_);
  }

  template <class Source>
  void write(const Source& source) {
    if (has_single_leaves()) refuse("a stream that has taken single leaves cannot take bytes");
    check_prehashed_leaf(scheme_, leaf_bytes_);
    pieces_.write(source);
  }

  void add_leaf(ByteView leaf) {
    if (pieces_.count() > 0 || !pieces_.tail().empty())
      refuse("a stream that has taken bytes cannot take single leaves");
    if (leaf.size() > max_stream_leaf_bytes)
      refuse("a leaf may have at most ", max_stream_leaf_bytes, " bytes, not ", leaf.size());
    check_prehashed_leaf(scheme_, leaf.size());
    if (leaf.size() == pair_bytes()) has_pair_length_ = true;
    waiting_.insert(waiting_.end(), leaf.begin(), leaf.end());
    offsets_.push_back(waiting_.size());
    if (waiting_.size() >= max_waiting_bytes || offsets_.size() > max_waiting_leaves) hash_waiting_leaves();
  }

  Committed finish() {
    hash_waiting_leaves();
    if (!pieces_.tail().empty()) {
      frontier_.add(
          build(device_.worker(0), pieces_.count() * piece_leaves_, Matrix::chunks(pieces_.tail(), leaf_bytes_)));
    }
    Committed done = frontier_.finish();
    const u64 leaves = done.commitment.shape[0].rows;
    // Pieces are powers of two, so only now is it known which lengths the tree allows.
    if (has_pair_length_) check_leaf_length(scheme_, leaves, pair_bytes());
    if (pieces_.count() > 0) check_leaf_length(scheme_, leaves, leaf_bytes_);
    if (!pieces_.tail().empty()) check_leaf_length(scheme_, leaves, (pieces_.tail().size() - 1) % leaf_bytes_ + 1);
    if (!positions_.empty()) check_position(positions_.back(), leaves);
    return done;
  }

 private:
  [[nodiscard]] u64 pair_bytes() const { return u64{2} * scheme_.digest_bytes(); }
  [[nodiscard]] bool has_single_leaves() const { return single_leaves_ > 0 || offsets_.size() > 1; }

  [[nodiscard]] Part build(Engine& engine, u64 first, const Matrix& leaves) const {
    Part part{{first, leaves.rows}, std::min(ceil_log2(leaves.rows), frontier_.ceiling(first + leaves.rows)), {}, {}};
    engine.build(Plan(scheme_.unsealed(), shape_of(leaves), {.top_layer = part.layer}), leaves);
    part.nodes = engine.cap();
    std::vector<u64> opened(std::ranges::lower_bound(positions_, first),
                            std::ranges::lower_bound(positions_, first + leaves.rows));
    for (u64& position : opened) position -= first;
    if (!opened.empty()) part.opening = engine.open(opened);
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
      const Matrix leaves = scheme_.prehashed
                                ? Matrix::row_major(&waiting_[offsets_[first]], count, scheme_.digest_bytes())
                                : Matrix::ragged(waiting_, {&offsets_[first], count + 1});
      parts[i] = build(device_.worker(thread), single_leaves_ + first, leaves);
    });
    for (const Part& part : parts) frontier_.add(part);
    single_leaves_ += waiting;
    waiting_.clear();
    offsets_.resize(1);
  }

  Scheme scheme_;
  Device& device_;
  Frontier frontier_;
  std::vector<u64> positions_;
  u64 leaf_bytes_;
  u64 piece_leaves_;
  Pieces pieces_;
  u64 single_leaves_ = 0;
  bool has_pair_length_ = false;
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

Committed Stream::finish() { return borrow(state_)->finish(); }

}  // namespace merklize
