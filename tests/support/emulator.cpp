#include "support/emulator.hpp"

#include <gtest/gtest.h>

#include <bit>

#include "merklize/detail/rows/line_reader.hpp"
#include "merklize/detail/rows/word_reader.hpp"
#include "plan/feed.hpp"

namespace merklize::test {

using detail::Kernel;
using detail::Turn;

struct Emulator::Launch {
  Kernel kernel;
  gpu::Grid grid;
  const void* rows;
  std::vector<detail::AddressPair> table = {};

  [[nodiscard]] bool is_plain() const { return kernel == Kernel::row_tiles || kernel == Kernel::column_tiles; }
  [[nodiscard]] bool has_table() const {
    return kernel == Kernel::word_tiles || kernel == Kernel::word_piece_tiles || kernel == Kernel::absorb_words;
  }
  [[nodiscard]] const detail::AnyRows& any() const { return *static_cast<const detail::AnyRows*>(rows); }

  [[nodiscard]] bool has_rows(u32 step) const {
    return is_plain() ? step == 0 : has_any_rows() && any().messages[step].segments > 0;
  }

  [[nodiscard]] bool has_any_rows() const {
    return kernel != Kernel::digest_tiles && kernel != Kernel::injecting_tiles && !is_plain();
  }
  [[nodiscard]] bool can_inject() const {
    return kernel == Kernel::injecting_tiles || kernel == Kernel::word_tiles || kernel == Kernel::any_tiles;
  }
  [[nodiscard]] detail::Walk walk() const { return has_any_rows() ? any().walk : detail::Walk::in_order; }

