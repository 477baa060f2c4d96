#include <cuda_runtime_api.h>

#include "merklize/gpu.hpp"
#include "runtime/errors.hpp"
#include "runtime/pointers.hpp"
#include "support/backend.hpp"

namespace merklize::test {
namespace {

class GpuBackend final : public Backend {
 public:
  // cudaMalloc and not a pool, so that compute-sanitizer knows where each buffer ends.
  Buffer put(ByteView bytes) override {
    void* memory = nullptr;
    gpu::check(cudaMalloc(&memory, bytes.size()), "allocating");
    memory_.emplace_back(memory, cudaFree);
    gpu::copy_async(memory, bytes.data(), bytes.size(), stream_);
    return {static_cast<u8*>(memory), bytes.size()};
  }

  Bytes get(ConstBuffer memory) override { return gpu::download(memory, stream_); }

  void build(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch) override {
    gpu::build_async(plan, sources, nodes, scratch, stream_);
  }

  void overwrite(Buffer memory, ByteView start) override {
    gpu::copy_async(memory.data(), start.data(), start.size(), stream_);
  }

  void absorb(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes) override {
    gpu::absorb_async(batches, batch, states, nodes, stream_);
  }

  void build(const ColumnBatches& batches, const Sources& shorter, Buffer nodes) override {
    gpu::build_async(batches, shorter, nodes, stream_);
  }

  void open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
            const Openings& openings) override {
    gpu::open_async(plan, sources, nodes, queries, openings, stream_);
  }

  Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions,
              u64 tree) override {
    return gpu::prove(plan, sources, nodes, positions, stream_, tree);
  }

  void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes) override {
    gpu::hash_rows_async(function, rows, output, output_bytes, stream_);
  }

  void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset,
                u64 parents) override {
    gpu::merklize_async(function, buffer, input_offset, output_offset, parents, stream_);
  }

  Device device() override { return gpu::device(0, 3); }
  OwnHashes own_hashes() override { return own_hashes_on_gpu(); }

 private:
  cudaStream_t stream_ = nullptr;
  std::vector<std::unique_ptr<void, decltype(&cudaFree)>> memory_;
};

}  // namespace

std::unique_ptr<Backend> make_gpu_backend(std::string& why_not) {
  try {
    static_cast<void>(gpu::cards());
    return std::make_unique<GpuBackend>();
  } catch (const DeviceError& error) {
    why_not = error.what();
    return nullptr;
  }
}

}  // namespace merklize::test
