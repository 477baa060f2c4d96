#include "io/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "io/descriptor.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} << 10;

}  // namespace

void fail_to_write(const std::string& name) {
  throw OutputError(concat("cannot write ", name, ": ", std::generic_category().message(errno)));
}

Output& Output::operator<<(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= buffer_bytes) flush();
  return *this;
}

void Output::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t count = write(descriptor_, rest.data(), rest.size());
    if (count < 0 && !wait_to_retry(descriptor_, POLLOUT)) fail_to_write(name_);
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  buffer_.clear();
}

}  // namespace merklize::io
