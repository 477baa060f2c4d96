// Reads a warp's 32 rows through shared memory. Each block is copied there while the one before it is hashed, by
// whichever threads can copy it with the fewest instructions.
#pragma once

#include <bit>

#include "merklize/detail/gpu/ahead_job.hpp"
#include "merklize/detail/gpu/shared_memory.cuh"
#include "merklize/detail/rows/load.hpp"

namespace merklize::detail {

/// The tables of a layer's units, in shared memory.
struct UnitTables {
  u32 addresses;
  /// Strides are half as long as addresses, so that of the address at `entry` lies at `entry / 2 + to_strides`.
  u32 to_strides;
  int common_stride;

  __device__ __forceinline__ UnitTables(const AheadLayer& layer, const AheadMemory& memory)
      : addresses(shared_address(memory.addresses)),
        to_strides(shared_address(memory.strides) - addresses / 2),
        common_stride(layer.stride) {}

  /// `entry` is where an address lies.
  [[nodiscard]] __device__ __forceinline__ int stride(u32 entry) const {
    return common_stride != 0 ? common_stride : in_shared<int>(entry / 2 + to_strides);
  }

  [[nodiscard]] __device__ __forceinline__ u64 address(u32 entry, u32 row) const {
    return add_product(in_shared<u64>(entry), static_cast<int>(row), stride(entry));
  }
};

/// For blocks of `Size` words. The whole warp makes every call, for rows of one length.
template <unsigned Size>
class StagedReader : public hash::SparingReader {
 public:
  __device__ __forceinline__ StagedReader(const AheadLayer& layer, const UnitTables& tables, Copying copying)
      : tables_(tables),
        unit_(layer.unit),
        copying_(copying),
        encoding_(layer.encoding),
        least_untouched_bytes_(4 * Size + (layer.encoding == Encoding::raw ? 0 : 1)) {
    const u32 lane = threadIdx.x % warp_threads;
    const u32 stage = shared_address(threadIdx.x / warp_threads * stage_bytes(4 * Size));
    my_row_ = lane;
    if (copying == Copying::down_columns) {
      my_row_ = lane * 16 >> log_unit(unit_) & (warp_threads - 1);
      my_unit_ = lane * 16 >> log_unit(unit_) >> 5;
    } else if (copying == Copying::along_rows) {
      const u32 threads = unit_ == 4 ? across<4> : unit_ == 8 ? across<8> : across<16>;
      my_unit_ = lane & (threads - 1);
      my_row_ = lane >> (__ffs(static_cast<int>(threads)) - 1);
    }
    to_ = stage + my_unit_ * stage_pitch(unit_) + my_row_ * unit_;
    from_ = stage + (unit_ == 4 ? lane / 8 * stage_pitch(4) + lane % 8 * 16 : lane * unit_);
  }

  /// Begins `bytes` from byte `first` of stored row `row`. In a whole band, the warp's rows follow each other.
  __device__ __forceinline__ void begin(u32 row, bool is_whole_band, u32 first, u32 bytes) {
    way_ = is_whole_band ? copying_ : Copying::carefully;
    own_row_ = row;
    row_ = row + (my_row_ - threadIdx.x % warp_threads);
    entry_ = tables_.addresses + 8 * ((first >> log_unit(unit_)) + my_unit_);
    left_ = bytes;
    with_unit([&]<unsigned Unit> { fetch<Unit>(); });
  }

  template <class Block>
  __device__ __forceinline__ void operator()(Block& block, u32 bytes) {
    Array<u32, Size> words;
    left_ -= bytes;
    await_warps_copies();
    with_unit([&]<unsigned Unit> {
      take<Unit>(words);
      entry_ += bytes * 8 / Unit;
      __syncwarp();
      if (left_ > 0) fetch<Unit>();
    });
    if (bytes < least_untouched_bytes_) {
      if (bytes < sizeof words) clear_from(words, bytes / 4);
      encode(encoding_, words, 0, sizeof words);
    }
    hand_over(block, words);
  }

 private:
  template <unsigned Unit>
  static constexpr unsigned units = 4 * Size / Unit;
  /// The threads that copy one row together.
  template <unsigned Unit>
  static constexpr unsigned across = std::bit_floor(smaller(units<Unit>, warp_threads));

  template <class Call>
  __device__ __forceinline__ void with_unit(const Call& call) const {
    if (unit_ == 4) {
      call.template operator()<4>();
    } else if (unit_ == 8 || vector_bytes<Size> == 8) {
      call.template operator()<8>();
    } else {
      call.template operator()<vector_bytes<Size>>();
    }
  }

