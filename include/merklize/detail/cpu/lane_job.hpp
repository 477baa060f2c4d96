// What is compiled for each hash and instruction set: hashing a few messages side by side.
#pragma once

#include <array>

#include "merklize/detail/tables.hpp"

namespace merklize::detail {

inline constexpr unsigned max_lanes = 16;
inline constexpr unsigned max_block_bytes = 256;
inline constexpr unsigned cache_line_bytes = 64;

/// Asks for memory that is wanted soon. It may lie outside any object.
MERKLIZE_INLINE void prefetch(const u8* start, u64 offset, u64 bytes) {
  for (u64 at = 0; at < bytes; at += cache_line_bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + offset + at));
  }
}

/// Gathers messages that do not lie in one piece, a block at a time.
class Stager {
 public:
  /// Points the job's `from` at each lane's next `bytes`, which have zeros after them to the end of a block.
  virtual void stage(u32 bytes) = 0;

 protected:
  ~Stager() = default;
};

/// Lanes past `lanes` are read too, so they repeat a message.
struct LaneJob {
  std::array<const u8*, max_lanes> from;
  std::array<u8*, max_lanes> to;
  unsigned lanes = 0;
  /// Those of the longest message.
  u32 bytes = 0;
  /// How much shorter each message is. It takes a stager, and a table that `takes_uneven_lanes`.
  const std::array<u32, max_lanes>* missing = nullptr;
  /// How far on from `from` the next job's messages are likely to lie.
  u64 next_job = 0;
  Stager* stager = nullptr;
  /// If set, it takes the place of `from`: 32-bit word i of all the lanes lies together, i vectors after it.
  const u8* panel = nullptr;

  [[nodiscard]] u32 bytes_of(unsigned lane) const { return missing == nullptr ? bytes : bytes - (*missing)[lane]; }
  [[nodiscard]] bool lies_whole() const { return stager == nullptr && panel == nullptr; }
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
  unsigned vector_bytes;
  /// Whether `leaves` and `extend` take messages of different lengths, within the limits of hash/ordinary.hpp.
  bool takes_uneven_lanes;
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
