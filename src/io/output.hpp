// Writes text, with every failure an exception that names the cause.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace merklize::io {

/// A full disk, a closed pipe, or another reason that output was lost.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws OutputError, with errno as the cause.
[[noreturn]] void fail_to_write(const std::string& name);

/// Buffers text for a descriptor. What is not flushed is not written.
class Output {
 public:
  Output(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  Output& operator<<(std::string_view text);
  void flush();

 private:
  int descriptor_;
  std::string name_;
  std::string buffer_;
};

}  // namespace merklize::io
