// Runs a GPU schedule on the host, by what the jobs' headers say that each means. It shares those headers and the row
// readers with the kernels, and nothing else.
#pragma once

#include <set>

#include "merklize/detail/gpu/ahead_job.hpp"
#include "merklize/detail/gpu/folded_chunks_job.hpp"
#include "rules/digests.hpp"
#include "schedule/launches.hpp"

namespace merklize::test {

class Emulator final : public gpu::Launches {
 public:
  /// `shared_bytes` are the most that a block can have.
  explicit Emulator(const HashFunction& function, u32 shared_bytes = gpu::max_shared_bytes)
      : function_(function), size_(function.digest_bytes()), shared_bytes_(shared_bytes) {}

  void launch(detail::Kernel kernel, const gpu::Grid& grid, const void* job, const void* rows) override;
  void clear(u8* first, u64 bytes, u64 count, u64 stride) override;

  std::set<detail::Kernel> kernels_seen;
  /// Those that ran beside the launch before them.
  unsigned overlapped_launches = 0;

 private:
  struct Launch;
  class Tile;

  void follow(const gpu::Grid& grid, const detail::Overlap& overlap);
  /// The whole message of a node, as that kernel would read it.
  [[nodiscard]] Bytes message(const Launch& launch, u32 step, u64 tree, u64 index) const;
  [[nodiscard]] Digest leaf(const Launch& launch, u32 step, u64 tree, u64 index) const;
  void run_summit(const gpu::Grid& grid, const detail::SummitJob& job, u64 tree) const;
  void run_ahead(const gpu::Grid& grid, const detail::AheadJob& job, const detail::Segments& segments, u64 tree) const;
  void run_folded(const gpu::Grid& grid, const detail::FoldedJob& job, const detail::Segments& segments,
                  u64 tree) const;
  void run_folded(const gpu::Grid& grid, const detail::FoldedChunksJob& job, const detail::Segments& segments,
                  u64 tree) const;
  void run_absorb(const Launch& launch, const detail::AbsorbJob& job, u64 tree) const;

  HashFunction function_;
  u64 size_;
  u32 shared_bytes_;
  bool admits_next_ = false;
};

}  // namespace merklize::test