  void fill_table(u64 tree) {
    if (!has_table()) return;
    table.assign((grid.shared_bytes - any().table_offset) / sizeof(detail::AddressPair), {});
    for (u32 i = any().first_segment; i < any().end_segment; ++i) {
      const detail::Segment& segment = any().segments[i];
      for (u32 word = 0, at = segment.first_word; word < segment.table_words; ++word, ++at)
        table.at(at / 2).addresses[at % 2] = reinterpret_cast<u64>(word_address(segment, tree, word));
    }
  }
};

namespace {

/// Reads in blocks of this many words, as a hash would.
template <unsigned Words>
Bytes read_all(auto reader, u32 length) {
  Bytes bytes(length);
  for (u64 at = 0; at < bytes.size(); at += 4 * Words) {
    Array<u32, Words> block;
    const auto count = static_cast<u32>(std::min<u64>(bytes.size() - at, sizeof block));
    reader(block, count);
    std::memcpy(&bytes[at], &block, count);
    const auto* end = reinterpret_cast<const u8*>(&block + 1);
    EXPECT_TRUE(std::all_of(end - (sizeof block - count), end, std::logical_not())) << "a block is zero past its bytes";
  }
  return bytes;
}

/// An emulated state is the digest of the bytes so far, which shows whether a leaf goes on from the right one.
Digest state_after(ByteView bytes) { return to_digest(digest_of(Hash::blake3, bytes)); }

void expect_resumed(const detail::Resumed& resumed, ByteView message, u64 tree, u64 leaf) {
  EXPECT_EQ(resumed.skipped, resumed.done);
  if (resumed.done == 0) return;
  EXPECT_EQ(to_digest({resumed.states.of_leaf(tree, leaf), sizeof(Digest)}), state_after(message.first(resumed.done)));
}

detail::Overlap overlap_of(Kernel kernel, const void* job) {
  if (kernel == Kernel::rows_ahead || kernel == Kernel::pieces_ahead)
    return static_cast<const detail::AheadJob*>(job)->overlap;
  if (kernel == Kernel::folded_leaves || kernel == Kernel::climbing_folded_leaves)
    return static_cast<const detail::FoldedJob*>(job)->overlap;
  return kernel == Kernel::folded_chunks ? static_cast<const detail::FoldedChunksJob*>(job)->overlap
                                         : detail::Overlap{};
}

/// A thread's place in its tile's layer, and in the tree's.
std::pair<u32, u64> spot_of(detail::Walk walk, const detail::TileJob& job, const Turn& turn, u64 block, u64 origin,
                            u32 thread) {
  const u32 slot = turn.first_node + thread;
  if (walk != detail::Walk::bit_reversed) return {slot, (origin >> turn.step) + slot};
  const u32 subtrees = job.width >> (job.steps - 1);
  const u32 per_subtree = 1U << (job.steps - 1 - turn.step);
  const u64 root = detail::reverse_bits(block * subtrees + slot % subtrees, ceil_log2(job.nodes) + 1 - job.steps);
  return {slot % subtrees * per_subtree + slot / subtrees, root * per_subtree + slot / subtrees};
}

}  // namespace

Bytes Emulator::message(const Launch& launch, u32 step, u64 tree, u64 index) const {
  if (launch.is_plain()) {
    const auto& rows = *static_cast<const detail::PlainRows*>(launch.rows);
    const u8* row = rows.data + (static_cast<i64>(tree) * rows.tree_stride + static_cast<i64>(index) * rows.row_stride);
    EXPECT_EQ(reinterpret_cast<u64>(row) % rows.alignment, 0);
    Bytes bytes(rows.bytes);
    for (u32 at = 0; at < rows.bytes; ++at)
      bytes[at] = row[launch.kernel == Kernel::row_tiles ? at : at / 4 * rows.column_stride + at % 4];
    return bytes;
  }
  const detail::AnyRows& rows = launch.any();
  const auto read = [&](auto reader, u32 length) {
    return function_.info().block_bytes == 64 ? read_all<16>(reader, length) : read_all<34>(reader, length);
  };
  if (launch.kernel == Kernel::line_tiles) {
    EXPECT_TRUE(step == 0 && rows.messages[0].segments == 1 && rows.segments[0].is_plain_line());
    const detail::Run run = locate_run(rows.segments[0], tree, index);
    detail::LineReader line(rows.segments[0].data + run.offset, run.bytes, rows.rule.tag_bytes());
    return read(line, line.length());
  }
  if (!launch.has_table()) {
    detail::MessageReader any(&rows.segments[0], rows.messages[step], tree, index);
    return read(any, any.length());
  }
  detail::WordReader words(&rows.segments[0], rows.messages[step], launch.table.data(), static_cast<u32>(index));
  return read(detail::TaggedWords(words, words.length() - rows.rule.tag_bytes(), rows.rule.tag_bytes()),
              words.length());
}

Digest Emulator::leaf(const Launch& launch, u32 step, u64 tree, u64 index) const {
  const Bytes bytes = message(launch, step, tree, index);
  detail::LeafRule rule = launch.is_plain() ? detail::LeafRule{} : launch.any().rule;
  EXPECT_EQ(rule.has_pieces(), launch.kernel == Kernel::word_piece_tiles || launch.kernel == Kernel::any_piece_tiles);
  if (!launch.is_plain()) expect_resumed(launch.any().resumed, bytes, tree, index);
  if (rule.tag_bytes() > 0) rule = {};  // the reader has given it
  return HostHasher(function_, detail::NodeRule::ordered).leaf(rule, bytes);
}

/// One block's work.
class Emulator::Tile {
 public:
  Tile(const Emulator& emulator, const Launch& launch, const detail::TileJob& job, u64 tree, u64 block)
      : emulator_(emulator),
        launch_(launch),
        job_(job),
        tree_(tree),
        block_(block),
        query_(launch.walk() == detail::Walk::queries ? launch.any().queries.leaf(block) : 0),
        origin_(launch.walk() == detail::Walk::queries ? query_ / job.width * job.width : block * job.width),
        shared_(launch.has_table() || launch.walk() == detail::Walk::by_length ? launch.any().table_offset
                                                                               : launch.grid.shared_bytes,
                0xa5) {}

  void run() {
    const bool is_last = origin_ + job_.width >= job_.nodes;
    for (u32 number = 0; number < job_.turns; ++number) {
      const Turn& turn = job_.turn[number];
      EXPECT_EQ(number < job_.first_turns, turn.step == 0);
      const u32 busy = turn.busy >> (is_last ? 16 : 0) & 0xffff;
      const bool has_spare = is_last && turn.has(Turn::promotes | Turn::pads);
      for (u32 thread = 0; thread < std::min(busy + (has_spare ? 1 : 0), launch_.grid.threads); ++thread)
        take_turn(turn, thread, thread < busy);
      if (turn.has(Turn::ends_layer)) shared_ = after_barrier_;
    }
  }

