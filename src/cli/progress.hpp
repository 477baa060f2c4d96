// A progress bar, if standard error is a terminal.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "merklize/stream.hpp"

namespace merklize::cli {

/// Shows how far an input has been read, once that has taken a noticeable time, and erases itself.
class Progress {
 public:
  explicit Progress(Input input);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Valid while this is.
  [[nodiscard]] Input input();

 private:
  using Clock = std::chrono::steady_clock;

  void advance(u64 bytes);

  Input input_;
  std::atomic<u64> done_ = 0;
  std::mutex drawing_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace merklize::cli
