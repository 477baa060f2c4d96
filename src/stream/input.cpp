#include <utility>

#include "merklize/stream.hpp"

namespace merklize {

Input Input::counted(std::function<void(u64)> count) const {
  Input input{.read = {}, .size = size};
  input.read = [read = read, count](u64 offset, Span<u8> into) {
    const u64 bytes = read(offset, into);
    count(bytes);
    return bytes;
  };
  if (!lend) return input;
  input.lend = [lend = lend, count = std::move(count)](u64 offset, u64 bytes,
                                                       const std::function<void(ByteView)>& use) {
    const bool was_lent = lend(offset, bytes, use);
    if (was_lent) count(bytes);
    return was_lent;
  };
  return input;
}

}  // namespace merklize
