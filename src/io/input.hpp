// Reads files and pipes, with every failure an exception that names the cause.
#pragma once

#include <sys/stat.h>

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "io/descriptor.hpp"
#include "merklize/stream.hpp"

namespace merklize::io {

/// A file to read, or standard input for "-". Its errors are InvalidArgument, and leave the path to the caller.
class InputFile {
 public:
  /// Throws at a second use of standard input, which the first has emptied.
  explicit InputFile(const std::string& path);

  /// Known if the file can be read in any order, and again.
  [[nodiscard]] std::optional<u64> size() const { return size_; }
  /// Valid while the file is open. A read throws if the file has changed since it was opened.
  [[nodiscard]] Input input() const;
  /// The first 64 KiB, or all of a shorter file, which `input` will still give. Call it before any other read.
  [[nodiscard]] std::string_view peek() const;

 private:
  [[nodiscard]] u64 read(u64 offset, Span<u8> into) const;
  void check_unchanged() const;

  Descriptor descriptor_;
  struct stat opened_{};
  u64 start_ = 0;
  std::optional<u64> size_;
  mutable std::optional<Bytes> peeked_;
};

/// Valid while the bytes are.
Input input_of(ByteView bytes);

/// Reads an input from its start, in order.
class Reader {
 public:
  explicit Reader(Input input) : input_(std::move(input)) {}

  /// Gives less than `into` has room for only at the end.
  u64 read(Span<u8> into);

 private:
  Input input_;
  u64 offset_ = 0;
  bool has_ended_ = false;
};

/// Lets a second reader on one thread read an input from its start, by keeping what a pipe has given.
class Replay {
 public:
  /// What the second reader gets for reading past all that can be kept.
  struct OutOfReach : std::exception {};

  Replay(const Input& source, u64 most_kept) : source_(source), reader_(source), most_kept_(most_kept) {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  /// Both are valid while this is. Once the first has read past all that can be kept, nothing is.
  [[nodiscard]] Input first() { return input(true); }
  [[nodiscard]] Input second() { return input(false); }

 private:
  Input input(bool is_first);

  Input source_;
  Reader reader_;
  u64 most_kept_;
  std::deque<u8> kept_;
};

/// Stops once it has more than `most` bytes.
Bytes read_all(const Input& input, u64 most = ~u64{0});

}  // namespace merklize::io
