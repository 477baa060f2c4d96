// Reads files and pipes, with every failure an exception that names the cause.
#pragma once

#include <optional>
#include <string>

#include "merklize/stream.hpp"

namespace merklize::io {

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

}  // namespace merklize::io
