// Leaves and nodes from permutations, for any arithmetic and any way of holding the state.
#pragma once

#include "merklize/detail/poseidon2/rounds.hpp"

namespace merklize::hash::poseidon2 {

inline constexpr unsigned digest_elements = 8;

/// What the rest of the rate holds when a row's last group of elements is short.
enum class ShortGroup : u8 { keeps, zeroes };

/// The caller has one element in every `Holder::threads`, so arrays here are that much shorter than what they name.
template <class Arithmetic, class Holder>
struct Sponge {
  using Word = typename Arithmetic::Word;
  using Digest = Array<Word, digest_elements / Holder::threads>;

  static constexpr unsigned size = outline_of<typename Arithmetic::Set>.width / Holder::threads;

  /// `read(group, bytes)` fills the caller's share of a group from the row's next `bytes` bytes, and then with zeros.
  template <unsigned Rate, ShortGroup Short, class Reader>
  MERKLIZE_INLINE static Digest leaf(const Holder& holder, Reader& read, u32 length) {
    Array<Word, size> words{};
    absorb<Rate, Short>(holder, words, read, length, length > 0 || Short == ShortGroup::zeroes, true);
    return digest(words);
  }

  /// As hash/contract.hpp has it. The state is saved as canonical words, so any arithmetic can go on from it.
  template <unsigned Rate, ShortGroup Short, class Store, class Reader>
  MERKLIZE_INLINE static Digest resume(const Holder& holder, Store& store, Reader& read, u32 done, u32 length,
                                       bool is_last) {
    Array<Word, size> words{};
    if (done > 0) store.load(0, words);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i) words[i] = Arithmetic::admit(words[i]);
    absorb<Rate, Short>(holder, words, read, length, length > 0, is_last);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < size; ++i) words[i] = Arithmetic::canonical(words[i]);
    if (!is_last) store.save(0, words);
    return slice<0, Digest::size>(words);
  }

  MERKLIZE_INLINE static Digest node(const Holder& holder, const Digest& left, const Digest& right) {
    Array<Word, size> words = join<size>(left, right);
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 2 * Digest::size; ++i) words[i] = Arithmetic::admit(words[i]);
    settle<0, Digest::size>(words, permute(holder, words));
    return digest(words);
  }

 private:
  MERKLIZE_INLINE static Array<typename Arithmetic::Value, size> permute(const Holder& holder,
                                                                         const Array<Word, size>& words) {
    return MERKLIZE_OUTLINED(Word, Rounds<Arithmetic>::template permute<Holder, size>)(holder, words);
  }

  template <unsigned Rate, ShortGroup Short, class Reader>
  MERKLIZE_INLINE static void absorb(const Holder& holder, Array<Word, size>& words, Reader& read, u32 length,
                                     bool has_more, bool ends_row) {
    constexpr unsigned rate = Rate / Holder::threads;
    constexpr bool keeps = Short == ShortGroup::keeps;
    MERKLIZE_KEEP_LOOP
    for (; has_more; has_more = length > 0) {
      const u32 bytes = smaller(length, 4 * Rate);
      length -= bytes;
      Array<Word, rate> group;
      read(group, bytes);
      MERKLIZE_UNROLL
      for (unsigned i = 0; i < rate; ++i) {
        if (!keeps || 4 * holder.element(i) < bytes) words[i] = Arithmetic::admit(group[i]);
      }

      auto state = permute(holder, words);
      // A whole group overwrites the rate, and nothing follows a row's last one to need the capacity.
      if (length < 4 * Rate) settle<0, keeps ? rate : Digest::size>(words, state);
      if (length > 0 || !ends_row) settle<rate, size>(words, state);
    }
  }

  template <unsigned First, unsigned End>
  MERKLIZE_INLINE static void settle(Array<Word, size>& words, const Array<typename Arithmetic::Value, size>& state) {
    MERKLIZE_UNROLL
    for (unsigned i = First; i < End; ++i) words[i] = Rounds<Arithmetic>::settle(state[i]);
  }

  MERKLIZE_INLINE static Digest digest(const Array<Word, size>& words) {
    Digest result;
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Digest::size; ++i) result[i] = Arithmetic::canonical(words[i]);
    return result;
  }
};

}  // namespace merklize::hash::poseidon2
