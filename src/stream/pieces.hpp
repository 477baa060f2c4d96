// Cuts bytes into equal pieces, which a device's workers fetch and hash side by side.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "cpu/host_buffer.hpp"
#include "merklize/stream.hpp"

namespace merklize {

/// Runs actions one at a time in the order of their numbers, whatever order they arrive in.
class InOrder {
 public:
  using Action = std::function<void()>;

  void add(u64 number, Action action);

 private:
  std::mutex mutex_;
  u64 next_ = 0;
  std::map<u64, Action> waiting_;
};

class Pieces {
 public:
  /// Works on one whole piece, on any thread. What it returns is run in the order of the pieces.
  using Work = std::function<InOrder::Action(Engine& engine, u64 number, ByteView piece)>;

  Pieces(Device& device, u64 piece_bytes, unsigned workers, Work work)
      : device_(device), piece_bytes_(piece_bytes), workers_(workers), work_(std::move(work)) {}

  /// Each returns once every whole piece so far is done.
  void write(ByteView bytes);
  void write(const Input& input);

  /// How many whole pieces there have been, and the bytes after them.
  [[nodiscard]] u64 count() const { return count_; }
  [[nodiscard]] ByteView tail() const { return tail_; }

 private:
  /// Gives `fill` the room left in the tail, and works on the piece if that completes it. Says how much it took.
  u64 extend_tail(const std::function<u64(std::span<u8>)>& fill);
  void run(Engine& engine, u64 number, ByteView piece);
  void fetch_and_run(Engine& engine, const Input& input, u64 offset, u64 first, u64 count);
  void read_until_end(const Input& input, u64 offset);

  Device& device_;
  u64 piece_bytes_;
  unsigned workers_;
  Work work_;
  InOrder results_;
  u64 count_ = 0;
  HostBuffer tail_room_;
  std::span<u8> tail_;
};

}  // namespace merklize
