// Device memory that is allocated and freed in the order of a stream.
#pragma once

#include <cuda/stream_ref>
#include <memory>
#include <utility>

#include "merklize/bytes.hpp"

namespace merklize::gpu {

/// Any stream-ordered allocator in the form of CCCL and RMM. It has `allocate(stream, bytes, alignment)` and
/// `deallocate(stream, address, bytes, alignment)`, or their earlier spellings `allocate_async(bytes, alignment,
/// stream)` and `deallocate_async(address, bytes, alignment, stream)`.
class MemoryResource {
  template <class Resource>
  using IfCurrent =
      decltype(std::declval<Resource&>().allocate(std::declval<cuda::stream_ref>(), std::size_t{}, std::size_t{}));
  template <class Resource>
  using IfEarlier = decltype(std::declval<Resource&>().allocate_async(std::size_t{}, std::size_t{},
                                                                      std::declval<cuda::stream_ref>()));

  template <class Resource>
  static std::true_type is_current(IfCurrent<Resource>*);
  template <class Resource>
  static std::false_type is_current(const volatile void*, IfEarlier<Resource>* = nullptr);
  template <class Resource>
  using IsCurrent = decltype(is_current<std::remove_reference_t<Resource>>(static_cast<void**>(nullptr)));

 public:
  /// The device's current memory pool, or cudaMalloc on a device that has no pools.
  MemoryResource() = default;

  /// A named resource must outlive its allocations. A temporary one, such as a `resource_ref`, is kept.
  template <class Resource, class Current = IsCurrent<Resource>,
            class = std::enable_if_t<!std::is_same_v<detail::Bare<Resource>, MemoryResource>>>
  MemoryResource(Resource&& resource) {  // NOLINT(*-explicit-constructor, *-forwarding-reference-overload)
    using Held = std::remove_reference_t<Resource>;
    if constexpr (std::is_lvalue_reference_v<Resource>) {
      resource_ = {std::shared_ptr<void>(), const_cast<detail::Bare<Resource>*>(&resource)};  // NOLINT(*-const-cast)
    } else {
      resource_ = std::make_shared<Held>(std::forward<Resource>(resource));
    }
    allocate_ = [](void* held, cuda::stream_ref stream, std::size_t bytes) -> void* {
      if constexpr (Current::value) {
        return static_cast<Held*>(held)->allocate(stream, bytes, alignment);
      } else {
        return static_cast<Held*>(held)->allocate_async(bytes, alignment, stream);
      }
    };
    deallocate_ = [](void* held, cuda::stream_ref stream, void* address, std::size_t bytes) {
      if constexpr (Current::value) {
        static_cast<Held*>(held)->deallocate(stream, address, bytes, alignment);
      } else {
        static_cast<Held*>(held)->deallocate_async(address, bytes, alignment, stream);
      }
    };
  }

  /// What is asked of a resource, as cudaMalloc gives it.
  static constexpr std::size_t alignment = 256;

 private:
  friend class DeviceBuffer;

  std::shared_ptr<void> resource_;
  void* (*allocate_)(void*, cuda::stream_ref, std::size_t) = nullptr;
  void (*deallocate_)(void*, cuda::stream_ref, void*, std::size_t) = nullptr;
};

/// What a Tree allocates from by default: merklize's own pool on each device. Between trees it keeps up to a sixteenth
/// of the card's memory, which it gives up before one of merklize's own allocations fails. No setting of the caller's
/// pools is changed.
MemoryResource kept_memory();
/// Gives back what that pool holds unused on the current device, and the pinned host memory that is kept for small
/// proofs. Trees count as in use until a wait has seen them freed.
void release_kept_memory();

/// Uninitialised device memory, allocated and freed in the order of a stream that must outlive it. Any thread may
/// destroy it, whatever device is current there.
class DeviceBuffer {
 public:
  /// Its bytes may stand for any elements, so a Matrix of elements takes `as<T>()`.
  using Untyped = void;

  DeviceBuffer();
  /// Throws OutOfDeviceMemory if there is no room, or whatever the caller's resource throws.
  DeviceBuffer(std::size_t bytes, cuda::stream_ref stream, MemoryResource resource = {});
  DeviceBuffer(DeviceBuffer&&) noexcept;
  DeviceBuffer& operator=(DeviceBuffer&&) noexcept;
  ~DeviceBuffer();

  [[nodiscard]] u8* data() const;
  [[nodiscard]] std::size_t size() const;

  template <class T>
  [[nodiscard]] Memory<T> as() const& {
    return {reinterpret_cast<T*>(data()), size() / sizeof(T)};
  }
  /// The view would outlive the buffer.
  template <class T>
  void as() const&& = delete;

 private:
  struct Allocation;
  std::unique_ptr<Allocation> allocation_;
};

/// Copies device memory to the host, and waits.
Bytes download(ConstBuffer memory, cuda::stream_ref stream);

}  // namespace merklize::gpu
