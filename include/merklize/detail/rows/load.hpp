// Loads part of a row into a block that lives in registers, so that every index is a constant.
//
// Each function fills bytes `first` up to `end` of `words`, which are zero there, and leaves the others alone. It
// reads no byte outside the part that it loads.
#pragma once

#include <utility>

#include "merklize/detail/rows/row.hpp"

namespace merklize::detail {

/// The widest load that a block of `Size` words divides into.
template <unsigned Size>
inline constexpr unsigned vector_bytes = Size % 4 == 0 ? 16 : 8;

template <unsigned Bytes>
MERKLIZE_INLINE Array<u32, Bytes / 4> load_aligned(const u8* address) {
#ifdef __CUDA_ARCH__
  // Rows may lie far apart, so the rest of the cache line is asked for while its page of memory is open.
  // They are volatile so that they stay after a kernel's wait for the one before it.
  Array<u32, Bytes / 4> words;
  if constexpr (Bytes == 16) {
    asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "l"(address));
  } else if constexpr (Bytes == 8) {
    asm volatile("ld.global.nc.L2::128B.v2.u32 {%0, %1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "l"(address));
  } else {
    asm volatile("ld.global.nc.L2::128B.u32 %0, [%1];" : "=r"(words[0]) : "l"(address));
  }
  return words;
#else
  Array<u32, Bytes / 4> words;
  memcpy(&words, __builtin_assume_aligned(address, Bytes), Bytes);
  return words;
#endif
}

/// `address` + a * b. Written so, it stays one wide multiply-add on a GPU, and takes nothing from the integer ALU.
MERKLIZE_INLINE u64 add_product(u64 address, int a, int b) {
#ifdef __CUDA_ARCH__
  asm("{ .reg .b32 low, high; mov.b64 {low, high}, %0;"
      "  mad.lo.cc.s32 low, %1, %2, low; madc.hi.s32 high, %1, %2, high; mov.b64 %0, {low, high}; }"
      : "+l"(address)
      : "r"(a), "r"(b));
  return address;
#else
  return address + static_cast<u64>(i64{a} * b);
#endif
}

/// Gives a hash the words that a reader has loaded. With a memcpy, a pair of words would live in one 64-bit register
/// while each half is loaded under its own condition, and ptxas 13.0 then loses the half that is not loaded.
template <class Scalar, unsigned Count, unsigned Size>
MERKLIZE_INLINE void hand_over(Array<Scalar, Count>& block, const Array<u32, Size>& words) {
  static_assert(sizeof block == sizeof words);
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Count; ++i) {
    if constexpr (Count == Size) {
      block[i] = words[i];
    } else {
#ifdef __CUDA_ARCH__
      asm("mov.b64 %0, {%1, %2};" : "=l"(block[i]) : "r"(words[2 * i]), "r"(words[2 * i + 1]));
#else
      block[i] = words[2 * i] | u64{words[2 * i + 1]} << 32;
#endif
    }
  }
}

/// The low word of `high` and `low` together, shifted right by up to 32 bits.
MERKLIZE_INLINE u32 funnel(u32 low, u32 high, u32 bits) {
#ifdef __CUDA_ARCH__
  return __funnelshift_rc(low, high, bits);
#else
  return static_cast<u32>((low | u64{high} << 32) >> bits);
#endif
}

/// Puts all but the low `dropped_bits` of `before` ahead of the words, and makes the last of them the next `before`.
template <unsigned Size>
MERKLIZE_INLINE void shift_in(Array<u32, Size>& words, u32& before, u32 dropped_bits) {
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Size; ++i) {
    const u32 word = words[i];
    words[i] = funnel(before, word, dropped_bits);
    before = word;
  }
}

struct StayPut {
  MERKLIZE_INLINE void operator()() const {}
};

template <unsigned Bytes, unsigned Size>
MERKLIZE_INLINE void load_unit(Array<u32, Size>& words, unsigned unit, const u8* address) {
  const auto loaded = load_aligned<Bytes>(address);
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Bytes / 4; ++i) words[unit * (Bytes / 4) + i] = loaded[i];
}

