// Files and pipes, with every failure an exception that names the cause.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "merklize/stream.hpp"

namespace merklize::io {

/// A full disk, a closed pipe, or another reason that output was lost.
struct OutputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A file to read, or standard input for "-". Its errors are InvalidArgument, and leave the path to the caller.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  /// Known if the file can be read in any order, and again.
  [[nodiscard]] std::optional<u64> size() const { return size_; }
  /// Valid while the file is open. With a size, it throws if the file has shrunk.
  [[nodiscard]] Input input() const;

 private:
  [[nodiscard]] u64 read(u64 offset, std::span<u8> into) const;

  int descriptor_;
  u64 start_ = 0;
  std::optional<u64> size_;
};

/// Valid while the bytes are.
Input input_of(ByteView bytes);

/// Reads an input from its start, in order.
class Reader {
 public:
  explicit Reader(Input input) : input_(std::move(input)) {}

  /// Gives less than `into` has room for only at the end.
  u64 read(std::span<u8> into);

 private:
  Input input_;
  u64 offset_ = 0;
  bool has_ended_ = false;
};

Bytes read_all(const Input& input);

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
