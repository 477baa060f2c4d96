#include "runtime/window.hpp"

#include <array>
#include <atomic>
#include <exception>
#include <utility>

#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/pointers.hpp"

namespace merklize::gpu {

/// The memory is ours and CUDA only pins it, so it cannot dangle when its context is destroyed.
struct Window::Slot {
  struct alignas(1 << 16) Pages {
    std::array<u8, most_bytes> bytes;
  };

  std::atomic_flag is_lent;
  CUcontext context = nullptr;
  Pages* pages = nullptr;

  static std::array<Slot, 8>& all() {
    static std::array<Slot, 8> slots;
    return slots;
  }

  [[nodiscard]] bool is_pinned() const { return pages != nullptr && gpu::is_pinned(pages); }

  bool pin_for(CUcontext wanted) {
    if (is_pinned()) return context == wanted;
    if (pages == nullptr) pages = new Pages;
    context = wanted;
    if (cudaHostRegister(pages, sizeof *pages, cudaHostRegisterMapped) == cudaSuccess) return true;
    static_cast<void>(cudaGetLastError());
    return false;
  }
};

Window::Window(u64 bytes, cudaStream_t stream) : stream_(stream) {
  if (bytes > most_bytes || device_attribute(cudaDevAttrCanUseHostPointerForRegisteredMem, current_device()) == 0)
    return;
  CUcontext context = context_of(stream);
  for (Slot& slot : Slot::all()) {
    if (slot.is_lent.test_and_set()) continue;
    if (slot.pin_for(context)) {
      slot_ = &slot;
      return;
    }
    slot.is_lent.clear();
  }
}

Window::~Window() {
  if (slot_ == nullptr) return;
  if (std::uncaught_exceptions() > 0) static_cast<void>(cudaStreamSynchronize(stream_));
  slot_->is_lent.clear();
}

u8* Window::data() const { return slot_ == nullptr ? nullptr : slot_->pages->bytes.data(); }

void Window::release_all() {
  CUcontext context = context_of(cudaStreamLegacy);
  for (Slot& slot : Slot::all()) {
    if (slot.is_lent.test_and_set()) continue;
    if (slot.context == context) {
      if (slot.is_pinned()) check(cudaHostUnregister(slot.pages), "unpinning host memory");
      delete std::exchange(slot.pages, nullptr);
    }
    slot.is_lent.clear();
  }
}

}  // namespace merklize::gpu
