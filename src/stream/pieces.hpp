// Cuts bytes into equal pieces, which a device's workers fetch and hash side by side.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

#include "merklize/stream.hpp"
#include "stream/engine.hpp"
#include "support/host_buffer.hpp"

namespace merklize {

/// Runs actions one at a time in the order of their numbers, whatever order they arrive in.
class InOrder {
 public:
  using Action = std::function<void()>;

  /// Waits while `number` is more than a window ahead, so that one stalled read cannot fill memory with results.
  void add(u64 number, Action action);
  /// Some number will never arrive. Nothing waits or runs from now on.
  void abandon();

 private:
  static constexpr u64 window = 2048;

  std::mutex mutex_;
  std::condition_variable advanced_;
  bool is_abandoned_ = false;
  u64 next_ = 0;
  std::map<u64, Action> waiting_;
};

class Pieces {
 public:
  /// Works on one whole piece, on any thread. What it returns is run in the order of the pieces.
  using Work = std::function<InOrder::Action(detail::Engine& engine, u64 number, ByteView piece)>;

  Pieces(Device& device, u64 piece_bytes, unsigned workers, Work work)
      : engines_(workers_of(device)), piece_bytes_(piece_bytes), workers_(workers), work_(std::move(work)) {}

  /// Each returns once every whole piece so far is done.
  void write(ByteView bytes);
  void write(const Input& input);

  /// How many whole pieces there have been, and the bytes after them.
  [[nodiscard]] u64 count() const { return count_; }
  [[nodiscard]] ByteView tail() const { return tail_; }

 private:
  /// Gives `fill` the room left in the tail, and works on the piece if that completes it. Says how much it took.
  u64 extend_tail(const std::function<u64(Span<u8>)>& fill);
  /// Like `parallel_for`, with each thread's engine.
  void share(u64 tasks, const std::function<void(detail::Engine& engine, u64 task)>& work);
  void run(detail::Engine& engine, u64 number, ByteView piece);
  void fetch_and_run(detail::Engine& engine, const Input& input, u64 offset, u64 first, u64 count);
  void read_until_end(const Input& input, u64 offset);

  detail::Workers& engines_;
  u64 piece_bytes_;
  unsigned workers_;
  Work work_;
  InOrder results_;
  u64 count_ = 0;
  HostBuffer tail_room_;
  Span<u8> tail_;
};

}  // namespace merklize
