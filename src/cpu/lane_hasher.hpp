// Hashes runs of messages and pairs on one thread, by dealing them out to vector lanes.
#pragma once

#include "cpu/lane_tables.hpp"
#include "merklize/detail/rows/states.hpp"
#include "plan/feed.hpp"
#include "rules/digests.hpp"

namespace merklize::cpu {

/// The messages of one layer of one tree.
struct LayerRows {
  const Feed& feed;
  unsigned layer = 0;
  u64 tree = 0;
};

class LaneHasher {
 public:
  /// The function must outlive it.
  LaneHasher(const HashFunction& function, Vectors vectors, detail::NodeRule rule = detail::NodeRule::ordered)
      : function_(function), rule_(rule), table_(lane_table_of(function, vectors)), one_lane_(function, rule) {}

  /// Writes `output_bytes` for each index from `first`.
  void hash_rows(const LayerRows& rows, u64 first, u64 count, u8* to, u64 output_bytes) const;

  /// Takes `count` of the job's rows from `first` through it. Any digests go to `digests`, and not to the job's own.
  void absorb(const LayerRows& rows, const detail::AbsorbJob& job, u64 first, u64 count, u8* digests) const;

  /// Parent i is of `left + i * stride` and `right + i * stride`. `to` may be `left`.
  void hash_pairs(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const;

  /// For a chunked hash: the chain of a power of two of whole chunks.
  [[nodiscard]] detail::Chain hash_subtree(ByteView chunks, u64 first_chunk) const;

 private:
  /// Calls `work(job)` with a job that reads these messages, which are equally long and at most a lane each.
  /// They begin `skipped` bytes in.
  template <class Work>
  void read_group(const LayerRows& rows, Span<const u64> indices, u32 skipped, const Work& work) const;
  /// Calls `work(job, done)` on `count` messages that lie `stride` apart, with outputs that lie together.
  template <class Work>
  void for_each_job(const u8* from, u64 stride, u32 bytes, u64 count, u8* to, u32 output_bytes, const Work& work) const;

  void hash_messages(detail::LaneJob& job, u64 output_bytes) const;
  void hash_pieces(detail::LaneJob job, const detail::LeafRule& rule) const;
  /// A message of a chunked hash, with its chunks in the lanes.
  void hash_long_message(ByteView message, Span<u8> output) const;
  /// Lanes past the job's last repeat its first.
  void fill_lanes(std::array<const u8*, detail::max_lanes>& addresses, unsigned lanes) const;

  const HashFunction& function_;
  const HashInfo& hash_ = function_.info();
  detail::NodeRule rule_;
  const detail::LaneTable& table_;
  /// One lane of a vector is slower than a scalar.
  HostHasher one_lane_;
};

}  // namespace merklize::cpu
