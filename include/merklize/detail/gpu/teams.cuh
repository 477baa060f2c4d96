// The threads that share one hash where only latency counts.
#pragma once

#include "merklize/detail/gpu/duo.cuh"
#include "merklize/detail/gpu/quad.cuh"

namespace merklize::detail {

/// A hash on one thread, with the members of a team.
template <class H>
struct Solo {
  static constexpr u32 threads = 1;
  using Part = typename H::template Digest<>;
  const H& hash;

  [[nodiscard]] __device__ __forceinline__ static Part load(const u8* digest) { return load_words<Part>(digest); }
  __device__ __forceinline__ static void store(u8* digest, const Part& part) { store_words(digest, part); }

  [[nodiscard]] __device__ __forceinline__ Part parent(const u8* pair, bool has_right) const {
    Part right{};
    if (has_right) right = load(pair + sizeof right);
    return hash.node(NodeRule::ordered, load(pair), right);
  }
};

/// The hash has a team of its own, and nothing follows its roles: no other `finish`, and no mask.
template <class H, class Type = typename H::Type>
concept HasOwnTeam = ShortcutOfRoles<Type, decltype(&Type::team)> && std::same_as<FinishOwner<Type>, NodeOwner<Type>> &&
                     !Type::binds_length;

template <class H>
struct OwnTeam : Bare<decltype(std::declval<H>().variant())>::Team {
  __device__ __forceinline__ explicit OwnTeam(const H& /*hash*/) {}

  /// As a quad does, it hashes whatever lies in the place of a missing right child.
  [[nodiscard]] __device__ __forceinline__ auto parent(const u8* pair, bool /*has_right*/) const {
    return this->node(pair);
  }
};

template <class H>
using Team =
    std::conditional_t<HasQuads<H>, Quad<H>,
                       std::conditional_t<HasOwnTeam<H>, OwnTeam<H>, std::conditional_t<HasDuos<H>, Duo<H>, Solo<H>>>>;

}  // namespace merklize::detail
