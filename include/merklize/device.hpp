// A CPU or a GPU behind one handle, for input that starts in host memory. Get one from cpu::device or gpu::device.
#pragma once

#include <memory>

#include "merklize/plan.hpp"

namespace merklize {

namespace detail {
class Engine;
class Workers;
}  // namespace detail

/// It keeps its buffers for reuse, and serves one stream or call at a time.
class Device {
 public:
  explicit Device(std::unique_ptr<detail::Workers> workers);
  Device(Device&&) noexcept;
  Device& operator=(Device&&) noexcept;
  ~Device();

  [[nodiscard]] unsigned threads() const;
  /// How much of a stream a thread takes at a time. A power of two.
  [[nodiscard]] u64 piece_bytes() const;

  friend detail::Workers& workers_of(const Device& device);

 private:
  std::unique_ptr<detail::Workers> workers_;
};

/// Gives `output_bytes` for each of some rows in host memory. They are not a column table.
Bytes hash_rows(const HashFunction& function, Device& device, const Matrix& rows, u64 output_bytes);

/// Throws a std::logic_error that says where, unless the device gives the verifier's digests for this hash: on rows and
/// columns of many widths, and on trees of many sizes. Call it in the tests of a hash of your own.
void check_agreement(const HashFunction& function, Device& device);

}  // namespace merklize
