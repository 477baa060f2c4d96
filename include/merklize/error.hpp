// A bad call throws one of these. A bad proof never does: it gets a Verdict.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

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

/// Joins text and numbers into a message.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text](const auto& part) {
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(part)>>) {
      text += std::to_string(part);
    } else {
      text += std::string_view(part);
    }
  };
  (append(parts), ...);
  return text;
}

/// Throws InvalidArgument with the parts joined.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) {
  throw InvalidArgument(concat(parts...));
}

}  // namespace merklize
