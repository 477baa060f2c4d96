// The GPU for input in host memory: a stream, and buffers on both sides that are kept for reuse.
#include "stream/engine.hpp"

#include <algorithm>
#include <cstring>

#include "build.hpp"
#include "plan/segment.hpp"
#include "runtime/allocators.hpp"
#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/launcher.hpp"
#include "runtime/pointers.hpp"
#include "support/cores.hpp"
#include "support/message.hpp"

namespace merklize::gpu {
namespace {

// Enough pieces in flight, each long enough, to keep the link busy while others are read and hashed.
constexpr u64 piece_bytes = u64{4} << 20;
constexpr unsigned max_workers = 12;

class PinnedBuffer {
 public:
  /// The contents are lost if it has to grow.
  Span<u8> take(u64 bytes) {
    if (bytes > capacity_) {
      capacity_ = 0;
      memory_.reset();
      void* pinned = nullptr;
      check(cudaMallocHost(&pinned, bytes), "pinning host memory");
      memory_.reset(pinned);
      capacity_ = bytes;
    }
    return {static_cast<u8*>(memory_.get()), bytes};
  }

 private:
  struct Unpin {
    void operator()(void* memory) const { static_cast<void>(cudaFreeHost(memory)); }
  };

  std::unique_ptr<void, Unpin> memory_;
  u64 capacity_ = 0;
};

/// What an engine holds in its context.
struct Holdings {
  struct DestroyStream {
    void operator()(cudaStream_t stream) const { static_cast<void>(cudaStreamDestroy(stream)); }
  };

  std::unique_ptr<CUstream_st, DestroyStream> stream;
  /// One is lent to the caller, and pageable input goes through the other.
  PinnedBuffer lent;
  PinnedBuffer transit;
  DeviceBuffer input;
  DeviceBuffer output;
  DeviceBuffer scratch;
};

u64 aligned(u64 bytes) { return detail::round_up(bytes, MemoryResource::alignment); }

/// The host bytes that some trees of a matrix lie within.
ByteView bytes_of(const Matrix& matrix, u64 trees) {
  const auto* data = static_cast<const u8*>(matrix.data);
  if (matrix.layout == Layout::column_table) refuse("a GPU takes a column table only in its own memory");
  if (matrix.layout == Layout::ragged) return {data + matrix.offsets[0], data + matrix.offsets[matrix.rows]};
  const Reach reach = reach_of(matrix, trees);
  return {data + static_cast<i64>(reach.first), data + static_cast<i64>(reach.end)};
}

u64 offset_bytes(const Matrix& matrix) { return matrix.layout == Layout::ragged ? (matrix.rows + 1) * sizeof(u64) : 0; }

class GpuEngine final : public detail::Engine {
 public:
  explicit GpuEngine(CUcontext context) : context_(context) {
    const InContext current(context_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    held_->stream.reset(stream);
  }
  GpuEngine(const GpuEngine&) = delete;
  GpuEngine& operator=(const GpuEngine&) = delete;

  ~GpuEngine() override {
    try {
      const InContext current(context_);
      held_.reset();
    } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): the context is gone, and its memory with it
    }
  }

  Span<u8> staging(u64 bytes) override {
    const InContext current(context_);
    return held_->lent.take(bytes);
  }

  Bytes build(const Plan& plan, const Sources& sources, Span<u8> last_nodes, Span<const u64> positions) override {
    const Call call("Device", context_);
    const detail::Blueprint& blueprint = blueprint_of(plan);
    const Sources uploaded = upload(sources, plan.trees());
    u8* nodes = reserve(held_->output, plan.node_bytes());
    if (blueprint.has_given_leaves) send(last_nodes.first(plan.leaves() * plan.digest_bytes()), nodes);
    enqueue_build(blueprint, Feed(blueprint, uploaded), nodes, reserve(held_->scratch, plan.scratch_bytes()), stream());
    receive(nodes + plan.node_bytes() - last_nodes.size(), last_nodes);
    Bytes paths(positions.size() * plan.path_bytes());
    if (paths.empty()) return paths;

    // The build is over, so its scratch takes the paths, the positions and the status.
    u8* room = reserve(held_->scratch, paths.size() + positions.size_bytes() + sizeof(u32));
    auto* asked = reinterpret_cast<u64*>(room + paths.size());
    copy_async(asked, positions.data(), positions.size_bytes(), stream());
    open_async(plan, uploaded, {nodes, plan.node_bytes()}, {{asked, positions.size()}},
               {.paths = {room, paths.size()}, .status = {reinterpret_cast<u32*>(asked + positions.size()), 1}},
               stream());
    receive(room, paths);
    return paths;
  }

