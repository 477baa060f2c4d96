// One BLAKE hash on four threads, a column each. It ends sooner than on one thread, but costs the card more.
#pragma once

#include "merklize/detail/gpu/common.cuh"
#include "merklize/hash/blake_round.hpp"

namespace merklize::detail {

/// A pair of its digests is one block of 32-bit words.
template <class H>
concept HasQuads = OrdinaryNode<typename H::Type> && H::block_bytes == 64 && H::digest_bytes == 32 &&
                   requires(H hash) { hash.ordinary().one_block(); };

template <class H>
class Quad {
  using Ordinary = typename H::Type::Ordinary;

 public:
  static constexpr u32 threads = 4;
  /// Of a digest, this thread's word in each half.
  using Part = Array<u32, 2>;

  __device__ __forceinline__ explicit Quad(const H& hash) : hash_(hash) {
    const auto block = hash.ordinary().one_block();
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 16; ++i) {
      if (i % threads != column_) continue;
      start_[i / threads] = block.v[i];
      if (i < 8) added_[i / threads] = block.added[i];
      if (i < 8) mask_[i / threads] = hash.mask()[i];
    }
  }

  [[nodiscard]] __device__ __forceinline__ Part load(const u8* digest) const {
    return {word(digest, column_), word(digest, column_ + threads)};
  }

  __device__ __forceinline__ void store(u8* digest, const Part& part) const {
    reinterpret_cast<u32*>(digest)[column_] = part[0];
    reinterpret_cast<u32*>(digest)[column_ + threads] = part[1];
  }

  /// The whole warp calls it. It hashes whatever lies in the place of a missing right child: zeros, if layers are
  /// padded.
  [[nodiscard]] __device__ __forceinline__ Part parent(const u8* pair, bool /*has_right*/) const {
    Array<u32, 4> v = start_;
    auto& [a, b, c, d] = v.items;
    MERKLIZE_UNROLL
    for (unsigned step = 0; step < 2 * Ordinary::rounds; ++step) {
      // The last word to be ready is b, so it stays, and the others come to its diagonal and go back.
      const bool is_diagonal = step % 2 == 1;
      const u32 mix = is_diagonal ? threads + (column_ - 1) % threads : column_;
      const u64 order = Ordinary::order(step / 2);
      half_mix<16, 12>(a, b, c, d, word(pair, hash::digit(order, 2 * mix)));
      half_mix<8, 7>(a, b, c, d, word(pair, hash::digit(order, 2 * mix + 1)));
      a = from_column(a, is_diagonal ? 1 : 3);
      d = from_column(d, 2);
      c = from_column(c, is_diagonal ? 3 : 1);
    }
    return finish({a ^ c ^ added_[0], b ^ d ^ added_[1]});
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Part finish(Part part) const {
    if constexpr (OrdinaryFinish<typename H::Type>) {
      return {part[0] & mask_[0], part[1] & mask_[1]};
    } else {
      return finish_whole(part);
    }
  }

  /// A hash's own finish may mix words, so every thread takes the whole digest through it.
  [[nodiscard]] __device__ __forceinline__ Part finish_whole(Part part) const {
    Array<u32, 8> digest;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) digest[i] = __shfl_sync(~0U, part[i / threads], static_cast<int>(i), threads);
    digest = hash_.finish(digest);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 8; ++i) {
      if (i % threads == column_) part[i / threads] = digest[i];
    }
    return part;
  }

  /// Sums of three keep the whole chain on the integer ALU, since a step to another unit takes longer.
  template <unsigned First, unsigned Second>
  __device__ __forceinline__ void half_mix(u32& a, u32& b, u32& c, u32& d, u32 message) const {
    a = add3(a, b, message);
    d = hash::rotate_right(d ^ a, First);
    c = add3(c, d, opaque_zero_);
    b = hash::rotate_right(b ^ c, Second);
  }

  __device__ __forceinline__ static u32 add3(u32 a, u32 b, u32 c) {
    asm("{ add.u32 %0, %0, %1; add.u32 %0, %0, %2; }" : "+r"(a) : "r"(b), "r"(c));
    return a;
  }

  __device__ __forceinline__ static u32 word(const u8* words, u32 index) {
    return reinterpret_cast<const u32*>(words)[index];
  }

  [[nodiscard]] __device__ __forceinline__ u32 from_column(u32 value, u32 ahead) const {
    return __shfl_sync(~0U, value, static_cast<int>(column_ + ahead), threads);
  }

  const H& hash_;
  u32 column_ = threadIdx.x % threads;
  /// The compiler cannot tell that it is, and it takes no read of the constant cache.
  u32 opaque_zero_ = threadIdx.z;
  Array<u32, 4> start_{};
  Part added_{};
  Part mask_{};
};

}  // namespace merklize::detail
