// The few vector instructions that compilers do not find for themselves, for each size of vector.
#pragma once

#include "merklize/hash/word.hpp"

#ifndef __CUDACC__

namespace merklize::hash::poseidon2 {

template <class Scalar, unsigned Bytes>
using VectorOf [[gnu::vector_size(Bytes)]] = Scalar;

/// The portable form. An even product is of the even lanes, and fills 64 bits.
template <unsigned Bytes>
struct Vectors {
  using Raw = VectorOf<u32, Bytes>;

  MERKLIZE_INLINE static void broadcast(Raw& to, u32 value) { to = Raw{} + value; }
  MERKLIZE_INLINE static void low_products(Raw& to, const Raw& a, const Raw& b) { to = a * b; }
  MERKLIZE_INLINE static void even_products(Raw& to, const Raw& a, const Raw& b) { widening<u32>(to, a, b); }
  MERKLIZE_INLINE static void signed_even_products(Raw& to, const Raw& a, const Raw& b) { widening<int>(to, a, b); }

 private:
  template <class Factor>
  MERKLIZE_INLINE static void widening(Raw& to, const Raw& a, const Raw& b) {
    VectorOf<u64, Bytes> products{};
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < Bytes / 8; ++i)
      products[i] = static_cast<u64>(static_cast<Factor>(a[2 * i])) * static_cast<u64>(static_cast<Factor>(b[2 * i]));
    to = reinterpret_cast<Raw>(products);
  }
};

#ifdef __x86_64__
// A function that names an instruction set cannot be forced inline into one that does not, so these are left to be
// inlined once their callers have been. They are assembly because both GCC and Clang turn the intrinsics into slower
// sequences when a factor is constant.
#define MERKLIZE_X86_VECTORS(bytes, instruction_set)                                                         \
  template <>                                                                                                \
  struct Vectors<bytes> {                                                                                    \
    using Raw = VectorOf<u32, bytes>;                                                                        \
    [[gnu::target(instruction_set)]] static void broadcast(Raw& to, u32 value) { to = Raw{} + value; }       \
    [[gnu::target(instruction_set)]] static void low_products(Raw& to, const Raw& a, const Raw& b) {         \
      MERKLIZE_X86_PRODUCT("vpmulld");                                                                       \
    }                                                                                                        \
    [[gnu::target(instruction_set)]] static void even_products(Raw& to, const Raw& a, const Raw& b) {        \
      MERKLIZE_X86_PRODUCT("vpmuludq");                                                                      \
    }                                                                                                        \
    [[gnu::target(instruction_set)]] static void signed_even_products(Raw& to, const Raw& a, const Raw& b) { \
      MERKLIZE_X86_PRODUCT("vpmuldq");                                                                       \
    }                                                                                                        \
  }
#define MERKLIZE_X86_PRODUCT(name)                                       \
  Raw product;                                                           \
  asm(name " {%2, %1, %0|%0, %1, %2}" : "=v"(product) : "v"(a), "v"(b)); \
  to = product

MERKLIZE_X86_VECTORS(32, "avx2");
MERKLIZE_X86_VECTORS(64, "avx512f");

#undef MERKLIZE_X86_PRODUCT
#undef MERKLIZE_X86_VECTORS
#endif

}  // namespace merklize::hash::poseidon2

#endif
