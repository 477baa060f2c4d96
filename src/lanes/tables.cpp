#include "lanes/tables.hpp"

#include "hashes/built_in.hpp"
#include "rules/sha_instructions.hpp"
#include "support/message.hpp"

namespace merklize::cpu {

std::string_view name(Vectors vectors) {
  constexpr std::array<std::string_view, 3> names = {"portable", "avx2", "avx512"};
  return names.at(static_cast<std::size_t>(vectors));
}

Vectors widest_vectors() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    return Vectors::avx512;
  }
  if (__builtin_cpu_supports("avx2")) return Vectors::avx2;
#endif
  return Vectors::portable;
}

const detail::LaneTable* find_lane_table(const HashFunction& function, Vectors vectors) {
  if (vectors > widest_vectors()) refuse("this processor has no ", name(vectors), " vectors");
#ifdef __x86_64__
  // Only the sixteen lanes of AVX-512 outrun the SHA instructions.
  if (vectors < Vectors::avx512 && uses_sha_instructions(function)) return &lanes_on_sha_instructions();
#endif
  static constexpr auto built_in = for_each_built_in([]<Hash Id> { return &built_in_lanes<Id>; });
  const HashInfo& hash = function.info();
  const detail::LaneTables* tables =
      hash.hash == Hash::user ? function.user->lanes : &built_in[static_cast<std::size_t>(hash.hash)]();
  return tables == nullptr ? nullptr : &tables->by_vectors[static_cast<std::size_t>(vectors)];
}

const detail::LaneTable& lane_table_of(const HashFunction& function, Vectors vectors) {
  const detail::LaneTable* table = find_lane_table(function, vectors);
  if (table == nullptr)
    refuse(function.info().name, " was not compiled for the CPU builder: make it with cpu::make_hash");
  return *table;
}

}  // namespace merklize::cpu
