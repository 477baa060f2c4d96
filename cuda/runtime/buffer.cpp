#include "runtime/allocators.hpp"
#include "runtime/context.hpp"
#include "runtime/pointers.hpp"

namespace merklize::gpu {

struct DeviceBuffer::Allocation {
  Allocation(std::size_t size, cuda::stream_ref on, MemoryResource from)
      : stream(on.get()), resource(std::move(from)), bytes(size) {
    static constexpr PooledMemory current_pool{false};
    if (resource.allocate_ == nullptr) resource = current_pool;
    const InContext context(stream.context());
    address = resource.allocate_(resource.resource_.get(), on, bytes);
  }
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;

  ~Allocation() {
    try {
      const InContext context(stream.context());
      resource.deallocate_(resource.resource_.get(), stream.handle(), address, bytes);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // A destructor cannot report a failure, and one that breaks the context shows in the next call.
    }
  }

  BoundStream stream;
  MemoryResource resource;
  std::size_t bytes;
  void* address;
};

DeviceBuffer::DeviceBuffer() = default;
DeviceBuffer::DeviceBuffer(std::size_t bytes, cuda::stream_ref stream, MemoryResource resource)
    : allocation_(bytes == 0 ? nullptr : std::make_unique<Allocation>(bytes, stream, std::move(resource))) {}
DeviceBuffer::DeviceBuffer(DeviceBuffer&&) noexcept = default;
DeviceBuffer& DeviceBuffer::operator=(DeviceBuffer&&) noexcept = default;
DeviceBuffer::~DeviceBuffer() = default;

u8* DeviceBuffer::data() const { return allocation_ ? static_cast<u8*>(allocation_->address) : nullptr; }
std::size_t DeviceBuffer::size() const { return allocation_ ? allocation_->bytes : 0; }

Bytes download(ConstBuffer memory, cuda::stream_ref stream) {
  const Call call("download", stream.get());
  Bytes copy(memory.size());
  copy_async(copy.data(), memory.data(), copy.size(), stream.get());
  wait(stream.get());
  return copy;
}

}  // namespace merklize::gpu
