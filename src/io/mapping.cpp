#include "io/mapping.hpp"

#include "support/message.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <mutex>

namespace merklize::io {
namespace {

class Mapping;
thread_local std::atomic<Mapping*> current = nullptr;

class Mapping {
 public:
  Mapping(void* start, u64 bytes) : start_(start), bytes_(bytes) { current = this; }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  ~Mapping() {
    current = nullptr;
    // Dropping the pages first does that work outside the lock that all threads need for their mappings.
    madvise(start_, bytes_, MADV_DONTNEED);
    munmap(start_, bytes_);
  }

  /// If `address` is in the mapping, puts zeros in the file's place, so that the reader can go on to its end.
  bool recover(const void* address) {
    if (reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start_) >= bytes_) return false;
    has_faulted_ = true;
    return mmap(start_, bytes_, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED;
  }

  [[nodiscard]] bool has_faulted() const { return has_faulted_; }

 private:
  void* start_;
  u64 bytes_;
  std::atomic<bool> has_faulted_ = false;
};

void on_bus_error(int number, siginfo_t* fault, void* /*context*/) {
  Mapping* mapping = current;
  // Any other fault happens again on return, and ends the program as usual.
  if (mapping == nullptr || !mapping->recover(fault->si_addr)) static_cast<void>(std::signal(number, SIG_DFL));
}

void catch_bus_errors() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGBUS, &action, nullptr);
}

}  // namespace

bool with_mapping(int descriptor, u64 offset, u64 bytes, const std::function<void(ByteView)>& use) {
  static std::once_flag caught;
  std::call_once(caught, catch_bus_errors);
  const u64 skipped = offset % static_cast<u64>(sysconf(_SC_PAGESIZE));
  void* start = mmap(nullptr, skipped + bytes, PROT_READ, MAP_SHARED, descriptor, static_cast<off_t>(offset - skipped));
  if (start == MAP_FAILED) return false;
  Mapping mapping(start, skipped + bytes);
  use({static_cast<const u8*>(start) + skipped, bytes});
  if (mapping.has_faulted()) refuse(file_shrank, ", or the disk failed");
  return true;
}

}  // namespace merklize::io