 private:
  [[nodiscard]] const u8* child(const Turn& turn, u32 slot, u64 index, u32 side) const {
    if (turn.has(Turn::reads_input))
      return job_.input + (static_cast<i64>(tree_) * job_.input_tree_stride + (2 * index + side) * size_);
    return &shared_.at(turn.children + (slot - turn.first_node) * detail::shared_pair_bytes(size_) + side * size_);
  }

  void take_turn(const Turn& turn, u32 thread, bool is_busy) {
    const auto [slot, index] = spot_of(launch_.walk(), job_, turn, block_, origin_, thread);
    const u64 offset =
        launch_.has_any_rows() ? (index - turn.first_node) * size_ : block_ * turn.tile_bytes + thread * size_;
    u8* place = turn.has(Turn::stores | Turn::injects) ? turn.output + (tree_ * job_.tree_stride + offset) : nullptr;
    const auto rows = [&, node = index] { return emulator_.leaf(launch_, turn.step, tree_, node); };
    Digest digest{};
    if (!is_busy) {
      if (turn.has(Turn::promotes)) digest = to_digest({child(turn, slot, index, 0), size_});
    } else if (turn.step == 0 && job_.input == nullptr) {
      digest = rows();
    } else {
      digest = hasher_.node(child(turn, slot, index, 0), child(turn, slot, index, 1));
      EXPECT_TRUE(!turn.has(Turn::injects) || launch_.can_inject());
      if (turn.has(Turn::injects)) digest = hasher_.node(digest.data(), place);
      if (launch_.has_rows(turn.step)) digest = hasher_.node(digest.data(), rows().data());
    }
    const u32 kept = turn.kept + detail::shared_offset(size_, slot) - detail::shared_offset(size_, turn.first_node);
    for (u64 i = 0; i < size_ && turn.has(Turn::keeps); ++i) after_barrier_.at(kept + i) = digest[i];
    if (turn.has(Turn::stores)) std::copy_n(digest.data(), size_, place);
    if (launch_.walk() == detail::Walk::queries && (index ^ 1) == query_ >> turn.step)
      std::copy_n(digest.data(), size_, launch_.any().paths + block_ * launch_.any().path_bytes + turn.step * size_);
  }