  template <unsigned Unit>
  __device__ __forceinline__ void fetch() const {
    // Tests for equality would be compiled as a jump table, which takes more instructions.
    if (way_ <= Copying::down_columns) {
      fetch_units<Unit, 16, false>();
    } else if (way_ <= Copying::along_rows) {
      fetch_rows<Unit>();
      fetch_carefully<Unit>(across<Unit>);
    } else if (way_ <= Copying::own_rows) {
      fetch_units<Unit, Unit, true>();
    } else {
      fetch_carefully<Unit>(0);
    }
  }

  /// Each of a warp's copies takes the next `Bytes` of all its rows.
  template <unsigned Unit, unsigned Bytes, bool Cached>
  __device__ __forceinline__ void fetch_units() const {
    constexpr unsigned step = Bytes / Unit;
    constexpr auto copies = ceil_div(units<Unit>, step);
    // Addresses come in batches, since a load from shared memory between two copies costs three more instructions.
    constexpr unsigned batch = 8;
    MERKLIZE_UNROLL
    for (unsigned first = 0; first < copies; first += batch) {
      Array<u64, batch> from;
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < batch && first + i < copies; ++i)
        from[i] =
            add_product(in_shared<u64>(entry_ + 8 * step * (first + i)), static_cast<int>(row_), tables_.common_stride);
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < batch && first + i < copies; ++i)
        start_copy<Bytes, Cached>(to_ + (first + i) * step * stage_pitch(Unit), from[i]);
    }
  }

  /// Each of a warp's copies takes `across` units of the next few rows.
  template <unsigned Unit>
  __device__ __forceinline__ void fetch_rows() const {
    constexpr unsigned step = warp_threads / across<Unit>;
    const int stride = tables_.stride(entry_);
    u64 from = add_product(in_shared<u64>(entry_), static_cast<int>(row_), stride);
    MERKLIZE_UNROLL
    for (unsigned row = 0; row < warp_threads; row += step, from = add_product(from, stride, step))
      start_copy<Unit, true>(to_ + row * Unit, from);
  }

  template <unsigned Unit>
  __device__ __forceinline__ void fetch_carefully(u32 first) const {
    const u32 lane = threadIdx.x % warp_threads;
    const u32 to = to_ + (lane - my_row_) * Unit - my_unit_ * stage_pitch(Unit);
    MERKLIZE_KEEP_LOOP
    for (u32 unit = first; unit < units<Unit>; ++unit)
      start_copy<Unit, true>(to + unit * stage_pitch(Unit), tables_.address(entry_ + 8 * (unit - my_unit_), own_row_));
  }

  template <unsigned Unit>
  __device__ __forceinline__ void take(Array<u32, Size>& words) const {
    constexpr unsigned step = Unit == 8 ? 2 : 4;
    MERKLIZE_UNROLL
    for (unsigned word = 0; word < Size; word += step) {
      const u32 from = from_ + word * 4 / Unit * stage_pitch(Unit);
      uint4 some{};
      if constexpr (Unit == 4) {
        // To this instruction, one word of 32 rows is an 8 by 8 matrix, of which it loads four.
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(some.x), "=r"(some.y), "=r"(some.z), "=r"(some.w)
                     : "r"(from)
                     : "memory");
      } else if constexpr (Unit == 8) {
        const uint2 two = in_shared<uint2>(from);
        some = {two.x, two.y, 0, 0};
      } else {
        some = in_shared<uint4>(from);
      }
      const Array<u32, 4> four{some.x, some.y, some.z, some.w};
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < step && word + i < Size; ++i) words[word + i] = four[i];
    }
  }

  /// Through a mask, whose bits become predicates seven at a time.
  __device__ __forceinline__ static void clear_from(Array<u32, Size>& words, u32 first) {
    const auto cleared = ~std::conditional_t<(Size > 32), u64, u32>{0} << first;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) {
      if ((cleared >> i & 1) != 0) words[i] = 0;
    }
  }

  UnitTables tables_;
  u32 unit_;
  Copying copying_;
  Encoding encoding_;
  /// A block with fewer has words to clear or to encode.
  u32 least_untouched_bytes_;
  /// The first unit and row of a block that this thread copies, and where it puts that.
  u32 my_unit_ = 0;
  u32 my_row_ = 0;
  u32 to_ = 0;
  /// Where it takes its own row from.
  u32 from_ = 0;

  Copying way_ = Copying::carefully;
  u32 own_row_ = 0;
  /// What this thread copies next.
  u32 row_ = 0;
  u32 entry_ = 0;
  u32 left_ = 0;
};

}  // namespace merklize::detail
