// The CUDA builder. It needs no nvcc to call, and works on the device of the stream that it is given: for a default
// stream, that is the current device. Each call leaves the thread's own context current.
//
// Memory is on that device, managed or pinned, unless its name says host. A free function that ends in _async only
// enqueues work on the stream: it allocates no device memory, reads no host memory once it has returned, and can be
// captured in a CUDA graph. It never waits, except that CUDA loads a kernel on its first use, which can wait for other
// streams: see `load_kernels`. Its memory must stay valid until the stream has run it. A bad call throws before any
// launch.
#pragma once

#include <cuda/stream_ref>
#include <memory>

#include "merklize/batches.hpp"
#include "merklize/error.hpp"
#include "merklize/gpu_device.hpp"
#include "merklize/gpu_memory.hpp"
#include "merklize/plan.hpp"

namespace merklize::gpu {

/// Node buffers, scratch, states and digests begin at a multiple of this. Sources may begin anywhere.
inline constexpr std::size_t buffer_alignment = 16;

/// Loads every kernel of a hash, or of a plan's hash, on the current device, and waits if need be. No call with that
/// hash waits for CUDA's lazy loading afterwards. It raises the device's stack limit if a kernel needs that, as the
/// kernel's first launch would.
void load_kernels(const HashFunction& function);
inline void load_kernels(const Plan& plan) { load_kernels(plan.scheme().hash); }

/// Writes `plan.node_bytes()` of `nodes`, and uses `plan.scratch_bytes()` of `scratch`. The number of launches does
/// not grow with `plan.trees()`. A ragged row that lies outside its view is hashed as empty, and cannot be opened.
void build_async(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch, cuda::stream_ref stream);

/// Takes the next batch into `batches.state_bytes()` of `states`. The last batch writes layer 0 of `nodes`.
void absorb_async(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes, cuda::stream_ref stream);
/// Builds the layers above, once every batch is in. `shorter` are the plan's matrices that enter above layer 0.
void build_async(const ColumnBatches& batches, const Sources& shorter, Buffer nodes, cuda::stream_ref stream);

/// Opens a tree that `build_async` made, from the same sources. Positions are read when the stream gets there, so a
/// kernel may have just drawn them. `openings.paths` is aligned like a node buffer.
void open_async(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                const Openings& openings, cuda::stream_ref stream);

/// The proof of `host_positions`, which may come in any order and repeat. It waits, and copies back only what it
/// opens. Throws if there is no position, or one is out of range, or its ragged row lies outside its view.
Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> host_positions,
            cuda::stream_ref stream, u64 tree = 0);

/// Writes each row's digest, joined.
void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer digests, cuda::stream_ref stream);
/// Writes `output_bytes` for each row. Only an extendable hash gives other than its digest's size.
void hash_rows_async(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
                     cuda::stream_ref stream);

/// One layer in place: digest `output_offset + i` of `buffer` becomes the parent of digests `input_offset + 2i` and
/// the next. The two ranges must not overlap.
void merklize_async(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
                    cuda::stream_ref stream);

/// What an opening wrote, as Openings describes it, in memory of its own.
struct Opened {
  /// Empty if the rows are ragged.
  DeviceBuffer rows;
  DeviceBuffer paths;
  DeviceBuffer status;
};

/// A tree that owns its nodes, in one stream-ordered allocation. The sources must outlive its openings, and the
/// stream must outlive it.
///
/// Any thread may use or destroy it, whatever device is current there. If it was built on `cudaStreamPerThread`,
/// other threads work on the device's legacy default stream, which is ordered with every per-thread stream.
class Tree {
 public:
  /// Enqueues the build, and does not wait. All its device memory, its openings' too, comes from `resource`.
  Tree(const Scheme& scheme, const Sources& sources, cuda::stream_ref stream, const PlanOptions& options = {},
       MemoryResource resource = kept_memory());
  Tree(Tree&&) noexcept;
  Tree& operator=(Tree&&) noexcept;
  ~Tree();

  /// Waits. Throws if any ragged row lay outside its view, and so does `open`.
  [[nodiscard]] Commitment commitment(u64 tree = 0) const;
  /// Waits. The positions are in host memory.
  [[nodiscard]] Proof open(Span<const u64> positions, u64 tree = 0) const;
  [[nodiscard]] Proof open(std::initializer_list<u64> positions) const { return open(Span<const u64>(positions), 0); }
  /// Does not wait, but allocates in the order of the stream. The positions are on the device.
  [[nodiscard]] Opened open_async(const Queries& queries) const;

  [[nodiscard]] const Plan& plan() const;
  /// These three stay on the device, and are valid in the order of the stream.
  [[nodiscard]] ConstBuffer nodes() const;
  [[nodiscard]] ConstBuffer cap(u64 tree = 0) const { return plan().cap(nodes(), tree); }
  [[nodiscard]] TreeRef ref(u64 tree = 0) const { return plan().ref(nodes(), tree); }

 private:
  struct State;
  [[nodiscard]] const State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace merklize::gpu
