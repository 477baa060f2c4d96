// The facts and the host's operations of every built-in hash.
#include "hashes/all.hpp"
#include "merklize/detail/host_table.hpp"
#include "rules/hashes.hpp"
#include "rules/presets.hpp"

namespace merklize {
namespace {

constexpr auto infos =
    for_each_built_in([]<Hash Id> { return detail::describe<typename BuiltIn<Id>::Type>(Id, BuiltIn<Id>::name); });
constexpr auto host_tables =
    for_each_built_in([]<Hash Id> { return &detail::host_table<typename BuiltIn<Id>::Type, features_of(Id)>; });

}  // namespace

constexpr Span<const HashInfo> all_hashes = infos;

const detail::HostTable& host_table_of(const HashFunction& function) {
  const Hash id = function.info().hash;
  return id == Hash::user ? *function.user->host : *host_tables[static_cast<std::size_t>(id)];
}

}  // namespace merklize
