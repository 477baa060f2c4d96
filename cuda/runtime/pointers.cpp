#include "runtime/pointers.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cstdint>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "asking what memory a pointer is in");
  return attributes;
}

bool is_readable_on_host(const void* address) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};  // NOLINT(*-const-cast)
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

}  // namespace

void Reachable::operator()(std::string_view what, const void* address, std::size_t alignment) const {
  const cudaPointerAttributes attributes = attributes_of(address);
  if (attributes.type == cudaMemoryTypeUnregistered) {
    // What a graph allocates has only an address until the graph runs, so CUDA does not know it. Nor can the host read
    // it.
    if (!is_capturing(stream_) || is_readable_on_host(address))
      refuse(what, " must be in device, managed or pinned memory, not in pageable host memory");
  } else if (attributes.devicePointer != address) {
    refuse(what, " must be in memory that the stream's GPU can reach at that address");
  }
  if (const auto past = reinterpret_cast<std::uintptr_t>(address) % alignment; past != 0)
    refuse(what, " must begin at a multiple of ", alignment, " bytes, not ", past, " past one");
}

void Reachable::operator()(const Sources& sources) const {
  for (const Matrix& matrix : sources) {
    if (matrix.rows == 0) continue;
    const bool is_ragged = matrix.layout == Layout::ragged;
    if (is_ragged) (*this)("the offsets of ragged rows", matrix.offsets, sizeof(u64));
    if ((is_ragged ? matrix.extent : matrix.columns) == 0) continue;
    const bool is_table = matrix.layout == Layout::column_table;
    (*this)(is_table ? "a column table" : "a matrix", matrix.data, is_table ? sizeof(void*) : 1);
  }
}

bool is_pinned(const void* address) { return attributes_of(address).type == cudaMemoryTypeHost; }

void copy_async(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying to or from the GPU");
}

void wait(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "waiting for the GPU"); }

}  // namespace merklize::gpu
