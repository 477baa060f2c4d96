// Hashes runs of messages and pairs on one thread, by dealing them out to vector lanes.
#pragma once

#include "cpu/panel.hpp"
#include "cpu/ragged.hpp"
#include "cpu/row_order.hpp"
#include "lanes/pairs.hpp"
#include "merklize/detail/rows/states.hpp"
#include "plan/feed.hpp"
#include "rules/digests.hpp"

namespace merklize::cpu {

/// The messages of one layer, and the way to read them. The feed must outlive it.
struct LayerRows {
  /// Of each message, at most `bytes` are wanted, after `skipped_bytes` of whole blocks.
  explicit LayerRows(const Feed& rows, unsigned of_layer = 0, u32 skipped_bytes = 0, u32 bytes = ~0U);

  const Feed& feed;
  unsigned layer;
  u32 skipped;
  /// Lanes read lines where they lie, and other rows from a panel, or else through a reader each. A job of lines does
  /// not have their tag.
  bool are_lines = false;
  std::optional<Panels> panels;
};

class LaneHasher {
 public:
  /// The function must outlive it.
  LaneHasher(const HashFunction& function, Vectors vectors, detail::NodeRule rule = detail::NodeRule::ordered)
      : function_(function),
        table_(lane_table_of(function, vectors)),
        pairs_(function, rule, vectors),
        one_lane_(function, rule) {}

  /// Writes `output_bytes` for each row, one run after another.
  void hash_rows(const LayerRows& rows, u64 tree, const RowRuns& runs, u8* to, u64 output_bytes) const;

  /// Takes `count` of the job's rows from `first` through it. Any digests go to `digests`, and not to the job's own.
  /// `rows` are the job's bytes and its rest.
  void absorb(const LayerRows& rows, u64 tree, const detail::AbsorbJob& job, u64 first, u64 count, u8* digests) const;

  /// As PairHasher.
  void hash_pairs(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const {
    pairs_(left, right, stride, count, to);
  }

  /// For a chunked hash: the chain of a power of two of whole chunks.
  [[nodiscard]] detail::Chain hash_subtree(ByteView chunks, u64 first_chunk) const;

 private:
  /// Calls `work(job, done)` with jobs that read these messages in turn.
  template <class Work>
  void read_rows(const LayerRows& rows, u64 tree, Span<const u64> indices, const Work& work) const;
  template <class Work>
  void read_panels(const Panels& panels, u64 tree, Span<const u64> indices, const Work& work) const;

  /// Saves what follows the job's bytes in a leaf, in whole words if it has a place in a panel.
  void keep_rest(const LayerRows& rows, u64 tree, const detail::AbsorbJob& job, u64 leaf, const u8* in_panel) const;

  [[nodiscard]] LengthClasses classes_of(const detail::LeafRule& rule) const;
  /// `rule` has a tag only for lines, since other messages have theirs in them.
  void hash_messages(const detail::LaneJob& job, u64 output_bytes, const detail::LeafRule& rule = {}) const;
  void hash_in_lanes(const detail::LaneJob& job, u64 output_bytes) const;
  /// `digests` is room, which is kept from job to job.
  void hash_pieces(detail::LaneJob job, const detail::LeafRule& rule, Bytes& digests) const;
  /// A message of a chunked hash, with its chunks in the lanes.
  void hash_long_message(ByteView message, Span<u8> output) const;

  const HashFunction& function_;
  const HashInfo& hash_ = function_.info();
  const detail::LaneTable& table_;
  PairHasher pairs_;
  /// One lane of a vector is slower than a scalar.
  HostHasher one_lane_;
};

}  // namespace merklize::cpu
