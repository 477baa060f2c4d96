// Bytes, views of them, and their spelling in hex.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "merklize/hash/word.hpp"

namespace merklize {

using Bytes = std::vector<u8>;
using ByteView = std::span<const u8>;

/// Lower case, with no prefix.
std::string to_hex(ByteView bytes);

/// Takes either case and no prefix. Gives nothing for an odd length or another character.
std::optional<Bytes> from_hex(std::string_view text);

/// Anything with `data()` and `size()`: a span, a std::vector, a thrust::device_vector.
template <class Range>
concept Contiguous = requires(Range& range) {
  range.data();
  range.size();
};

template <Contiguous Range>
auto* address_of(Range& range) {
  if constexpr (std::is_pointer_v<decltype(range.data())>) {
    return range.data();
  } else {
    return range.data().get();
  }
}

/// A view of memory that may lie on a device, so that only its address and size can be read.
template <class T>
class Memory {
  static constexpr bool of_bytes = sizeof(T) == 1;

 public:
  Memory() = default;
  Memory(T* data, std::size_t size) : data_(data), size_(size) {}

  /// A view of bytes takes a range of any element.
  template <Contiguous Range>
  Memory(Range&& range)  // NOLINT(*-explicit-constructor, *-forwarding-reference-overload, *-missing-std-forward)
      : size_(range.size() * sizeof *address_of(range) / sizeof(T)) {
    if constexpr (of_bytes) {
      data_ = reinterpret_cast<T*>(address_of(range));
    } else {
      data_ = address_of(range);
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
