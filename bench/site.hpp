// Where a call runs, for the cases that are the same on the CPU and on the GPU.
#pragma once

#include <memory>

#include "c/describe.hpp"
#include "measure.hpp"
#include "merklize/plan.hpp"

namespace merklize::bench {

class Site {
 public:
  /// Random bytes in the site's memory, which last as long as their owner.
  struct Memory {
    Buffer bytes;
    std::shared_ptr<void> owner;
  };

  [[nodiscard]] virtual merklize_place place() const = 0;
  [[nodiscard]] virtual Memory memory(u64 bytes) const = 0;
  /// Waits for what came before, and copies to the host.
  [[nodiscard]] virtual Bytes fetch(ConstBuffer bytes) const = 0;

  virtual void build(const Plan& plan, const Sources& sources, Buffer nodes) const = 0;
  virtual void open(const Plan& plan, Buffer nodes, const Queries& queries, const Openings& openings) const = 0;
  [[nodiscard]] virtual Proof prove(const Plan& plan, const Sources& sources, Buffer nodes,
                                    Span<const u64> positions) const = 0;
  virtual void hash_rows(Hash hash, const Matrix& rows, Buffer digests) const = 0;
  /// Pairs from the start of `digests` become the parents after them.
  virtual void hash_layer(Hash hash, Buffer digests, u64 parents) const = 0;

 protected:
  ~Site() = default;
};

const Site& cpu_site();
const Site& gpu_site();

/// Shards, rows alone, one layer, and paths alone for 32-bit positions, through C++ and through C.
void time_site_twins(const Run& run, const Site& site, unsigned log_rows);

}  // namespace merklize::bench
