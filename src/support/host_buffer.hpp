// Uninitialised host memory. Pages that are never written cost nothing.
#pragma once

#include <memory>

#include "merklize/bytes.hpp"
#include "support/message.hpp"

namespace merklize {

inline std::unique_ptr<u8[]> allocate_host(u64 bytes) {
  std::unique_ptr<u8[]> memory(new (std::nothrow) u8[bytes]);
  if (!memory) throw OutOfHostMemory(concat("the host is out of memory while allocating ", bytes, " bytes"));
  return memory;
}

/// It is kept for reuse.
class HostBuffer {
 public:
  /// The contents are lost if it has to grow.
  Span<u8> take(u64 bytes) {
    if (bytes > capacity_) {
      capacity_ = 0;
      data_.reset();
      data_ = allocate_host(bytes);
      capacity_ = bytes;
    }
    return {data_.get(), bytes};
  }

 private:
  std::unique_ptr<u8[]> data_;
  u64 capacity_ = 0;
};

}  // namespace merklize
