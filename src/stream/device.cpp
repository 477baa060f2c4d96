#include "plan/checks.hpp"
#include "plan/host_rows.hpp"
#include "stream/engine.hpp"
#include "support/message.hpp"

namespace merklize {

Device::Device(std::unique_ptr<detail::Workers> workers) : workers_(std::move(workers)) {}
Device::Device(Device&&) noexcept = default;
Device& Device::operator=(Device&&) noexcept = default;
Device::~Device() = default;

detail::Workers& workers_of(const Device& device) {
  if (!device.workers_) refuse("the device has been moved from");
  return *device.workers_;
}

unsigned Device::threads() const { return workers_of(*this).threads(); }
u64 Device::piece_bytes() const { return workers_of(*this).piece_bytes(); }

Bytes hash_rows(const HashFunction& function, Device& device, const Matrix& rows, u64 output_bytes) {
  const u64 count = check_rows(function, rows, output_bytes).rows;
  check_host_offsets(rows, function.info().element_bytes);
  check_size("the output", Bytes().max_size(), count, output_bytes);
  Bytes output(count * output_bytes);
  workers_of(device).of_all().hash_rows(function, rows, output, output_bytes);
  return output;
}

}  // namespace merklize
