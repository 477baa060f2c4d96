// The threads that make one node together. A team of several finishes sooner, and does less in the same time.
#pragma once

#include "kernels/common.cuh"

namespace merklize::gpu {

template <class H>
struct LoneThread {
  static constexpr u32 teams_per_warp = warp_threads;
  /// What a thread holds of a digest.
  using Part = H::template Digest<>;

  [[nodiscard]] __device__ static u32 team() { return threadIdx.x; }
  [[nodiscard]] __device__ static bool has_part() { return true; }
  [[nodiscard]] __device__ static u32 part_offset() { return 0; }

  [[nodiscard]] __device__ __forceinline__ static Part pair(const H& hash, const Part& left, const Part& right) {
    return hash::pair(hash, left, right);
  }
};

template <class H>
concept IsKeccak = std::is_same_v<typename H::template State<u64>, hash::keccak::Lanes<u64>>;

/// Five threads, each with a column of Keccak's state. A warp's last two threads mimic its first team.
template <class H>
class KeccakTeam {
 public:
  static constexpr u32 teams_per_warp = 6;
  static constexpr u32 warps = 3;
  using Part = Array<u64, 1>;

  __device__ KeccakTeam() : x_(lane() % 5), first_lane_(lane() < 30 ? lane() - x_ : 0) {
    MERKLIZE_UNROLL
    for (u32 y = 0; y < 5; ++y) {
      turns_[y] = (64 - pick([&](u32 x) { return hash::keccak::left_turn(x + 5 * y); })) % 64;
    }
  }

  [[nodiscard]] __device__ u32 team() const { return threadIdx.x / warp_threads * teams_per_warp + first_lane_ / 5; }
  [[nodiscard]] __device__ bool has_part() const { return x_ < 4 && lane() < 30; }
  [[nodiscard]] __device__ u32 part_offset() const { return x_ % 4 * sizeof(Part); }

  [[nodiscard]] __device__ __forceinline__ Part pair(const H& hash, const Array<u64, 4>& left,
                                                     const Array<u64, 4>& right) const {
    const hash::keccak::Lanes<u64> lanes = hash::output_of(hash, hash::join<8>(left, right)).lanes;
    Column column;
    MERKLIZE_UNROLL
    for (u32 y = 0; y < 5; ++y) column[y] = pick([&](u32 x) { return lanes[x + 5 * y]; });
    MERKLIZE_KEEP_LOOP
    for (u32 index = 0; index < hash::keccak::rounds; ++index) round(column, index);
    return {column[0]};
  }

 private:
  using Column = Array<u64, 5>;

  [[nodiscard]] __device__ static u32 lane() { return threadIdx.x % warp_threads; }

  /// `of(x)` for this thread's x, with every call's argument a constant. A plain choice would become an index.
  template <class Of>
  [[nodiscard]] __device__ __forceinline__ auto pick(const Of& of) const {
    decltype(of(0)) value = 0;
    MERKLIZE_UNROLL
    for (u32 x = 0; x < 5; ++x) value |= of(x) & (x == x_ ? ~decltype(value){0} : 0);
    return value;
  }

  __device__ __forceinline__ void round(Column& a, u32 index) const {
    __shared__ Array<Array<Column, 5>, warps * teams_per_warp> boards;
    Array<Column, 5>& board = boards[team()];
    const u64 constant = x_ == 0 ? hash::keccak::round_constant(index) : 0;
    const u64 parity = hash::xor3(hash::xor3(a[0], a[1], a[2]), a[3], a[4]);
    const u64 before = __shfl_sync(~0U, parity, static_cast<int>(first_lane_ + (x_ + 4) % 5));
    const u64 after = __shfl_sync(~0U, hash::rotate_right(parity, 63), static_cast<int>(first_lane_ + (x_ + 1) % 5));
    __syncwarp();
    MERKLIZE_UNROLL
    for (u32 y = 0; y < 5; ++y) {
      const u64 turned = hash::rotate_right(hash::xor3(a[y], before, after), turns_[y]);
      if (lane() < 30) board[y][(2 * x_ + 3 * y) % 5] = turned;
    }
    __syncwarp();
    MERKLIZE_UNROLL
    for (u32 y = 0; y < 5; ++y) a[y] = board[x_][y] ^ (~board[(x_ + 1) % 5][y] & board[(x_ + 2) % 5][y]);
    a[0] ^= constant;
  }

  u32 x_;
  u32 first_lane_;
  Array<u32, 5> turns_;
};

}  // namespace merklize::gpu
