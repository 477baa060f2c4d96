#include "runtime/kernel_tables.hpp"

#include "hashes/built_in.hpp"
#include "support/message.hpp"

namespace merklize::gpu {

const detail::KernelTable& kernel_table_of(const HashFunction& function) {
  static constexpr auto built_in = for_each_built_in([]<Hash Id> { return &built_in_kernels<Id>; });
  const HashInfo& hash = function.info();
  if (hash.hash != Hash::user) return built_in[static_cast<std::size_t>(hash.hash)]();
  if (function.user->kernels == nullptr)
    refuse(hash.name, " was not compiled for the GPU builder: make it with gpu::make_hash");
  return *function.user->kernels;
}

}  // namespace merklize::gpu
