// Kernels that keep a stream busy, as a prover's other work does.
#pragma once

#include <driver_types.h>

namespace merklize::test {

void keep_busy(cudaStream_t stream, unsigned milliseconds);
/// A kernel that lets the next one begin at once, and only then copies.
void copy_late(cudaStream_t stream, void* to, const void* from, std::size_t bytes);

/// Keeps a stream busy for as long as it lives, or for ten seconds if something waits for that stream.
class Gate {
 public:
  explicit Gate(cudaStream_t stream);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

 private:
  int* is_open_ = nullptr;
};

/// Of the kernels in this build, on this card.
int ptx_version();

}  // namespace merklize::test
