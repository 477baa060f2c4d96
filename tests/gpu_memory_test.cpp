// Where a GPU tree's memory comes from, and that all of it goes back.
#include "merklize/stream.hpp"
#include "support/cuda.hpp"
#include "support/cuda_spy.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

u64 pool_attribute(cudaMemPool_t pool, cudaMemPoolAttr which) {
  ok(cudaDeviceSynchronize());
  u64 value = 0;
  ok(cudaMemPoolGetAttribute(pool, which, &value));
  return value;
}

class MemoryGpu : public OnGpu {
 protected:
  void SetUp() override {
    OnGpu::SetUp();
    if (IsSkipped() || HasFailure()) return;
    sources_ = sample_.place(backend());
    ok(cudaDeviceSynchronize());
  }

  /// This tree has scratch too.
  void expect_tree(cudaStream_t stream, const gpu::MemoryResource& resource = gpu::kept_memory()) {
    const gpu::Tree tree(sample_.scheme, sources_, stream, {}, resource);
    EXPECT_EQ(tree.commitment().root, sample_.oracle().root());
    EXPECT_EQ(tree.open({3}), sample_.oracle().proof({3}));
  }

  Random random_{9};
  Sample sample_{Scheme::stwo(), {packed_rows(random_, 16, 8), packed_rows(random_, 2, 100)}};
  std::vector<Matrix> sources_;
};

TEST_F(MemoryGpu, TenThousandBuildsLeakNothing) {
  const OwnStream stream;
  const Matrix leaves = packed_rows(random_, 5, 32).place(backend());
  ok(cudaDeviceSynchronize());
  const auto build = [&] { return gpu::Tree(Scheme::plain(), leaves, stream.get()); };
  const Commitment first = build().commitment();
  const long before = cuda_spy().allocations;
  {
    const gpu::Tree held = build();
    EXPECT_GT(cuda_spy().allocations, before);
  }
  for (int round = 0; round < 10'000; ++round) build();
  EXPECT_EQ(build().commitment(), first);
  EXPECT_EQ(cuda_spy().allocations, before);
  EXPECT_EQ(pool_attribute(cuda_spy().last_pool, cudaMemPoolAttrUsedMemCurrent), 0);
}

TEST_F(MemoryGpu, OpeningsAndDevicesLeakNothing) {
  const long before = cuda_spy().allocations;
  expect_tree(nullptr);
  {
    Device device = gpu::device(0, 2);
    Stream stream(Scheme::counted(), device, {.positions = {1}});
    stream.write(Bytes(3 * device.piece_bytes()));
    static_cast<void>(stream.finish());
    // These come from cudaMalloc and cudaMallocHost, which no pool would show.
    EXPECT_GT(cuda_spy().allocations, before);
  }
  EXPECT_EQ(cuda_spy().allocations, before);
}

TEST_F(MemoryGpu, ATreeLargerThanTheCardIsRefusedAndTheNextBuildWorks) {
  const OwnStream stream;
  expect_tree(stream.get());
  const Matrix huge = Matrix::strided(static_cast<const u8*>(sources_[1].data), u64{1} << 36, 20, 0, 1);
  try {
    const gpu::Tree tree(Scheme::counted(), huge, stream.get());
    ADD_FAILURE() << "a tree of 4 TiB was built";
  } catch (const OutOfDeviceMemory& error) {
    EXPECT_TRUE(mentions(error.what(), "out of memory while allocating 4398046511104 bytes"));
  }
  EXPECT_EQ(pool_attribute(cuda_spy().last_pool, cudaMemPoolAttrReservedMemCurrent), 0);
  expect_tree(stream.get());
}

TEST_F(MemoryGpu, KeptMemoryIsBoundedAndCanBeReleased) {
  cudaMemPool_t callers = nullptr;
  ok(cudaDeviceGetDefaultMemPool(&callers, 0));
  expect_tree(nullptr);
  cudaMemPool_t kept = cuda_spy().last_pool;
  EXPECT_NE(kept, callers);
  EXPECT_EQ(pool_attribute(callers, cudaMemPoolAttrReleaseThreshold), 0);
  EXPECT_LE(pool_attribute(kept, cudaMemPoolAttrReleaseThreshold), gpu::cards()[0].memory_bytes / 16);
  EXPECT_GT(pool_attribute(kept, cudaMemPoolAttrReservedMemCurrent), 0);
  gpu::release_kept_memory();
  EXPECT_EQ(pool_attribute(kept, cudaMemPoolAttrReservedMemCurrent), 0);
  expect_tree(nullptr);
}

TEST_F(MemoryGpu, ACardWithNoPools) {
  const long before = cuda_spy().allocations;
  cuda_spy().hides_pools = true;
  EXPECT_NO_THROW(expect_tree(nullptr));
  EXPECT_NO_THROW(gpu::DeviceBuffer(100, cudaStreamLegacy));
  cuda_spy().hides_pools = false;
  EXPECT_EQ(cuda_spy().allocations, before);
}

/// In the form of CCCL 2, and of RMM before 25.10.
struct EarlierResource {
  void* allocate_async(std::size_t bytes, std::size_t /*alignment*/, cuda::stream_ref stream) {
    void* address = nullptr;
    ok(cudaMallocAsync(&address, bytes, stream.get()));
    held += bytes;
    ++calls;
    return address;
  }

  void deallocate_async(void* address, std::size_t bytes, std::size_t /*alignment*/, cuda::stream_ref stream) {
    ok(cudaFreeAsync(address, stream.get()));
    held -= bytes;
  }

  u64 held = 0;
  u64 calls = 0;
};

/// A reference to one, in their later form.
struct CurrentResourceRef {
  [[nodiscard]] void* allocate(cuda::stream_ref stream, std::size_t bytes, std::size_t alignment) const {
    return to->allocate_async(bytes, alignment, stream);
  }

  void deallocate(cuda::stream_ref stream, void* address, std::size_t bytes, std::size_t alignment) const {
    to->deallocate_async(address, bytes, alignment, stream);
  }

  EarlierResource* to;
};

TEST_F(MemoryGpu, ATreeTakesAllItsMemoryFromTheCallersResource) {
  EarlierResource resource;
  cuda_spy().last_pool = nullptr;
  expect_tree(nullptr, resource);
  expect_tree(nullptr, CurrentResourceRef{&resource});
  EXPECT_EQ(resource.calls, 2 * 2) << "the nodes and the scratch, since a small opening goes straight to the host";
  EXPECT_EQ(gpu::Tree(sample_.scheme, sources_, cudaStreamLegacy, {}, resource).open(std::vector<u64>(10'000, 3)),
            sample_.oracle().proof({3}));
  EXPECT_EQ(resource.calls, 2 * 2 + 3) << "the nodes, the scratch and a large opening";
  EXPECT_EQ(resource.held, 0);
  EXPECT_EQ(cuda_spy().last_pool, nullptr);
}

TEST_F(MemoryGpu, AGraphOwnsATreesMemory) {
  const OwnStream stream;
  const Buffer root = backend().poisoned(32);
  const Bytes pageable(8);
  const Graph graph = capture(stream.get(), [&] {
    const gpu::Tree tree(sample_.scheme, sources_, stream.get());
    gpu::copy_async(root.data(), tree.cap().data(), 32, stream.get());
    EXPECT_REFUSED(gpu::Tree(Scheme::plain(), Matrix::chunks(pageable, 4), stream.get()), "pageable");
  });
  run_graph(graph, stream.get());
  EXPECT_EQ(backend().get(root), sample_.oracle().root());
}

}  // namespace
}  // namespace merklize::test
