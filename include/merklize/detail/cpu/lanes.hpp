// A word that holds one message in each lane of a vector, and the moves between messages and such words.
// Everything here is inlined into a function that names the instruction set.
#pragma once

#include <cstring>
#include <utility>

#include "merklize/hash/word.hpp"

namespace merklize::detail {

template <class Scalar, unsigned Bytes>
using Vector [[gnu::vector_size(Bytes)]] = Scalar;

template <class Scalar, unsigned Bytes>
struct alignas(Bytes) Lanes {
  static constexpr unsigned count = Bytes / sizeof(Scalar);
  static constexpr unsigned bits = 8 * sizeof(Scalar);
  using Raw = Vector<Scalar, Bytes>;

  Raw raw;

  Lanes() = default;
  MERKLIZE_INLINE explicit Lanes(Scalar value) : Lanes(value, std::make_index_sequence<count>()) {}

  MERKLIZE_INLINE static Lanes of(const Raw& raw) {
    Lanes word;
    word.raw = raw;
    return word;
  }

  MERKLIZE_INLINE friend Lanes operator+(const Lanes& a, const Lanes& b) { return of(a.raw + b.raw); }
  MERKLIZE_INLINE friend Lanes operator-(const Lanes& a, const Lanes& b) { return of(a.raw - b.raw); }
  MERKLIZE_INLINE friend Lanes operator^(const Lanes& a, const Lanes& b) { return of(a.raw ^ b.raw); }
  MERKLIZE_INLINE friend Lanes operator&(const Lanes& a, const Lanes& b) { return of(a.raw & b.raw); }
  MERKLIZE_INLINE friend Lanes operator|(const Lanes& a, const Lanes& b) { return of(a.raw | b.raw); }
  MERKLIZE_INLINE friend Lanes operator~(const Lanes& a) { return of(~a.raw); }
  MERKLIZE_INLINE friend Lanes operator>>(const Lanes& a, unsigned by) { return of(a.raw >> by); }
  MERKLIZE_INLINE friend Lanes operator<<(const Lanes& a, unsigned by) { return of(a.raw << by); }

 private:
  /// A shuffle, since GCC makes `Raw{} + value` a lane at a time in a function that names no instruction set.
  template <std::size_t... I>
  MERKLIZE_INLINE Lanes(Scalar value, std::index_sequence<I...> /*lanes*/) {
    const Vector<Scalar, 16> first{value};
    raw = __builtin_shufflevector(first, first, (0 * I)...);
  }
};

template <class Scalar, unsigned Bytes>
MERKLIZE_INLINE Lanes<Scalar, Bytes> rotate_right(const Lanes<Scalar, Bytes>& x, unsigned by) {
  if (by == 0) return x;
  return x.of(x.raw >> by | x.raw << (x.bits - by));
}

template <unsigned By, class Word, std::size_t... I>
MERKLIZE_INLINE Word rotate_bytes(const Word& x, std::index_sequence<I...> /*bytes*/) {
  constexpr std::size_t size = Word::bits / 8;
  const auto bytes = reinterpret_cast<Vector<u8, sizeof(Word)>>(x.raw);
  return Word::of(
      reinterpret_cast<typename Word::Raw>(__builtin_shufflevector(bytes, bytes, (I - I % size + (I + By) % size)...)));
}

/// AVX2 has no rotation, but one by whole bytes is a shuffle.
template <unsigned By, class Scalar>
  requires(By % 8 == 0)
MERKLIZE_INLINE Lanes<Scalar, 32> rotate_right(const Lanes<Scalar, 32>& x) {
  return rotate_bytes<By / 8>(x, std::make_index_sequence<32>());
}

/// Messages move in granules, since vectors shuffle cheaply only within each 16 bytes.
inline constexpr unsigned granule_bytes = 16;

template <unsigned Half, class Word, std::size_t... I>
MERKLIZE_INLINE Word interleave(const Word& a, const Word& b, std::index_sequence<I...> /*lanes*/) {
  constexpr std::size_t side = 8 * granule_bytes / Word::bits;
  return Word::of(
      __builtin_shufflevector(a.raw, b.raw, (I - I % side + Half * side / 2 + I % side / 2 + I % 2 * Word::count)...));
}

/// Within each granule, lane i of word j trades places with lane j of word i.
template <class Word, unsigned Side>
MERKLIZE_INLINE void transpose(Array<Word, Side>& square) {
  constexpr auto lanes = std::make_index_sequence<Word::count>();
  MERKLIZE_UNROLL
  for (unsigned span = 1; span < Side; span *= 2) {
    const Array<Word, Side> before = square;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Side / 2; ++i) {
      square[2 * i] = interleave<0>(before[i], before[i + Side / 2], lanes);
      square[2 * i + 1] = interleave<1>(before[i], before[i + Side / 2], lanes);
    }
  }
}

