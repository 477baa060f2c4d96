// Writes text, with every failure an exception that names the cause.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace merklize::io {

/// A full disk, a closed pipe, or another reason that output was lost.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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

/// The file appears whole or not at all. A path that is a device or a pipe is written in place.
void write_whole_file(const std::string& path, const std::function<void(Output&)>& write);

}  // namespace merklize::io
