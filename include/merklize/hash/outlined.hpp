// Lets a hash have a long step compiled once for a CPU, however many of its roles call it. nvcc inlines every step.
#pragma once

#include <type_traits>

#include "merklize/detail/base.hpp"

/// `MERKLIZE_OUTLINED(Word, step)(arguments)` is `step(arguments)`. The step is a free or static function that is
/// MERKLIZE_INLINE, and takes its words by reference.
#ifdef __CUDACC__
#define MERKLIZE_OUTLINED(Word, ...) __VA_ARGS__
#else
#define MERKLIZE_OUTLINED(Word, ...) ::merklize::hash::outlined<Word, &__VA_ARGS__>

namespace merklize::hash {

/// A vector word specialises this, to name its instruction set.
template <class Word>
struct Outliner {
  template <auto Step, class... Arguments>
  MERKLIZE_OUT_OF_LINE static auto call(Arguments... arguments) {
    return Step(arguments...);
  }
};

/// Takes the place of `Word` for a step so short that it would feel its state pass through memory. The step is then
/// outlined only for portable vectors, which have too few registers to hold that state anyway.
template <class Word>
using IfPortable = std::conditional_t<sizeof(Word) == 16, Word, void>;

template <class Word, auto Step, class Result, class... Arguments>
constexpr auto outline(Result (* /*step*/)(Arguments...)) {
  if constexpr (std::is_void_v<Word>) {
    return Step;
  } else {
    return &Outliner<Word>::template call<Step, Arguments...>;
  }
}

template <class Word, auto Step>
inline constexpr auto outlined = outline<Word, Step>(Step);

}  // namespace merklize::hash
#endif
