// Hashes runs of messages and pairs on one thread, by dealing them out to vector lanes.
#pragma once

#include <span>

#include "cpu/lane_job.hpp"
#include "rows/feed.hpp"
#include "rows/leaf.hpp"

namespace merklize::cpu {

/// The rows to hash for one layer of one tree, and what to make of them.
struct RowsJob {
  const Feed& feed;
  Message message;
  u64 tree = 0;
  u64 output_bytes = 0;
  /// If set, the prefix that is hashed already, whose states are in `scratch`.
  const SharedPrefix* resumed = nullptr;
  /// If set, the prefix to stop after: the job's indices are then its rows, and its outputs are states.
  const SharedPrefix* until = nullptr;
  const u8* scratch = nullptr;
};

class BatchHasher {
 public:
  BatchHasher(const Scheme& scheme, Vectors vectors) : scheme_(scheme), kernel_(lane_kernel(scheme.hash.id, vectors)) {}

  [[nodiscard]] unsigned lanes() const { return kernel_.lanes; }

  /// Writes an output for each index from `first`.
  void hash_rows(const RowsJob& job, u64 first, u64 count, u8* to) const;

  /// Parent i is of `left + i * stride` and `right + i * stride`. `to` may be `left`.
  void hash_pairs(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const;

  /// For a chunked hash: the chain of a power of two of whole chunks.
  [[nodiscard]] Chain hash_subtree(ByteView chunks, u64 first_chunk) const;

 private:
  /// Messages of one length, at most a lane each.
  void hash_group(const RowsJob& job, std::span<const u64> indices, u64 first, u8* to) const;
  void hash_pieces(LaneJob job, const LeafRule& rule) const;
  /// A message of a chunked hash, with its chunks in the lanes.
  void hash_long_message(ByteView message, std::span<u8> output) const;
  /// Runs `job` on `count` messages that lie `stride` apart, into outputs that lie together.
  void run_strided(LaneJob job, const u8* from, i64 stride, u64 count, u8* to) const;
  void run(LaneJob& job) const;

  Scheme scheme_;
  LaneKernel kernel_;
};

/// Copies the first `bytes` bytes of a message.
void copy_message(MessageReader reader, u8* to, u64 bytes);

}  // namespace merklize::cpu
