// Bytes, views of them, and their spelling in hex.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "merklize/detail/base.hpp"
#include "merklize/span.hpp"

namespace merklize {

using Bytes = std::vector<u8>;
using ByteView = Span<const u8>;

/// Lower case, with no prefix.
std::string to_hex(ByteView bytes);

/// Takes either case and no prefix. Gives nothing for an odd length or another character.
std::optional<Bytes> from_hex(std::string_view text);

/// A view of memory that may lie on a device, so that only its address and size can be read.
template <class T>
class Memory {
  static constexpr bool of_bytes = sizeof(T) == 1;

 public:
  Memory() = default;
  Memory(T* data, std::size_t size) : data_(data), size_(size) {}

  /// Takes anything with `data()` and `size()`, such as a thrust::device_vector, unless it is a temporary container.
  /// A view of bytes takes elements of any plain data.
  template <class Range, detail::IfContiguous<Range> = 0>
  Memory(Range&& range)  // NOLINT(*-explicit-constructor, *-forwarding-reference-overload, *-missing-std-forward)
      : size_(range.size() * sizeof(detail::ElementOf<Range>) / sizeof(T)) {
    detail::require_lasting<Range>();
    if constexpr (of_bytes) {
      detail::require_plain_data<detail::ElementOf<Range>>();
      data_ = reinterpret_cast<T*>(detail::address_of(range));
    } else {
      data_ = detail::address_of(range);
    }
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

using Buffer = Memory<u8>;
using ConstBuffer = Memory<const u8>;

}  // namespace merklize
