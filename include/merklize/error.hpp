// A bad call throws one of these. A bad proof never does: it gets a Verdict.
#pragma once

#include <new>
#include <stdexcept>
#include <string>

namespace merklize {

/// The caller's arguments or input break a rule. Nothing was launched or written.
struct InvalidArgument : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// A GPU, or its driver, is missing or has failed.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The GPU has no room. It is still fit for use.
struct OutOfDeviceMemory : DeviceError {
  using DeviceError::DeviceError;
};

/// The host has no room. The message says how many bytes were needed.
class OutOfHostMemory : public std::bad_alloc {
 public:
  explicit OutOfHostMemory(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // unlike a string, it can be copied without throwing
};

}  // namespace merklize
