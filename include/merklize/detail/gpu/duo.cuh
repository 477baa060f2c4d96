// One Keccak hash on two threads, each with half of every word. It ends sooner than on one thread.
#pragma once

#include "merklize/detail/gpu/common.cuh"

namespace merklize::detail {

template <class H>
concept HasDuos = OrdinaryNode<typename H::Type> && OrdinaryFinish<typename H::Type> && H::Type::is_bitwise;

/// The low half of a 64-bit word in an even thread, and the high half in the next. The whole warp works on it.
struct HalfWord {
  u32 half;

  HalfWord() = default;
  __device__ __forceinline__ explicit HalfWord(u64 whole)
      : half(static_cast<u32>(threadIdx.x % 2 == 0 ? whole : whole >> 32)) {}

  __device__ __forceinline__ static HalfWord of(u32 half) {
    HalfWord word;
    word.half = half;
    return word;
  }

  __device__ __forceinline__ friend HalfWord operator^(HalfWord a, HalfWord b) { return of(a.half ^ b.half); }
  __device__ __forceinline__ friend HalfWord operator&(HalfWord a, HalfWord b) { return of(a.half & b.half); }
  __device__ __forceinline__ friend HalfWord operator~(HalfWord a) { return of(~a.half); }

  __device__ __forceinline__ friend HalfWord xor3(HalfWord a, HalfWord b, HalfWord c) {
    asm("lop3.b32 %0, %0, %1, %2, 0x96;" : "+r"(a.half) : "r"(b.half), "r"(c.half));
    return a;
  }

  __device__ __forceinline__ friend HalfWord rotate_right(HalfWord x, unsigned bits) {
    if (bits == 0) return x;
    const u32 other = __shfl_xor_sync(~0U, x.half, 1);
    return of(bits < 32 ? __funnelshift_r(x.half, other, bits) : __funnelshift_r(other, x.half, bits));
  }
};

template <class Scalar, unsigned Size>
__device__ __forceinline__ void xor_byte(Array<HalfWord, Size>& words, u32 at, u8 value,
                                         const HalfWord& /*earlier*/ = {}) {
  hash::xor_word<0, Size>(words, at / sizeof(Scalar), HalfWord(Scalar{value} << (8 * (at % sizeof(Scalar)))));
}

template <class H>
struct Duo {
  static constexpr u32 threads = 2;
  using Part = typename H::template Digest<HalfWord>;
  const H& hash;

  [[nodiscard]] __device__ __forceinline__ static Part load(const u8* digest) {
    Part part;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Part::size; ++i)
      part[i] = HalfWord::of(reinterpret_cast<const u32*>(digest)[2 * i + threadIdx.x % 2]);
    return part;
  }

  __device__ __forceinline__ static void store(u8* digest, const Part& part) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Part::size; ++i) reinterpret_cast<u32*>(digest)[2 * i + threadIdx.x % 2] = part[i].half;
  }

  /// As a quad does, it hashes whatever lies in the place of a missing right child.
  [[nodiscard]] __device__ __forceinline__ Part parent(const u8* pair, bool /*has_right*/) const {
    return hash.node(NodeRule::ordered, load(pair), load(pair + H::digest_bytes));
  }
};

}  // namespace merklize::detail
