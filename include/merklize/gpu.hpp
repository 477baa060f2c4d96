// The CUDA builder. It needs no nvcc to call, keeps no global state, and works on the current device.
//
// Memory is on that device, managed or pinned, unless its name says host. A free function that ends in _async only
// enqueues work on the stream: it neither allocates nor waits, reads no host memory once it has returned, and can be
// captured in a CUDA graph. Its memory must stay valid until the stream has run it. A bad call throws before any
// launch.
#pragma once

#include <cuda/stream_ref>
#include <span>
#include <vector>

#include "merklize/error.hpp"
#include "merklize/gpu_device.hpp"
#include "merklize/plan.hpp"

namespace merklize::gpu {

/// Node buffers, scratch and digests begin at a multiple of this. Sources may begin anywhere.
inline constexpr std::size_t buffer_alignment = 16;

/// Writes `plan.node_bytes()` of `nodes`, and uses `plan.scratch_bytes()` of `scratch`. The number of launches does
/// not grow with `plan.trees()`.
void build_async(const Plan& plan, Sources sources, Buffer nodes, Buffer scratch, cuda::stream_ref stream);

/// Opens a tree that `build_async` made, from the same sources. Positions are read when the stream gets there, so a
/// kernel may have just drawn them. `openings.paths` is aligned like a node buffer.
void open_async(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries, const Openings& openings,
                cuda::stream_ref stream);

/// The proof of `host_positions`, which may come in any order and repeat. It waits, and copies back only what it
/// opens. Throws if there is no position, or one is out of range.
Proof prove(const Plan& plan, Sources sources, ConstBuffer nodes, std::span<const u64> host_positions,
            cuda::stream_ref stream, u64 tree = 0);

/// Writes each row's digest, joined.
void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer digests, cuda::stream_ref stream);
/// Writes `output_bytes` for each row. Only an extendable hash gives other than its digest's size.
void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
                     cuda::stream_ref stream);

/// One layer in place: digest `output_offset + i` of `buffer` becomes the hash of digests `input_offset + 2i` and
/// the next. The two ranges must not overlap.
void merklize_async(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
                    cuda::stream_ref stream);

/// Uninitialised device memory, allocated and freed in the order of a stream that must outlive it.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  /// Throws OutOfDeviceMemory if there is no room.
  DeviceBuffer(std::size_t bytes, cuda::stream_ref stream);

  [[nodiscard]] u8* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return data_ ? size_ : 0; }

  template <class T>
  [[nodiscard]] Memory<T> as() const {
    return {reinterpret_cast<T*>(data()), size() / sizeof(T)};
  }

 private:
  struct Free {
    cudaStream_t stream;
    void operator()(u8* data) const;
  };

  std::unique_ptr<u8, Free> data_;
  std::size_t size_ = 0;
};

/// Copies device memory to the host, and waits.
Bytes download(ConstBuffer memory, cuda::stream_ref stream);

/// What an opening wrote, as Openings describes it, in memory of its own.
struct Opened {
  /// Empty if the rows are ragged.
  DeviceBuffer rows;
  DeviceBuffer paths;
  DeviceBuffer status;
};

/// A tree that owns its nodes, in one stream-ordered allocation. The sources must outlive its openings, and the
/// stream must outlive it.
class Tree {
 public:
  /// Enqueues the build, and does not wait.
  Tree(const Scheme& scheme, Sources sources, cuda::stream_ref stream, const PlanOptions& options = {});

  /// Waits.
  [[nodiscard]] Commitment commitment(u64 tree = 0) const;
  /// Waits. The positions are in host memory.
  [[nodiscard]] Proof open(std::span<const u64> positions, u64 tree = 0) const;
  [[nodiscard]] Proof open(std::initializer_list<u64> positions) const { return open(std::span(positions)); }
  /// Does not wait, but allocates in the order of the stream. The positions are on the device.
  [[nodiscard]] Opened open_async(const Queries& queries) const;

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// These three stay on the device, and are valid in the order of the stream.
  [[nodiscard]] ConstBuffer nodes() const { return nodes_; }
  [[nodiscard]] ConstBuffer cap(u64 tree = 0) const { return plan_.cap(nodes_, tree); }
  [[nodiscard]] TreeRef ref(u64 tree = 0) const { return plan_.ref(nodes_, tree); }

 private:
  Plan plan_;
  std::vector<Matrix> sources_;
  cuda::stream_ref stream_;
  DeviceBuffer nodes_;
};

}  // namespace merklize::gpu
