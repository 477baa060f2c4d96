#include "cpu/lane_tables.hpp"

#include "hashes/built_in.hpp"
#include "support/cores.hpp"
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

unsigned available_threads() { return usable_cores(); }

const detail::LaneTable& lane_table_of(const HashFunction& function, Vectors vectors) {
  if (vectors > widest_vectors()) refuse("this processor has no ", name(vectors), " vectors");
  static constexpr auto built_in = for_each_built_in([]<Hash Id> { return &built_in_lanes<Id>; });
  const HashInfo& hash = function.info();
  const detail::LaneTables* tables =
      hash.hash == Hash::user ? function.user->lanes : &built_in[static_cast<std::size_t>(hash.hash)]();
  if (tables == nullptr) refuse(hash.name, " was not compiled for the CPU builder: make it with cpu::make_hash");
  return tables->by_vectors[static_cast<std::size_t>(vectors)];
}

}  // namespace merklize::cpu
