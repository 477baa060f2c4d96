// The GPU for input in host memory: a stream, and buffers on both sides that are kept for reuse.
#include <algorithm>
#include <cstring>
#include <optional>

#include "core/checks.hpp"
#include "core/with_hash.hpp"
#include "merklize/cpu.hpp"
#include "rows/leaf.hpp"
#include "runtime.hpp"
#include "tiles.hpp"

namespace merklize::gpu {
namespace {

// Enough pieces in flight, each long enough, to keep the link busy while others are read and hashed.
constexpr u64 piece_bytes = u64{4} << 20;
constexpr unsigned max_workers = 12;

/// Makes a device current on this thread for one scope.
class OnDevice {
 public:
  explicit OnDevice(int ordinal) : ordinal_(ordinal) {
    check(cudaGetDevice(&before_), "finding the current GPU");
    check(cudaSetDevice(ordinal), "starting the GPU");
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

  ~OnDevice() {
    if (before_ != ordinal_) static_cast<void>(cudaSetDevice(before_));
  }

 private:
  int ordinal_;
  int before_ = 0;
};

class GpuEngine final : public Engine {
 public:
  explicit GpuEngine(int ordinal) : ordinal_(ordinal) {
    const OnDevice current(ordinal_);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
    stream_.reset(stream);
  }

  std::span<u8> staging(u64 bytes) override {
    if (bytes > pinned_bytes_) {
      const OnDevice current(ordinal_);
      pinned_bytes_ = 0;
      pinned_.reset();
      void* pinned = nullptr;
      check(cudaMallocHost(&pinned, bytes), "pinning host memory");
      pinned_.reset(pinned);
      pinned_bytes_ = bytes;
    }
    return {static_cast<u8*>(pinned_.get()), bytes};
  }

  void build(const Plan& plan, Sources sources) override {
    const OnDevice current(ordinal_);
    check_one_tree(plan);
    for (const Matrix& matrix : sources) check_host_offsets(matrix, plan.scheme());
    upload(sources);
    const DeviceBuffer scratch(plan.scratch_bytes(), stream());
    build_async(plan, sources_, reserve(output_, plan.node_bytes()), scratch, stream());
    wait(stream());
    plan_ = plan;
  }

  Bytes cap() override {
    const OnDevice current(ordinal_);
    return download(built().cap(output_), stream());
  }

  Bytes nodes() override {
    const OnDevice current(ordinal_);
    return download({output_.data(), built().node_bytes()}, stream());
  }

  Proof open(std::span<const u64> positions) override {
    const OnDevice current(ordinal_);
    return prove(built(), sources_, output_, positions, stream());
  }

  Bytes hash_rows(const HashFunction& function, const Matrix& rows, u64 output_bytes) override {
    const OnDevice current(ordinal_);
    check_host_offsets(rows);
    upload(rows);
    const Buffer output = reserve(output_, rows.shape().rows * output_bytes);
    hash_rows_async(function, sources_[0], output, output_bytes, stream());
    return download(output, stream());
  }

  Chain hash_subtree(const HashFunction& function, ByteView chunks, u64 first_chunk) override {
    const OnDevice current(ordinal_);
    upload(Matrix::row_major(chunks, 1, chunks.size()));
    AnyRows rows;
    rows.messages[0] = {0, 1};
    rows.segments[0] = make_segment(sources_[0]);
    Launcher launcher(stream_.get());
    const RowsJob job{.count = 1, .output = reserve(output_, sizeof(Chain)).data()};
    launch_long_rows(launcher, function, job, rows, static_cast<u32>(chunks.size()), first_chunk);
    Chain chain;
    copy_async(&chain, job.output, sizeof chain, stream());
    wait(stream());
    return chain;
  }

  void update(const HashFunction& function, void* hasher, ByteView bytes) override {
    const OnDevice current(ordinal_);
    upload(Matrix::row_major(bytes, 1, bytes.size()));
    const Buffer state =
        reserve(output_, with_hash(function, []<class H>(const H&) { return sizeof(hash::Hasher<H>); }));
    copy_async(state.data(), hasher, state.size(), stream());
    Launcher launcher(stream_.get());
    launch_update(launcher, function, state.data(), {input_.data(), bytes.size()});
    copy_async(hasher, state.data(), state.size(), stream());
    wait(stream());
  }

