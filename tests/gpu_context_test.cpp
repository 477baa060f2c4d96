// The GPU builder among other threads, streams and contexts.
#include <cuda.h>

#include <bit>
#include <cstring>
#include <future>
#include <thread>

#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"
#include "support/busy_stream.hpp"
#include "support/cuda.hpp"
#include "support/cuda_spy.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  void* address = nullptr;
  ok(cudaGetDriverEntryPointByVersion(name, &address, 11000, cudaEnableDefault, nullptr));
  ASSERT_EQ(reinterpret_cast<CUresult (*)(Arguments...)>(address)(arguments...), CUDA_SUCCESS) << name;
}

CUcontext thread_context() {
  CUcontext context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

/// It has made no CUDA call, and so has no context.
template <class Work>
auto on_new_thread(const Work& work) {
  return std::async(std::launch::async, work).get();
}

/// Makes a context of the caller's own current, as PyCUDA does.
class OwnContext {
 public:
  OwnContext() { call_driver("cuCtxCreate", &context_, 0U, CUdevice{0}); }
  OwnContext(const OwnContext&) = delete;
  OwnContext& operator=(const OwnContext&) = delete;
  ~OwnContext() { call_driver("cuCtxDestroy", context_); }

  [[nodiscard]] bool is_current() const { return thread_context() == context_; }

 private:
  CUcontext context_ = nullptr;
};

class ContextGpu : public OnGpu {
 protected:
  /// The leaves are wrong until the stream has been busy for a while.
  gpu::Tree late_tree(cudaStream_t stream) {
    const Buffer right = backend().put(sample_.matrices[0].memory);
    const Buffer cells = backend().poisoned(right.size());
    gpu::load_kernels(sample_.scheme.hash);
    ok(cudaDeviceSynchronize());
    keep_busy(stream, 200);
    gpu::copy_async(cells.data(), right.data(), right.size(), stream);
    return {sample_.scheme, Matrix::chunks(cells, 20), stream};
  }

  void expect_right(const gpu::Tree& tree) {
    EXPECT_EQ(tree.commitment().root, sample_.oracle().root());
    EXPECT_EQ(tree.open({7}), sample_.oracle().proof({7}));
  }

  Random random_{10};
  Sample sample_ = simple_sample(random_, Scheme::plain(), 300);
};

TEST_F(ContextGpu, ATreeOnThePerThreadStreamServesOtherThreads) {
  const long before = cuda_spy().allocations + 2;
  gpu::Tree tree = late_tree(cudaStreamPerThread);
  on_new_thread([&] { expect_right(gpu::Tree(std::move(tree))); });
  EXPECT_EQ(cuda_spy().allocations, before);
}

TEST_F(ContextGpu, ATreeOutlivesTheThreadThatBuiltIt) {
  expect_right(on_new_thread([&] { return late_tree(cudaStreamPerThread); }));
}

TEST_F(ContextGpu, AThreadMayExitWhileItsTreeIsStillBeingFreed) {
  on_new_thread([&] { static_cast<void>(late_tree(cudaStreamPerThread)); });
  expect_right(late_tree(cudaStreamPerThread));
}

TEST_F(ContextGpu, ATreeMayBeTheLastThingThatItsThreadDestroys) {
  on_new_thread([&] {
    thread_local std::optional<gpu::Tree> tree;
    tree = late_tree(cudaStreamPerThread);
  });
  expect_right(late_tree(cudaStreamPerThread));
}

TEST_F(ContextGpu, AnotherThreadFreesATreeOnlyAfterItsOwnStreamHasUsedIt) {
  const Buffer root = backend().poisoned(32);
  gpu::Tree tree = late_tree(cudaStreamPerThread);
  gpu::copy_async(root.data(), tree.cap().data(), 32, cudaStreamPerThread);
  on_new_thread([&] {
    const u64 bytes = gpu::Tree(std::move(tree)).nodes().size();
    const gpu::DeviceBuffer reused(bytes, cudaStreamPerThread, gpu::kept_memory());
    ok(cudaMemsetAsync(reused.data(), 0, bytes, cudaStreamPerThread));
    ok(cudaDeviceSynchronize());
  });
  EXPECT_EQ(backend().get(root), sample_.oracle().root());
}

/// Another context stands in for another GPU: the legacy stream's handle names a different stream there too.
TEST_F(ContextGpu, ATreeOnTheLegacyStreamServesAnotherContext) {
  std::promise<void> has_context;
  std::promise<gpu::Tree> built;
  const std::jthread other([&] {
    const OwnContext own;
    has_context.set_value();
    expect_right(built.get_future().get());
    EXPECT_TRUE(own.is_current());
  });
  has_context.get_future().wait();
  built.set_value(late_tree(cudaStreamLegacy));
}

TEST_F(ContextGpu, ABuildMayBeAThreadsFirstCudaCall) {
  const OwnStream own;
  const Built built(backend(), sample_);
  for (cudaStream_t stream : {own.get(), cudaStreamLegacy, cudaStreamPerThread}) {
    const Buffer nodes = backend().poisoned(built.plan.node_bytes());
    ok(cudaDeviceSynchronize());
    on_new_thread([&] {
      gpu::build_async(built.plan, built.sources, nodes, {}, stream);
      EXPECT_EQ(thread_context(), nullptr);
    });
    ok(cudaDeviceSynchronize());
    EXPECT_EQ(backend().get(nodes), backend().get(built.nodes));
  }
}

TEST_F(ContextGpu, ADeviceLeavesEachThreadsContextAsItWas) {
  const auto stream_leaves = [&] {
    Device device = gpu::device(0, 2);
    Stream stream(sample_.scheme, device, {20});
    stream.write(sample_.matrices[0].memory);
    EXPECT_EQ(stream.finish().commitment.root, sample_.oracle().root());
  };
  on_new_thread([&] {
    stream_leaves();
    EXPECT_EQ(thread_context(), nullptr);
    const OwnContext own;
    stream_leaves();
    EXPECT_TRUE(own.is_current());
  });
}

TEST_F(ContextGpu, OnlyKernelsThatWaitForTheLastOneOverlapIt) {
  const Built built(backend(), simple_sample(random_, Scheme::counted(), 300));
  const auto overlapped = [&] {
    const long before = cuda_spy().overlapped_launches;
    on_new_thread([&] { gpu::build_async(built.plan, built.sources, built.nodes, {}, cudaStreamLegacy); });
    return cuda_spy().overlapped_launches - before;
  };
  cuda_spy().reports_old_ptx = true;
  EXPECT_EQ(overlapped(), 0);
  cuda_spy().reports_old_ptx = false;
  EXPECT_EQ(overlapped() > 0, ptx_version() >= 90);
}

/// It runs apart from compute-sanitizer, which lets no two kernels run at once.
class ConcurrentGpu : public ContextGpu {};

TEST_F(ConcurrentGpu, AfterLoadingItsKernelsAFirstBuildWaitsForNoOtherStream) {
  // A new context has loaded nothing, whatever ran before.
  on_new_thread([&] {
    const OwnContext own;
    const OwnStream stream;
    const OwnStream other;
    const Plan plan(Scheme::winterfell(Hash::blake3, 8), {{64, 20}}, {.dropped_layers = 2});
    const gpu::DeviceBuffer memory(1 << 16, stream.get());
    ok(cudaMemsetAsync(memory.data(), 0, memory.size(), stream.get()));
    const auto at = [&](u64 offset) { return Buffer(memory.data() + offset, 4096); };
    const Matrix leaves = Matrix::row_major(at(0), 64, 20);
    gpu::load_kernels(plan);
    const Gate gate(other.get());
    gpu::build_async(plan, leaves, at(4096), {}, stream.get());
    gpu::open_async(plan, leaves, at(4096), {{reinterpret_cast<const u64*>(at(0).data()), 1}},
                    {at(8192), at(12288), {reinterpret_cast<u32*>(at(16384).data()), 1}}, stream.get());
    EXPECT_EQ(cudaStreamQuery(other.get()), cudaErrorNotReady);
  });
}

/// The caller's kernel writes the cells and their table of columns after ours have begun.
TEST_F(ContextGpu, KernelsAwaitACallersKernelThatAdmitsThemEarly) {
  constexpr u64 rows = 1 << 18;
  constexpr u64 columns = 4;
  struct Input {
    std::array<const u32*, columns> table;
    std::array<u32, rows * columns> cells;
  };
  const Buffer device = backend().poisoned(sizeof(Input));
  Bytes host = Random(3).bytes(sizeof(Input));
  const auto point_into = [&](const u8* memory) {
    for (u64 column = 0; column < columns; ++column) {
      const u8* start = memory + offsetof(Input, cells) + column * rows * sizeof(u32);
      std::memcpy(&host[column * sizeof start], static_cast<const void*>(&start), sizeof start);
    }
  };
  point_into(device.data());
  const Buffer late = backend().put(host);
  point_into(host.data());
  const auto views = [](const u8* memory) {
    const auto* cells = reinterpret_cast<const u32*>(memory + offsetof(Input, cells));
    return std::vector{Matrix::row_major(cells, rows, columns), Matrix::column_major(cells, rows, columns),
                       Matrix::column_major(cells, rows, columns).rows_per_leaf(4), Matrix::row_major(cells, 64, 8),
                       Matrix::column_table(Span(reinterpret_cast<const u32* const*>(memory), columns), rows)};
  };

  const OwnStream stream;
  gpu::load_kernels(Hash::blake3);
  ok(cudaDeviceSynchronize());
  for (unsigned round = 0; round < 2 * views(host.data()).size(); ++round) {
    const Matrix matrix = views(device.data())[round / 2];
    const cpu::Tree expected(Scheme::plonky3(), views(host.data())[round / 2]);
    ColumnBatches batches(expected.plan());
    const gpu::DeviceBuffer nodes(expected.plan().node_bytes(), stream.get());
    const gpu::DeviceBuffer states(batches.state_bytes(), stream.get());
    ok(cudaMemsetAsync(device.data(), 0, device.size(), stream.get()));
    copy_late(stream.get(), device.data(), late.data(), late.size());
    if (round % 2 == 0) {
      gpu::build_async(expected.plan(), matrix, nodes, {}, stream.get());
    } else {
      gpu::absorb_async(batches, {matrix}, states, nodes, stream.get());
      gpu::build_async(batches, {}, nodes, stream.get());
    }
    EXPECT_TRUE(std::ranges::equal(gpu::download(nodes, stream.get()), expected.nodes())) << round;
  }
}

/// The last of the overlapping kernels is the quickest, so the tiles would miss the others if it did not wait for them.
TEST_F(ContextGpu, OverlappingKernelsKeepTheirPlaceInAStreamAndInAGraph) {
  const u64 leaves = std::bit_ceil(u64{256} * gpu::cards().at(0).multiprocessors);
  const Bytes host = random_.bytes(leaves * 256);
  const Buffer late = backend().put(host);
  const Buffer device = backend().poisoned(host.size());
  const cpu::Tree expected(Scheme::plonky3(), folded_layers(host.data(), leaves));
  const Buffer nodes = backend().poisoned(expected.plan().node_bytes());
  const OwnStream stream;
  const auto enqueue = [&] {
    for (const Buffer& stale : {device, nodes}) ok(cudaMemsetAsync(stale.data(), 0, stale.size(), stream.get()));
    copy_late(stream.get(), device.data(), late.data(), late.size());
    gpu::build_async(expected.plan(), folded_layers(device.data(), leaves), nodes, {}, stream.get());
  };
  gpu::load_kernels(Hash::blake3);
  ok(cudaDeviceSynchronize());
  enqueue();
  EXPECT_TRUE(std::ranges::equal(gpu::download(nodes, stream.get()), expected.nodes()));
  run_graph(capture(stream.get(), enqueue), stream.get());
  EXPECT_TRUE(std::ranges::equal(gpu::download(nodes, stream.get()), expected.nodes()));
}

}  // namespace
}  // namespace merklize::test