/// Loads aligned units of `Bytes`, which divides `first` and `end`. Unit i of the block is at `address(i)`, once
/// `pass()` has been called for each unit before it.
template <unsigned Bytes, unsigned Size, class Address, class Pass = StayPut>
MERKLIZE_INLINE void load_some_units(Array<u32, Size>& words, u32 first, u32 end, const Address& address,
                                     const Pass& pass = {}) {
  constexpr unsigned units = 4 * Size / Bytes;
  // Most groups are wholly in or wholly out, and take one test.
  constexpr unsigned group = 32 / Bytes;
  MERKLIZE_UNROLL
  for (unsigned start = 0; start < units; start += group) {
    const unsigned stop = smaller(start + group, units);
    if (start * Bytes >= first && stop * Bytes <= end) {
      MERKLIZE_UNROLL
      for (unsigned unit = start; unit < stop; ++unit, pass()) load_unit<Bytes>(words, unit, address(unit));
    } else if (start * Bytes < end) {
      MERKLIZE_UNROLL
      for (unsigned unit = start; unit < stop; ++unit, pass()) {
        if (unit * Bytes >= first && unit * Bytes < end) load_unit<Bytes>(words, unit, address(unit));
      }
    }
  }
}

/// The same, with no tests for a whole block.
template <unsigned Bytes, unsigned Size, class Address, class Pass = StayPut>
MERKLIZE_INLINE void load_units(Array<u32, Size>& words, u32 first, u32 end, const Address& address,
                                const Pass& pass = {}) {
  if (end - first == 4 * Size) {
    MERKLIZE_UNROLL
    for (unsigned unit = 0; unit < 4 * Size / Bytes; ++unit, pass()) load_unit<Bytes>(words, unit, address(unit));
  } else {
    load_some_units<Bytes>(words, first, end, address, pass);
  }
}

/// Units that follow each other from `from`.
template <unsigned Bytes, unsigned Size>
MERKLIZE_INLINE void load_packed(Array<u32, Size>& words, u32 first, u32 end, const u8* from) {
  load_units<Bytes>(words, first, end, [&](unsigned unit) { return from + (i64{Bytes} * unit - first); });
}

/// Whether `load_strided` can take a stride that is whole words: their number must fit in 32 bits, with its sign.
inline bool is_short_stride(i64 stride) { return std::in_range<int>(stride / 4); }

/// Words that lie a short `stride` apart from `from`. After a whole block, it gives where the next one begins.
template <unsigned Size>
MERKLIZE_INLINE const u8* load_strided(Array<u32, Size>& words, u32 first, u32 end, const u8* from, i64 stride) {
  // It is a number, since it may begin and end outside the matrix.
  u64 next = reinterpret_cast<u64>(from) - static_cast<u64>(stride) * (first / 4);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto address = [&](unsigned /*unit*/) { return reinterpret_cast<const u8*>(next); };
  load_units<4>(words, first, end, address, [&] { next = add_product(next, static_cast<int>(stride >> 2), 4); });
  return address(0);
}

/// Bytes that lie together at any address: aligned words, shifted into place, and single bytes at each end.
template <unsigned Size>
MERKLIZE_INLINE void load_unaligned(Array<u32, Size>& words, u32 first, u32 end, const u8* from) {
  // These count from the aligned address at or before where the block would begin.
  const u32 skew = static_cast<u32>(reinterpret_cast<u64>(from) - first) % 4;
  const u32 low = first + skew;
  const u32 high = end + skew;
  const u32 body = smaller((low + 3) / 4 * 4, high);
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
  for (unsigned i = 0; i < Size; ++i) words[i] |= funnel(aligned[i], aligned[i + 1], 8 * skew);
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

/// From byte `at` of any run, in a loop. Aligned words are left to be encoded, and single bytes come encoded.
template <unsigned Size>
MERKLIZE_INLINE void load_slowly(Array<u32, Size>& words, u32 first, u32 end, const Segment& segment, i64 run_offset,
                                 u32 at, bool by_words) {
  Array<u32, Size> staged{};
  const u32 step = by_words ? 4 : 1;
  MERKLIZE_KEEP_LOOP
  for (u32 next = first; next < end; next += step, at += step) {
    staged[next / 4] |= by_words ? load_aligned<4>(address_in_run(segment, run_offset, at, 4))[0]
                                 : u32{encoded_byte(segment, run_offset, at)} << (8 * (next % 4));
  }
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Size; ++i) words[i] |= staged[i];
}

}  // namespace merklize::detail
