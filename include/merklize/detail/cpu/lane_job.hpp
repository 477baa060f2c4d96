// What is compiled for each hash and instruction set: hashing a few equally long messages side by side.
#pragma once

#include <array>

#include "merklize/detail/tables.hpp"

namespace merklize::detail {

inline constexpr unsigned max_lanes = 16;
inline constexpr unsigned max_block_bytes = 256;

/// Gathers messages that do not lie in one piece, a block at a time.
class Stager {
 public:
  /// Either puts each lane's next `bytes` where the job's `from` points, and gives null; or gives them word by word,
  /// as an address for each 32-bit word, at which all the lanes' words lie together.
  virtual const u8* const* stage(u32 bytes) = 0;

 protected:
  ~Stager() = default;
};

/// Lanes past `lanes` are read too, so they repeat a message.
struct LaneJob {
  std::array<const u8*, max_lanes> from;
  std::array<u8*, max_lanes> to;
  unsigned lanes = 0;
  u32 bytes = 0;
  Stager* stager = nullptr;
};

/// Where each lane's leaf is, between two batches.
struct LaneStates {
  std::array<const u8*, max_lanes> from;
  /// The bytes that those states have taken.
  u32 done = 0;
  /// The job's outputs are digests, and not states.
  bool is_last = false;
};

struct LaneTable {
  unsigned lanes;
  /// A digest for each message.
  void (*leaves)(const HashFunction& function, const LaneJob& job);
  /// A parent for each message of two digests, which are in their order.
  void (*nodes)(const HashFunction& function, const LaneJob& job, NodeRule rule);
  void (*extend)(const HashFunction& function, const LaneJob& job, u64 output_bytes);
  /// `saved_to` is where states go, which a chunked hash needs even for its last bytes.
  void (*resume)(const HashFunction& function, const LaneJob& job, const LaneStates& states, u8* const* saved_to);
  /// For a chunked hash: the chain of each chunk from `first_chunk` on, or of each pair of chains.
  void (*chunks)(const HashFunction& function, const LaneJob& job, u64 first_chunk);
  void (*parents)(const HashFunction& function, const LaneJob& job);
};

/// By cpu::Vectors.
struct LaneTables {
  std::array<LaneTable, 3> by_vectors;
};

}  // namespace merklize::detail
