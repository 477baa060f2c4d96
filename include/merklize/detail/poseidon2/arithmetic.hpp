// What the rounds ask of an arithmetic. integers.hpp and quotients.hpp each give one, for a set of parameters.
//
// An arithmetic has two forms of an element. A `Value` is what the rounds work on. A `Word` has 32 bits a lane, and is
// what rests between permutations. A value is *reduced* if it fits a word, as the results of `box`, `times`, `total`
// and a reducing `multiply_add` do.
//
//   admit(word)                 any 32 bits, as a word at rest
//   canonical(word)             a word at rest, as its remainder
//   value(word), word(value)    from rest, and back to it from the result of `times`
//   add<Shift>(a, b)            a + 2^Shift * b
//   subtract(a, b)
//   times<C>(x)                 C * x; also `times(multiplier(c), x)`, for a factor known only at run time
//   multiply_add<C, Step>(x, t) C * x + t, where t is a total; also with a multiplier
//   total<Twice>(values)        their sum, in which the first `Twice` count twice
//   add_offset(x, offset(c))    x + c, in a form that only `box` takes
//   box(x)                      unit * (x / unit)^degree
//   lazy_steps(c)               how many steps with the factor c an element may take for each that reduces: 1, 2 or 4
//   may_enter_unreduced(c)      whether it may take the first of those steps straight from an external layer
//   adds_in_box                 whether a full round calls `box(x, c)`, which also adds c, or `box_each(values)`
//
// For one lane there is also a way through 64-bit integers, which threads use to add up each other's values:
//
//   integer(x)                  a value as an integer
//   from_integer(n), reduce(n)  an integer below 2^39 as a value, and as a total
#pragma once

#include "merklize/detail/poseidon2/lane_words.hpp"
#include "merklize/detail/poseidon2/parameters.hpp"

namespace merklize::hash::poseidon2 {

/// What becomes of the result of a multiply-add, which says how much work it may leave undone.
enum class Step : u8 { reduces, may_grow, precedes_offset };

/// The sum of values of one lane, in which the first `Twice` count twice.
template <class Arithmetic, unsigned Twice, class Value, unsigned Count>
MERKLIZE_INLINE u64 integer_sum(const Array<Value, Count>& terms) {
  static_assert(Twice < Count);
  u64 sum = 0;
  MERKLIZE_UNROLL
  for (unsigned i = 0; i < Count; ++i) sum = (i == Twice ? 2 * sum : sum) + Arithmetic::integer(terms[i]);
  return sum;
}

/// x - P if that is not negative, and otherwise x.
template <u32 P, class Word>
MERKLIZE_INLINE Word lowered(const Word& x) {
  return minimum(x, x + constant<Word, 0 - P>());
}

/// The remainder of a signed word of magnitude below P.
template <u32 P, class Word>
MERKLIZE_INLINE Word raised(const Word& x) {
  return minimum(x, x + constant<Word, P>());
}

}  // namespace merklize::hash::poseidon2
