// File descriptors.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace merklize::io {

/// Owns a descriptor, or the -1 of a file that could not be opened.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  ~Descriptor() {
    if (is_open()) close(number_);
  }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// After a read or a write has failed, says whether to try it again. If the descriptor is non-blocking, as another
/// program may have left it, this first waits for POLLIN or POLLOUT.
inline bool wait_to_retry(int descriptor, short event) {
  pollfd waited{descriptor, event, 0};
  return (errno == EAGAIN && poll(&waited, 1, -1) >= 0) || errno == EINTR;
}

}  // namespace merklize::io
