// The inner loop for long folded leaves. A scheduler has only one or two warps, so each step reads the next one ahead.
#pragma once

#include "merklize/detail/gpu/folded_chunks_job.hpp"
#include "merklize/detail/gpu/shared_memory.cuh"

namespace merklize::detail {

/// Addresses in shared memory.
struct FoldedBuffer {
  u32 band;
  u32 frame;
  u32 frame_before;
};

/// One thread's steps. It keeps a FoldedStep as three words, and takes them apart by dot products, which leave the ALU
/// to the hash.
template <class Ordinary, unsigned UnitWords>
class FoldedSteps {
  using Block = Array<u32, LeafOutline::block_words>;
  static constexpr unsigned units = Block::size / UnitWords;
  static_assert(offsetof(FoldedStep, leaf) == 2 && offsetof(FoldedStep, to) == 6 && offsetof(FoldedStep, chunk) == 9 &&
                offsetof(FoldedStep, flags) == 10 && offsetof(FoldedStep, joins) == 11);

 public:
  __device__ __forceinline__ FoldedSteps(const FoldedBuffer& buffer, u32 first_step)
      : buffer_(buffer), step_(first_step), places_and_leaf_(read_in_order<1>(first_step)[0]) {
    read_rest_of_step();
    locate();
  }

  /// The whole warp calls it.
  __device__ __forceinline__ void take(u32 count) {
    Chain chain{};
    MERKLIZE_KEEP_LOOP
    for (; count > 0; --count) {
      const u32 details = details_;
      const u32 to = to_;
      const bool saves = to_ != frame_;
      if (from_ != frame_) chain = read_in_order<Chain::size>(from_);
      const Block words = read_block_and_next_step();
      locate();
      using Output = typename Ordinary::template Output<u32>;
      chain = Output{{chain, byte(details, 1), 0, byte(details, 2)}, words, byte(details, 0)}.chain();
      if (saves) store_words(&in_shared<u8>(to), chain);
      __syncwarp();
    }
  }

 private:
  __device__ __forceinline__ static u32 add_half(u32 base, u32 halves, unsigned which) {
    return __dp2a_lo(halves, 1U << 8 * which, base);
  }
  __device__ __forceinline__ static u32 byte(u32 bytes, unsigned which) { return __dp4a(bytes, 1U << 8 * which, 0U); }
  __device__ __forceinline__ static bool joins(u32 details) { return details >> 24 != 0; }

  __device__ __forceinline__ void read_rest_of_step() {
    places_ = read_in_order<units / 2>(add_half(shared_address(0), places_and_leaf_, 0));
    from_and_to_ = read_in_order<1>(step_ + offsetof(FoldedStep, from))[0];
    details_ = read_in_order<1>(step_ + offsetof(FoldedStep, bytes))[0];
  }

  /// Single words come in the order in which the first round needs them. The last unit follows the next step, which the
  /// assembler would otherwise put off until the compression is over.
  __device__ __forceinline__ Block read_block_and_next_step() {
    step_ += warp_threads * sizeof(FoldedStep);
    places_and_leaf_ = read_in_order<1>(step_)[0];
    Array<Array<u32, UnitWords>, units> read;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < units; ++i) {
      if (i + 1 == units) read_rest_of_step();
      const unsigned unit = UnitWords > 1 ? i : i / 8 * 8 + i % 4 * 2 + i / 4 % 2;
      read[unit] = read_in_order<UnitWords>(addresses_[unit]);
    }
    Block words;
    memcpy(&words, &read, sizeof words);
    return words;
  }

  __device__ __forceinline__ void locate() {
    frame_ = joins(details_) ? buffer_.frame_before : buffer_.frame;
    from_ = add_half(frame_, from_and_to_, 0);
    to_ = add_half(frame_, from_and_to_, 1);
    const u32 leaf = add_half(joins(details_) ? buffer_.frame_before : buffer_.band, places_and_leaf_, 1);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < units; ++i) addresses_[i] = add_half(leaf, places_[i / 2], i % 2);
  }

  FoldedBuffer buffer_;
  /// The address of the next step, and that step as it was read.
  u32 step_;
  u32 places_and_leaf_;
  u32 from_and_to_ = 0;
  u32 details_ = 0;
  Array<u32, units / 2> places_{};
  /// The addresses that follow from it.
  u32 frame_ = 0;
  u32 from_ = 0;
  u32 to_ = 0;
  Array<u32, units> addresses_{};
};

}  // namespace merklize::detail