  const Emulator& emulator_;
  const Launch& launch_;
  const detail::TileJob& job_;
  HostHasher hasher_{emulator_.function_, job_.rule};
  u64 size_ = emulator_.size_;
  u64 tree_;
  u64 block_;
  u64 query_;
  u64 origin_;
  Bytes shared_;
  /// What a turn keeps shows only after the barrier that ends its layer.
  Bytes after_barrier_ = shared_;
};

void Emulator::run_summit(const gpu::Grid& grid, const detail::SummitJob& job, u64 tree) const {
  EXPECT_TRUE(job.width <= grid.threads && grid.threads <= detail::max_summit_width &&
              job.width >> (job.steps - 1) > 0);
  EXPECT_EQ(grid.blocks, detail::ceil_div(job.children, 2 * job.width));
  const HostHasher hasher(function_, detail::NodeRule::ordered);
  const u8* below = job.input + static_cast<i64>(tree) * job.input_tree_stride;
  u8* layer = job.output + tree * job.tree_stride;
  for (u64 step = 0, children = job.children; step < job.steps; ++step, children -= children / 2) {
    const u64 nodes = children - children / 2;
    const u64 stored = nodes + (job.pads && nodes % 2 == 1 && nodes > 1 ? 1 : 0);
    for (u64 node = 0; node < stored; ++node) {
      const u8* left = below + 2 * node * size_;
      const Digest zeros{};
      Digest digest{};
      if (2 * node + 1 < children) digest = hasher.node(left, left + size_);
      if (2 * node + 1 == children) digest = job.pads ? hasher.node(left, zeros.data()) : to_digest({left, size_});
      std::copy_n(digest.data(), size_, layer + node * size_);
    }
    below = std::exchange(layer, layer + stored * size_);
  }
}

void Emulator::run_absorb(const Launch& launch, const detail::AbsorbJob& job, u64 tree) const {
  EXPECT_GE(launch.grid.blocks * launch.grid.threads, job.count);
  EXPECT_EQ(job.bytes % function_.info().block_bytes, 0);
  for (u64 row = 0; row < job.count; ++row) {
    const u64 leaf = detail::first_leaf_of_row(row, job.to.lift);
    const Bytes bytes = message(launch, 0, tree, leaf);
    expect_resumed(job.from, bytes, tree, leaf);
    std::ranges::copy(state_after(ByteView(bytes).first(job.from.done + job.bytes)), job.to.of_leaf(tree, leaf));
  }
}

/// Only kernels for rows ahead may overlap, and only once all other work has ended.
void Emulator::follow(const gpu::Grid& grid, const detail::Overlap& overlap) {
  EXPECT_EQ(overlap.with_earlier, admits_next_);
  EXPECT_EQ(grid.follows_all, overlap.with_later && !overlap.with_earlier);
  overlapped_launches += overlap.with_earlier ? 1 : 0;
  admits_next_ = overlap.with_later;
}

void Emulator::launch(Kernel kernel, const gpu::Grid& grid, const void* job, const void* rows) {
  kernels_seen.insert(kernel);
  EXPECT_TRUE(grid.blocks > 0 && grid.trees > 0);
  EXPECT_TRUE(kernel == Kernel::folded_chunks ? grid.shared_bytes == shared_bytes_
                                              : grid.shared_bytes <= gpu::max_shared_bytes);
  follow(grid, overlap_of(kernel, job));
  Launch launch{kernel, grid, rows};
  if (kernel == Kernel::seal) {
    const auto& seal = *static_cast<const detail::SealJob*>(job);
    EXPECT_GE(grid.blocks * grid.threads, seal.trees);
    for (u8* root = seal.root; root != seal.root + seal.trees * seal.tree_stride; root += seal.tree_stride)
      std::copy_n(HostHasher(function_, {}).seal(seal.seals_count, seal.leaves, root - size_).data(), size_, root);
    return;
  }
  for (u64 row = 0; row < grid.trees; ++row) {
    const bool has_tiles = kernel < Kernel::summit;
    const u64 tree = row + (has_tiles ? static_cast<const detail::TileJob*>(job)->first_tree : 0);
    if (kernel == Kernel::rows_ahead || kernel == Kernel::pieces_ahead) {
      const auto& ahead = *static_cast<const detail::AheadJob*>(job);
      EXPECT_EQ(ahead.rule.has_pieces(), kernel == Kernel::pieces_ahead);
      run_ahead(grid, ahead, *static_cast<const detail::Segments*>(rows), tree);
      continue;
    }
    if (kernel == Kernel::folded_leaves || kernel == Kernel::climbing_folded_leaves) {
      run_folded(grid, *static_cast<const detail::FoldedJob*>(job), *static_cast<const detail::Segments*>(rows), tree);
      continue;
    }
    if (kernel == Kernel::folded_chunks) {
      run_folded(grid, *static_cast<const detail::FoldedChunksJob*>(job), *static_cast<const detail::Segments*>(rows),
                 tree);
      continue;
    }
    launch.fill_table(tree);
    if (has_tiles) {
      for (u64 block = grid.blocks; block-- > 0;)
        Tile(*this, launch, *static_cast<const detail::TileJob*>(job), tree, block).run();
    } else if (kernel == Kernel::summit) {
      run_summit(grid, *static_cast<const detail::SummitJob*>(job), tree);
    } else if (kernel == Kernel::long_rows) {
      const auto& outputs = *static_cast<const detail::RowsJob*>(job);
      EXPECT_TRUE(std::has_single_bit(outputs.span_bytes) &&
                  u64{outputs.span_bytes} * grid.threads >= message(launch, 0, tree, 0).size());
      for (u64 block = 0; block < grid.blocks; ++block)
        std::copy_n(leaf(launch, 0, tree, block).data(), size_,
                    outputs.output + tree * outputs.tree_stride + block * size_);
    } else {
      run_absorb(launch, *static_cast<const detail::AbsorbJob*>(job), tree);
    }
  }
}

void Emulator::clear(u8* first, u64 bytes, u64 count, u64 stride) {
  for (u64 i = 0; i < count; ++i) std::fill_n(first + i * stride, bytes, 0);
}

}  // namespace merklize::test