/// Sets granule g of `to` from `from[g * Step] + offset`.
template <unsigned Step, class Raw, std::size_t... I>
MERKLIZE_INLINE void load_granules(Raw& to, const u8* const* from, u64 offset, std::index_sequence<I...> /*lanes*/) {
  if constexpr (sizeof to == granule_bytes) {
    std::memcpy(&to, *from + offset, sizeof to);
  } else {
    using Half = Vector<std::remove_cvref_t<decltype(to[0])>, sizeof to / 2>;
    constexpr auto lanes = std::make_index_sequence<sizeof...(I) / 2>();
    Half low;
    Half high;
    load_granules<Step>(low, from, offset, lanes);
    load_granules<Step>(high, from + Step * sizeof(Half) / granule_bytes, offset, lanes);
    to = __builtin_shufflevector(low, high, I...);
  }
}

/// The even or the odd granules of `a`, and then of `b`.
template <unsigned Parity, class Word, std::size_t... I>
MERKLIZE_INLINE Word alternate(const Word& a, const Word& b, std::index_sequence<I...> /*lanes*/) {
  constexpr std::size_t side = 8 * granule_bytes / Word::bits;
  return Word::of(__builtin_shufflevector(a.raw, b.raw, (2 * (I - I % side) + Parity * side + I % side)...));
}

/// Fills as many words as there are lanes, from one vector at `offset` of each message. For vectors of four granules,
/// this takes fewer shuffles than loading each granule.
template <class Word>
MERKLIZE_INLINE void load_vectors(Word* words, const u8* const* from, u64 offset) {
  constexpr unsigned side = 8 * granule_bytes / Word::bits;
  constexpr auto lanes = std::make_index_sequence<Word::count>();
  Array<Array<Word, side>, 4> squares;
  MERKLIZE_UNROLL
  for (unsigned square = 0; square < squares.size; ++square) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < side; ++i)
      std::memcpy(&squares[square][i].raw, from[square * side + i] + offset, sizeof(Word));
    transpose(squares[square]);
  }
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < side; ++i) {
    const Word even_low = alternate<0>(squares[0][i], squares[1][i], lanes);
    const Word odd_low = alternate<1>(squares[0][i], squares[1][i], lanes);
    const Word even_high = alternate<0>(squares[2][i], squares[3][i], lanes);
    const Word odd_high = alternate<1>(squares[2][i], squares[3][i], lanes);
    words[i] = alternate<0>(even_low, even_high, lanes);
    words[side + i] = alternate<0>(odd_low, odd_high, lanes);
    words[2 * side + i] = alternate<1>(even_low, even_high, lanes);
    words[3 * side + i] = alternate<1>(odd_low, odd_high, lanes);
  }
}

template <class Word>
using Square = Array<Word, 8 * granule_bytes / Word::bits>;

/// The words of the granule at `offset` of each message.
template <class Word>
MERKLIZE_INLINE void load_square(Square<Word>& square, const u8* const* from, u64 offset) {
  constexpr unsigned side = Square<Word>::size;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < side; ++i)
    load_granules<side>(square[i].raw, from + i, offset, std::make_index_sequence<Word::count>());
  transpose(square);
}

/// The words of the `bytes` before `end` of each message, which are fewer than a granule, and zeros after them.
template <class Word>
MERKLIZE_INLINE void load_ends(Square<Word>& square, const u8* const* from, u64 end, unsigned bytes) {
  constexpr unsigned side = Square<Word>::size;
  Array<Array<u8, granule_bytes>, Word::count> copies;
  Array<const u8*, Word::count> copied;
  if (end < granule_bytes) {
    for (unsigned lane = 0; lane < Word::count; ++lane) {
      copies[lane] = {};
      std::memcpy(&copies[lane][granule_bytes - bytes], from[lane] + end - bytes, bytes);
      copied[lane] = &copies[lane][0];
    }
    from = &copied[0];
    end = granule_bytes;
  }
  // The granule that ends there is loaded, and its first bytes are shifted out.
  load_square(square, from, end - granule_bytes);
  Array<Word, 2 * side> longer;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < side; ++i) {
    longer[i] = square[i];
    longer[side + i] = Word(0);
  }
  const unsigned words = 8 * (granule_bytes - bytes) / Word::bits;
  const unsigned bits = 8 * (granule_bytes - bytes) % Word::bits;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < side; ++i)
    square[i] = longer[words + i] >> bits | longer[words + i + 1] << 1 << (Word::bits - 1 - bits);
}

