#include "runtime/window.hpp"

#include <array>
#include <atomic>
#include <exception>
#include <utility>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/pointers.hpp"

namespace merklize::gpu {
namespace {

struct alignas(1 << 16) Pages {
  std::array<u8, Window::most_bytes> bytes;
};

/// The memory is ours and CUDA only pins it, so it cannot dangle when its context is destroyed. It is not freed at
/// exit, when it may still be pinned.
struct Slot {
  std::mutex loan;
  CUcontext context = nullptr;
  Pages* pages = nullptr;

  [[nodiscard]] bool is_pinned() const { return pages != nullptr && gpu::is_pinned(pages); }

  bool pin(CUcontext current) {
    if (pages == nullptr) pages = new Pages;
    if (cudaHostRegister(pages, sizeof *pages, cudaHostRegisterMapped) == cudaSuccess) {
      context = current;
      return true;
    }
    static_cast<void>(cudaGetLastError());
    delete std::exchange(pages, nullptr);
    return false;
  }
};

std::array<Slot, 8> slots;
/// Once the system has refused to pin a window, it is not asked again.
std::atomic<bool> may_pin = true;

}  // namespace

Window::Window(u64 bytes, cudaStream_t stream) : stream_(stream) {
  if (bytes > most_bytes || device_attribute(cudaDevAttrCanUseHostPointerForRegisteredMem, current_device()) == 0)
    return;
  CUcontext context = context_of(stream);
  for (Slot& slot : slots) {
    std::unique_lock loan(slot.loan, std::try_to_lock);
    if (!loan) continue;
    if (!slot.is_pinned() && !(may_pin && slot.pin(context))) {
      may_pin = false;
      return;
    }
    if (slot.context != context) continue;
    loan_ = std::move(loan);
    data_ = slot.pages->bytes.data();
    return;
  }
}

Window::~Window() {
  if (data_ != nullptr && std::uncaught_exceptions() > 0) static_cast<void>(cudaStreamSynchronize(stream_));
}

void Window::release_all() {
  CUcontext context = context_of(cudaStreamLegacy);
  for (Slot& slot : slots) {
    const std::unique_lock loan(slot.loan, std::try_to_lock);
    if (!loan || slot.context != context) continue;
    if (slot.is_pinned()) check(cudaHostUnregister(slot.pages), "unpinning host memory");
    delete std::exchange(slot.pages, nullptr);
  }
}

}  // namespace merklize::gpu
