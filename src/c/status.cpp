#include "c/status.hpp"

#include <array>

namespace merklize::c {
namespace {

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 512> message{};

}  // namespace

merklize_status report(merklize_status status, std::string_view why) noexcept {
  message[why.copy(message.data(), message.size() - 1)] = '\0';
  return status;
}

merklize_status report_exception() noexcept try { throw; } catch (const InvalidArgument& error) {
  return report(MERKLIZE_BAD_ARGUMENT, error.what());
} catch (const OutOfDeviceMemory& error) {
  return report(MERKLIZE_OUT_OF_MEMORY, error.what());
} catch (const DeviceError& error) {
  return report(MERKLIZE_DEVICE_FAILURE, error.what());
} catch (const OutOfHostMemory& error) {
  return report(MERKLIZE_OUT_OF_MEMORY, error.what());
} catch (const std::bad_alloc&) {
  return report(MERKLIZE_OUT_OF_MEMORY, "out of host memory");
} catch (const std::exception& error) {
  return report(MERKLIZE_OTHER_FAILURE, error.what());
}

}  // namespace merklize::c

const char* merklize_message(void) { return merklize::c::message.data(); }
const char* merklize_version(void) { return MERKLIZE_VERSION; }