  void hash_rows(const HashFunction& function, const Matrix& rows, Span<u8> output, u64 output_bytes) override {
    const Call call("Device", context_);
    u8* hashes = reserve(held_->output, output.size());
    hash_rows_async(function, upload(rows, 1)[0], {hashes, output.size()}, output_bytes, stream());
    receive(hashes, output);
  }

  detail::Chain hash_subtree(const HashFunction& function, ByteView chunks, u64 first_chunk) override {
    const Call call("Device", context_);
    Feed feed;
    feed.add(0, upload(Matrix::row_major(chunks, 1, chunks.size()), 1)[0]);
    detail::Chain chain;
    u8* output = reserve(held_->output, sizeof chain);
    Launcher(function, stream()).scheduler().hash_subtree(feed, function.info().chunk_bytes, first_chunk, output);
    receive(output, {reinterpret_cast<u8*>(&chain), sizeof chain});
    return chain;
  }

 private:
  [[nodiscard]] cudaStream_t stream() const { return held_->stream.get(); }

  /// Freeing plain memory stops the whole device, so buffers grow in large steps.
  u8* reserve(DeviceBuffer& buffer, u64 bytes) {
    if (bytes > buffer.size()) {
      buffer = {};
      buffer = DeviceBuffer(detail::round_up(bytes, piece_bytes / 2), stream(), PlainMemory());
    }
    return buffer.data();
  }

  /// Pageable memory goes through this engine's own pinned buffer, since the driver stages it for one thread at a time.
  void send(ByteView bytes, u8* to) {
    if (bytes.size() <= piece_bytes / 64 || is_pinned(bytes.data())) {
      copy_async(to, bytes.data(), bytes.size(), stream());
      return;
    }
    for (u64 done = 0; done < bytes.size(); done += piece_bytes) {
      wait(stream());
      const ByteView part = bytes.subspan(done, std::min(piece_bytes, bytes.size() - done));
      const Span<u8> pinned = held_->transit.take(piece_bytes);
      std::memcpy(pinned.data(), part.data(), part.size());
      copy_async(to + done, pinned.data(), part.size(), stream());
    }
  }

  /// It waits first, since a copy to pageable memory holds up other threads' copies until its stream has run.
  void receive(const u8* from, Span<u8> to) {
    wait(stream());
    copy_async(to.data(), from, to.size(), stream());
    wait(stream());
  }

  /// Gives the same views of copies on the device.
  Sources upload(const Sources& sources, u64 trees) {
    u64 total = 0;
    for (const Matrix& matrix : sources)
      total += aligned(bytes_of(matrix, trees).size()) + aligned(offset_bytes(matrix));
    u8* next = reserve(held_->input, total);

    std::vector<Matrix> copies(sources.begin(), sources.end());
    for (Matrix& matrix : copies) {
      const ByteView bytes = bytes_of(matrix, trees);
      const bool is_ragged = matrix.layout == Layout::ragged;
      send(bytes, next);
      matrix.data = next + (is_ragged ? 0 : static_cast<const u8*>(matrix.data) - bytes.data());
      next += aligned(bytes.size());
      if (!is_ragged) continue;
      std::vector<u64> offsets(matrix.offsets, matrix.offsets + matrix.rows + 1);
      for (u64& offset : offsets) offset -= matrix.offsets[0];
      copy_async(next, offsets.data(), offset_bytes(matrix), stream());
      matrix.offsets = reinterpret_cast<const u64*>(next);
      matrix.extent = bytes.size();
      next += aligned(offset_bytes(matrix));
    }
    return copies;
  }

  CUcontext context_;
  std::unique_ptr<Holdings> held_ = std::make_unique<Holdings>();
};

}  // namespace

Device device(int ordinal, unsigned threads) {
  auto workers = std::make_unique<detail::Workers>(
      [context = primary_context(ordinal)](unsigned) { return std::make_unique<GpuEngine>(context); },
      std::min(threads == 0 ? usable_cores() : threads, max_workers), piece_bytes);
  // A card that is busy, full or not built for fails here, before any input is read.
  const Matrix nothing = Matrix::chunks({}, 1);
  workers->of_thread(0).build(Plan(Scheme::counted(), shape_of(nothing)), nothing, {}, {});
  return Device(std::move(workers));
}

}  // namespace merklize::gpu