 private:
  struct DestroyStream {
    void operator()(cudaStream_t stream) const { static_cast<void>(cudaStreamDestroy(stream)); }
  };
  struct Unpin {
    void operator()(void* memory) const { static_cast<void>(cudaFreeHost(memory)); }
  };

  [[nodiscard]] cuda::stream_ref stream() const { return stream_.get(); }

  [[nodiscard]] const Plan& built() const {
    if (!plan_) refuse("the engine has no tree");
    return *plan_;
  }

  Buffer reserve(DeviceBuffer& buffer, u64 bytes) {
    if (bytes > buffer.size()) {
      buffer = {};
      buffer = DeviceBuffer(bytes, stream());
    }
    return {buffer.data(), bytes};
  }

  static ByteView bytes_of(const Matrix& matrix) {
    const auto* data = static_cast<const u8*>(matrix.data);

    if (matrix.layout == Layout::ragged) return {data + matrix.offsets[0], data + matrix.offsets[matrix.rows]};
    if (!is_packed(matrix)) refuse("an engine takes only rows that follow each other in memory");
    return {data, matrix.rows * stored_row_bytes(matrix) - matrix.missing_bytes};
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
      const std::span<u8> pinned = staging(piece_bytes);
      std::memcpy(pinned.data(), part.data(), part.size());
      copy_async(to + done, pinned.data(), part.size(), stream());
    }
  }

  /// Sets `sources_` to copies on the device.
  void upload(Sources sources) {
    plan_.reset();
    const auto rounded = [](u64 bytes) { return (bytes + 255) / 256 * 256; };
    const auto offset_bytes = [](const Matrix& matrix) {
      return matrix.layout == Layout::ragged ? (matrix.rows + 1) * sizeof(u64) : 0;
    };
    u64 total = 0;
    for (const Matrix& matrix : sources) total += rounded(bytes_of(matrix).size()) + rounded(offset_bytes(matrix));
    u8* next = reserve(input_, total).data();

    sources_.assign(sources.begin(), sources.end());
    for (Matrix& matrix : sources_) {
      const ByteView bytes = bytes_of(matrix);
      send(bytes, next);
      matrix.data = next;
      next += rounded(bytes.size());
      if (matrix.layout != Layout::ragged) continue;
      std::vector<u64> offsets(matrix.offsets, matrix.offsets + matrix.rows + 1);
      for (u64& offset : offsets) offset -= matrix.offsets[0];
      copy_async(next, offsets.data(), offset_bytes(matrix), stream());
      matrix.offsets = reinterpret_cast<const u64*>(next);
      matrix.columns = bytes.size();
      next += rounded(offset_bytes(matrix));
    }
  }

  int ordinal_;
  std::unique_ptr<CUstream_st, DestroyStream> stream_;
  std::unique_ptr<void, Unpin> pinned_;
  u64 pinned_bytes_ = 0;
  DeviceBuffer input_;
  DeviceBuffer output_;
  std::optional<Plan> plan_;
  std::vector<Matrix> sources_;
};

}  // namespace

Device device(int ordinal, unsigned threads) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "counting the GPUs");
  if (ordinal < 0 || ordinal >= count)
    throw DeviceError(concat("there is no GPU ", ordinal, ": this machine has ", count, ", numbered from 0"));
  Device gpu([ordinal](unsigned) { return std::make_unique<GpuEngine>(ordinal); },
             std::min(threads == 0 ? cpu::available_threads() : threads, max_workers), piece_bytes);
  // A card that is busy, full or not built for fails here, before any input is read.
  const Matrix nothing = Matrix::chunks({}, 1);
  gpu.worker(0).build(Plan(Scheme::counted(), shape_of(nothing)), nothing);
  return gpu;
}

}  // namespace merklize::gpu