/// Fills `words` with `bytes` bytes from `offset` of each lane's message, and zeros after them. It may also read the
/// message's earlier bytes.
template <class Word, unsigned Size>
MERKLIZE_INLINE void load_lanes(Array<Word, Size>& words, const u8* const* from, u64 offset, u32 bytes) {
  constexpr unsigned side = Square<Word>::size;
  Square<Word> square;
  const auto keep_square = [&](unsigned granule) __attribute__((always_inline)) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < side; ++i) {
      if (Size % side == 0 || granule * side + i < Size) words[granule * side + i] = square[i];
    }
  };
  const unsigned whole = smaller(bytes / granule_bytes, Size / side);
  unsigned granule = 0;
  if constexpr (sizeof(Word) == 4 * granule_bytes && Size >= Word::count) {
    for (; granule < Size / side && granule + 4 <= whole; granule += 4)
      load_vectors(&words[granule * side], from, offset + granule * granule_bytes);
  }
  for (; granule < whole; ++granule) {
    load_square(square, from, offset + granule * granule_bytes);
    keep_square(granule);
  }
  if (whole * side == Size) return;

  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Size; ++i) {
    if (i >= whole * side) words[i] = Word(0);
  }
  if (bytes % granule_bytes == 0) return;
  load_ends(square, from, offset + bytes, bytes % granule_bytes);
  keep_square(whole);
}

/// Fills `words` with `bytes` bytes, and zeros after them, from a panel: a vector for each 32-bit word of the messages.
template <class Word, unsigned Size>
MERKLIZE_INLINE void load_panel(Array<Word, Size>& words, const u8* panel, u32 bytes) {
  constexpr unsigned halves = Word::bits / 32;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Size; ++i) {
    Word word(0);
    MERKLIZE_UNROLL
    for (unsigned half = 0; half < halves; ++half) {
      if (4 * (halves * i + half) >= bytes) continue;
      Vector<u32, 4 * Word::count> column;
      std::memcpy(&column, panel + (halves * i + half) * sizeof(Word), sizeof column);
      word = word | Word::of(__builtin_convertvector(column, typename Word::Raw)) << (32 * half);
    }
    words[i] = word;
  }
}

/// Writes the first `bytes` bytes of the first `lanes` lanes of `words`, from `offset` of each lane's output.
template <class Word, unsigned Size>
MERKLIZE_INLINE void store_lanes(const Array<Word, Size>& words, u8* const* to, unsigned lanes, u64 offset, u32 bytes) {
  constexpr unsigned side = 8 * granule_bytes / Word::bits;
  MERKLIZE_UNROLL
  for (unsigned first = 0; first < Size; first += side) {
    const unsigned at = first / side * granule_bytes;
    if (at >= bytes) break;
    Array<Word, side> square;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < side; ++i) square[i] = words[smaller(first + i, Size - 1)];
    transpose(square);
    const auto store = [&](unsigned lane, u32 size) __attribute__((always_inline)) {
      const u8* granule = reinterpret_cast<const u8*>(&square[lane % side]) + lane / side * granule_bytes;
      std::memcpy(to[lane] + offset + at, granule, size);
    };
    if (bytes - at < granule_bytes) {
      for (unsigned lane = 0; lane < lanes; ++lane) store(lane, bytes - at);
    } else if (lanes < Word::count) {
      for (unsigned lane = 0; lane < lanes; ++lane) store(lane, granule_bytes);
    } else {
      MERKLIZE_UNROLL
      for (unsigned lane = 0; lane < Word::count; ++lane) store(lane, granule_bytes);
    }
  }
}

}  // namespace merklize::detail

#ifdef __x86_64__
#define MERKLIZE_AVX2 gnu::target("avx2")
#define MERKLIZE_AVX512 gnu::target("avx512f,avx512vl,avx512bw,avx512dq")

template <class Scalar>
struct merklize::hash::Outliner<merklize::detail::Lanes<Scalar, 32>> {
  template <auto Step, class... Arguments>
  [[MERKLIZE_AVX2, gnu::noinline]] static auto call(Arguments... arguments) {
    return Step(arguments...);
  }
};

template <class Scalar>
struct merklize::hash::Outliner<merklize::detail::Lanes<Scalar, 64>> {
  template <auto Step, class... Arguments>
  [[MERKLIZE_AVX512, gnu::noinline]] static auto call(Arguments... arguments) {
    return Step(arguments...);
  }
};
#endif
