#pragma once

#include <memory>
#include <span>

#include "merklize/hash/word.hpp"

namespace merklize {

/// Uninitialised memory that is kept for reuse. Pages that are never written cost nothing.
class HostBuffer {
 public:
  /// The contents are lost if it has to grow.
  std::span<u8> take(u64 bytes) {
    if (bytes > capacity_) {
      capacity_ = 0;
      data_.reset();
      data_ = std::make_unique_for_overwrite<u8[]>(bytes);
      capacity_ = bytes;
    }
    return {data_.get(), bytes};
  }

 private:
  std::unique_ptr<u8[]> data_;
  u64 capacity_ = 0;
};

}  // namespace merklize
