// Loads part of a row into a block that lives in registers, so that every index is a constant.
//
// Each function fills bytes `first` up to `end` of `words`, which are zero there, and leaves the others alone. It
// reads no byte outside the part that it loads.
#pragma once

#include "rows/row.hpp"

namespace merklize {

/// The widest load that a block of `Size` words divides into.
template <unsigned Size>
inline constexpr unsigned vector_bytes = Size % 4 == 0 ? 16 : 8;

template <unsigned Bytes>
MERKLIZE_INLINE Array<u32, Bytes / 4> load_aligned(const u8* address) {
#ifdef __CUDA_ARCH__
  if constexpr (Bytes == 16) {
    // Rows lie far apart, so the rest of the line is asked for while its page of memory is open.
    uint4 words;
    asm("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
        : "l"(address));
    return {words.x, words.y, words.z, words.w};
  } else if constexpr (Bytes == 8) {
    const uint2 words = __ldg(reinterpret_cast<const uint2*>(address));
    return {words.x, words.y};
  } else {
    return {__ldg(reinterpret_cast<const u32*>(address))};
  }
#else
  Array<u32, Bytes / 4> words;
  memcpy(&words, __builtin_assume_aligned(address, Bytes), Bytes);
  return words;
#endif
}

struct StayPut {
  MERKLIZE_INLINE void operator()() const {}
};

/// Loads aligned units of `Bytes`, which divides `first` and `end`. Unit i of the block is at `address(i)`, once
/// `pass()` has been called for each unit before it.
template <unsigned Bytes, unsigned Size, class Address, class Pass = StayPut>
MERKLIZE_INLINE void load_units(Array<u32, Size>& words, u32 first, u32 end, const Address& address,
                                const Pass& pass = {}) {
  constexpr unsigned units = 4 * Size / Bytes;
  const auto load = [&](unsigned unit, bool is_wanted) {
    if (is_wanted) {
      const auto loaded = load_aligned<Bytes>(address(unit));
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < Bytes / 4; ++i) words[unit * (Bytes / 4) + i] = loaded[i];
    }
    pass();
  };
  if (end - first == 4 * Size) {
    MERKLIZE_UNROLL
    for (unsigned unit = 0; unit < units; ++unit) load(unit, true);
    return;
  }
  // Most groups are wholly in or wholly out, and take one test.
  constexpr unsigned group = 32 / Bytes;
  MERKLIZE_UNROLL
  for (unsigned start = 0; start < units; start += group) {
    const unsigned stop = hash::smaller(start + group, units);
    if (start * Bytes >= first && stop * Bytes <= end) {
      MERKLIZE_UNROLL
      for (unsigned unit = start; unit < stop; ++unit) load(unit, true);
    } else if (start * Bytes < end) {
      MERKLIZE_UNROLL
      for (unsigned unit = start; unit < stop; ++unit) load(unit, unit * Bytes >= first && unit * Bytes < end);
    }
  }
}

/// Units that follow each other from `from`.
template <unsigned Bytes, unsigned Size>
MERKLIZE_INLINE void load_packed(Array<u32, Size>& words, u32 first, u32 end, const u8* from) {
  load_units<Bytes>(words, first, end, [&](unsigned unit) { return from + (i64{Bytes} * unit - first); });
}

/// Whether `load_strided` can take a stride that is whole words: their number must fit in 32 bits, with its sign.
inline bool is_short_stride(i64 stride) { return std::in_range<int>(stride / 4); }

/// Units that lie a short `stride` apart from `from`. After a whole block, it gives where the next one begins.
template <unsigned Bytes, unsigned Size>
MERKLIZE_INLINE const u8* load_strided(Array<u32, Size>& words, u32 first, u32 end, const u8* from, i64 stride) {
  // It is a number, since it may begin and end outside the matrix.
  u64 next = reinterpret_cast<u64>(from) - static_cast<u64>(stride) * (first / Bytes);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto address = [&](unsigned /*unit*/) { return reinterpret_cast<const u8*>(next); };
  load_units<Bytes>(words, first, end, address, [&] {
#ifdef __CUDA_ARCH__
    // Written so, it stays one wide multiply-add, and takes nothing from the integer ALU.
    asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0;"
        "  mad.lo.cc.s32 low, %1, 4, low; madc.hi.s32 high, %1, 4, high; mov.b64 %0, {low, high}; }"
        : "+l"(next)
        : "r"(static_cast<int>(stride >> 2)));
#else
    next += static_cast<u64>(stride);
#endif
  });
  return address(0);
}

/// Bytes that lie together at any address: aligned words, shifted into place, and single bytes at each end.
template <unsigned Size>
MERKLIZE_INLINE void load_unaligned(Array<u32, Size>& words, u32 first, u32 end, const u8* from) {
  // These count from the aligned address at or before where the block would begin.
  const u32 skew = static_cast<u32>(reinterpret_cast<u64>(from) - first) % 4;
  const u32 low = first + skew;
  const u32 high = end + skew;
  const u32 body = hash::smaller((low + 3) / 4 * 4, high);
  const u32 tail = high / 4 * 4 < body ? body : high / 4 * 4;

  u32 head_word = 0;
  u32 tail_word = 0;
  MERKLIZE_UNROLL
  for (u32 i = 0; i < 3; ++i) {
    if (low + i < body) head_word |= u32{from[i]} << (8 * (low % 4 + i));
    if (tail + i < high) tail_word |= u32{from[tail - low + i]} << (8 * i);
  }
  Array<u32, Size + 1> aligned;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i <= Size; ++i) {
    aligned[i] = 4 * i == tail ? tail_word : i == low / 4 ? head_word : 0;
    if (4 * i >= body && 4 * i < tail) aligned[i] = load_aligned<4>(from + (i64{4} * i - low))[0];
  }
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Size; ++i) {
#ifdef __CUDA_ARCH__
    words[i] |= __funnelshift_r(aligned[i], aligned[i + 1], 8 * skew);
#else
    words[i] |= static_cast<u32>((aligned[i] | u64{aligned[i + 1]} << 32) >> (8 * skew));
#endif
  }
}

/// Bytes that lie together. `alignment` divides `from` and `first`.
template <unsigned Size>
MERKLIZE_INLINE void load_line(Array<u32, Size>& words, u32 first, u32 end, const u8* from, u32 alignment) {
  constexpr unsigned wide = vector_bytes<Size>;
  if ((alignment | end) % wide == 0) {
    load_packed<wide>(words, first, end, from);
  } else if ((alignment | end) % 4 == 0) {
    load_packed<4>(words, first, end, from);
  } else {
    load_unaligned(words, first, end, from);
  }
}

/// From byte `at` of any row, encoded, a byte at a time.
template <unsigned Size>
MERKLIZE_INLINE void load_bytes(Array<u32, Size>& words, u32 first, u32 end, const Matrix& matrix, i64 row_offset,
                                u32 at) {
  MERKLIZE_KEEP_LOOP
  for (u32 next = first; next < end;) {
    const u32 index = next / 4;
    u32 word = 0;
    MERKLIZE_KEEP_LOOP
    for (; next < end && next / 4 == index; ++next)
      word |= u32{encoded_byte(matrix, row_offset, at++)} << (8 * (next % 4));
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Size; ++i) words[i] |= i == index ? word : 0;
  }
}

}  // namespace merklize
