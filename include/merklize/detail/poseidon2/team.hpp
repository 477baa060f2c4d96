// One Poseidon2 hash on several threads. It ends sooner than on one thread, but costs the card more.
#pragma once

#include "merklize/detail/poseidon2/sponge.hpp"
#include "merklize/detail/poseidon2/spread_state.hpp"

#ifdef __CUDACC__

namespace merklize::hash::poseidon2 {

/// A team is `threads` neighbours in threadIdx.x. The whole warp calls `node` and `leaf`, the latter with one length.
/// Digests are aligned to four bytes. Give the kernel `__launch_bounds__(block, 1)`: an assembler that is saving
/// registers waits for each shuffle in turn.
template <class LeafArithmetic, class NodeArithmetic, unsigned Rate, ShortGroup Short, unsigned Threads>
class Team {
  using LeafState = SpreadState<LeafArithmetic, Threads>;
  using NodeState = SpreadState<NodeArithmetic, Threads>;

 public:
  static constexpr u32 threads = Threads;
  /// This thread's words of a digest: one in every `threads`.
  using Part = Array<u32, digest_elements / Threads>;

  [[nodiscard]] __device__ __forceinline__ Part load(const u8* digest) const {
    Part part;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Part::size; ++i) part[i] = reinterpret_cast<const u32*>(digest)[nodes_.element(i)];
    return part;
  }

  __device__ __forceinline__ void store(u8* digest, const Part& part) const {
    auto* words = reinterpret_cast<u32*>(digest);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Part::size; ++i) words[nodes_.element(i)] = part[i];
  }

  [[nodiscard]] __device__ __forceinline__ Part node(const Part& left, const Part& right) const {
    return Sponge<NodeArithmetic, NodeState>::node(nodes_, left, right);
  }

  /// The parent of two digests that lie side by side.
  [[nodiscard]] __device__ __forceinline__ Part node(const u8* pair) const {
    return node(load(pair), load(pair + 4 * digest_elements));
  }

  /// The digest of a row of `length` bytes. `word_at(i)` gives word i of it, and is not asked for any past the end.
  template <class WordAt>
  [[nodiscard]] __device__ __forceinline__ Part leaf(const WordAt& word_at, u32 length) const {
    ReadAhead<WordAt> read{word_at, leaves_, length / 4};
    read.fetch();
    return Sponge<LeafArithmetic, LeafState>::template leaf<Rate, Short>(leaves_, read, length);
  }

 private:
  using Group = Array<u32, Rate / Threads>;

  /// Gives each group as it asks for the next, which then arrives during a permutation.
  template <class WordAt>
  struct ReadAhead {
    const WordAt& word_at;
    const LeafState& holder;
    u32 words;
    u32 start = 0;
    Group upcoming{};

    __device__ __forceinline__ void fetch() {
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Group::size; ++i) {
        const u32 index = start + holder.element(i);
        upcoming[i] = index < words ? word_at(index) : 0;
      }
      start += Rate;
    }

    __device__ __forceinline__ void operator()(Group& group, u32 /*bytes*/) {
      group = upcoming;
      fetch();
    }
  };

  LeafState leaves_;
  NodeState nodes_;
};

}  // namespace merklize::hash::poseidon2

#endif
