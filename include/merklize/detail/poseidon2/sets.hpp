// The permutations that Plonky3, SP1, OpenVM and RISC Zero use.
#pragma once

#include <initializer_list>
#include <stdexcept>

#include "merklize/detail/poseidon2/grain.hpp"

namespace merklize::hash::poseidon2 {

/// Plonky3's diagonal for a field and a width.
constexpr Diagonal plonky3_diagonal(const Outline& outline) {
  const Field field{outline.modulus};
  const u32 p = field.p;
  if (p != baby_bear && p != koala_bear) throw std::invalid_argument("Plonky3 has no diagonal for this field");
  Diagonal diagonal{p - 2, 1, 2, field.halved(1), 3, 4, p - field.halved(1), p - 3, p - 4};
  // The other entries are 1 / 2^k, written here as k, and -1 / 2^k, written as -k.
  const auto ending_with = [&](std::initializer_list<int> exponents) {
    unsigned i = 9;
    for (const int k : exponents) diagonal[i++] = k > 0 ? field.halved(k) : p - field.halved(-k);
    return diagonal;
  };
  if (p == baby_bear && outline.width == 16) return ending_with({8, 2, 3, 27, -8, -4, -27});
  if (p == baby_bear) return ending_with({8, 2, 3, 4, 7, 9, 27, -8, -2, -3, -4, -5, -6, -7, -27});
  if (outline.width == 16) return ending_with({8, 3, 24, -8, -3, -4, -24});
  return ending_with({8, 2, 3, 4, 5, 6, 24, -8, -3, -4, -5, -6, -7, -9, -24});
}

constexpr Parameters plonky3_parameters(const Outline& outline) {
  return {outline, plonky3_diagonal(outline), 1, Grain(outline).round_constants()};
}

constexpr Parameters sp1_parameters(const Outline& outline) {
  Diagonal diagonal{outline.modulus - 2};
  for (unsigned i = 1; i < 15; ++i) diagonal[i] = 1U << (i - 1);
  diagonal[15] = 1U << 15;
  return {outline, diagonal, Field{outline.modulus}.halved(32), Grain(outline).round_constants()};
}

constexpr Parameters risc0_parameters(const Outline& outline) {
  Grain grain(outline);
  Parameters parameters{outline, {}, 1, grain.round_constants()};
  // The authors of Poseidon2 went on drawing diagonals, and the fifth was the first to pass their tests.
  for (unsigned i = 0; i < 5 * outline.width; ++i)
    parameters.diagonal[i % outline.width] = Field{outline.modulus}.add(grain.draw(), outline.modulus - 1);
  return parameters;
}

enum class Origin : u8 { plonky3, sp1, risc0 };

/// A built-in set. The generator runs only in a file that hashes with it.
template <Origin From, u32 Modulus, unsigned Width, unsigned PartialRounds>
struct Generated {
  static constexpr Outline outline{Modulus, Width, Modulus == baby_bear ? 7 : 3, PartialRounds,
                                   From == Origin::risc0 ? Block::b : Block::a};
  static constexpr Parameters parameters = From == Origin::plonky3 ? plonky3_parameters(outline)
                                           : From == Origin::sp1   ? sp1_parameters(outline)
                                                                   : risc0_parameters(outline);
};

using BabyBear16 = Generated<Origin::plonky3, baby_bear, 16, 13>;
using BabyBear24 = Generated<Origin::plonky3, baby_bear, 24, 21>;
using KoalaBear16 = Generated<Origin::plonky3, koala_bear, 16, 20>;
using KoalaBear24 = Generated<Origin::plonky3, koala_bear, 24, 23>;
using Sp1 = Generated<Origin::sp1, koala_bear, 16, 20>;
using Risc0 = Generated<Origin::risc0, baby_bear, 24, 21>;

}  // namespace merklize::hash::poseidon2
