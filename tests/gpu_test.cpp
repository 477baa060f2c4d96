// What only the GPU builder has: streams, graphs, kinds of memory, and launches that depend on the card's size.
#include <atomic>
#include <bit>
#include <thread>

#include "merklize/cpu.hpp"
#include "merklize/verify.hpp"
#include "own_kernel.hpp"
#include "support/cuda.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

class Gpu : public OnGpu {
 protected:
  /// For sizes at which the oracle would be slow. `make` lays the matrices out over the same bytes on each device.
  /// A user's hash is the Goldilocks example.
  void expect_like_cpu(const Scheme& scheme, ByteView host, const u8* device, const PlanOptions& options,
                       const std::function<std::vector<Matrix>(const u32*)>& make) {
    Scheme on_cpu = scheme;
    if (scheme.hash.id == Hash::user) on_cpu.hash = own_hashes_on_cpu().goldilocks_blake3;
    const cpu::Tree expected(on_cpu, make(reinterpret_cast<const u32*>(host.data())), options);
    const OwnStream stream;
    ok(cudaDeviceSynchronize());
    const gpu::Tree tree(scheme, make(reinterpret_cast<const u32*>(device)), stream.get(), options);
    const u64 leaves = tree.plan().leaves();
    SCOPED_TRACE(concat(scheme.rules().name, ", ", leaves, " leaves, dropped ", options.dropped_layers));
    EXPECT_TRUE(std::ranges::equal(gpu::download(tree.nodes(), stream.get()), expected.nodes()));
    const std::vector<u64> positions = {leaves - 1, random_.below(leaves), random_.below(leaves)};
    EXPECT_TRUE(tree.open(positions, options.trees - 1) == expected.open(positions, options.trees - 1));
  }

  /// They have every length and alignment.
  void expect_many_ragged_rows_like_cpu(const Scheme& scheme) {
    std::vector<u64> offsets = {1};
    while (offsets.size() <= 420'001)
      offsets.push_back(offsets.back() + random_.below(random_.one_in(500) ? 3000 : 150));
    const Bytes host = random_.bytes(offsets.back());
    const Matrix rows = Matrix::ragged(backend().put(host), backend().put_all<const u64>(offsets));
    EXPECT_EQ(gpu::Tree(scheme, rows, cudaStreamLegacy).commitment(),
              cpu::Tree(scheme, Matrix::ragged(host, offsets)).commitment());
  }

  Random random_{7};
};

/// The longest tests deal their cases out to slices, which can run side by side under a sanitizer.
// NOLINTNEXTLINE(misc-multiple-inheritance): it is how GoogleTest gives a fixture a parameter
class SlicedGpu : public Gpu, public testing::WithParamInterface<unsigned> {
 public:
  static constexpr unsigned slices = 14;

 protected:
  /// Is asked once for each case.
  bool takes_next() { return cases_++ % slices == GetParam(); }

 private:
  unsigned cases_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, SlicedGpu, testing::Range(0U, SlicedGpu::slices));

TEST_F(Gpu, TheHashHeadersInAUsersKernel) {
  const Bytes message = random_.bytes(own_kernel_bytes);
  const Buffer results = backend().poisoned(sizeof(OwnKernelResults));
  run_own_kernel(backend().put(message).data(), reinterpret_cast<OwnKernelResults*>(results.data()));

  const Bytes key(message.begin(), message.begin() + sizeof(Key));
  HashFunction keyed(Hash::blake3);
  std::ranges::copy(key, keyed.key.emplace().begin());
  const ByteView rest = ByteView(message).subspan(1);
  Bytes widened(64);
  cpu::hash_rows(keyed, Matrix::chunks(key, key.size()), widened, widened.size());
  EXPECT_EQ(backend().get(results), digest_of(keyed, rest) + digest_of(keyed, rest) + digest_of(Hash::keccak256, rest) +
                                        digest_of(keyed, key + key) + widened);
}

TEST_P(SlicedGpu, SizesAroundEachChangeOfLaunch) {
  const auto multiprocessors = static_cast<u64>(gpu::cards().at(0).multiprocessors);
  const Bytes host = random_.bytes((multiprocessors * 4096 + 1) * 32);
  const u8* device = backend().put(host).data();
  for (u64 boundary = multiprocessors * 32; boundary <= multiprocessors * 4096; boundary *= 2) {
    for (const u64 leaves : {boundary - 1, boundary, boundary + 1}) {
      if (!takes_next()) continue;
      const auto rows = [&](const u32* cells) { return std::vector{Matrix::row_major(cells, leaves, 8)}; };
      expect_like_cpu(Scheme::counted().with_prehashed_leaves(), host, device, {}, rows);
      expect_like_cpu(Scheme::plonky3(), host, device, {.dropped_layers = static_cast<unsigned>(random_.below(7))},
                      rows);
    }
  }
}

TEST_P(SlicedGpu, WideLaunchesOfEveryKernel) {
  constexpr u64 rows = 1 << 18;
  const Bytes host = random_.bytes(rows * 4 * 24);
  const u8* device = backend().put(host).data();
  for (const unsigned dropped : {0, 1, 5, 10}) {
    const auto check = [&](const Scheme& scheme, const std::function<std::vector<Matrix>(const u32*)>& make) {
      if (takes_next()) expect_like_cpu(scheme, host, device, {dropped}, make);
    };
    check(Scheme::counted(), [](const u32* p) { return std::vector{Matrix::column_major(p, rows - 3, 19)}; });
    check(Scheme::plain(Hash::sha256, 3), [](const u32* p) {
      return std::vector{Matrix::column_major(p, 2 * rows, 5).bit_reversed().rows_per_leaf(2)};
    });
    check(Scheme::winterfell(Hash::blake3_192, 16),
          [](const u32* p) { return std::vector{Matrix::row_major(p, rows, 10)}; });
    check(Scheme::stwo(), [](const u32* p) {
      return std::vector{Matrix::column_major(p, rows, 3), Matrix::column_major(p, 64, 40),
                         Matrix::column_major(p, rows / 64, 30)};
    });
    check(Scheme::plonky3(Hash::keccak_u64), [](const u32* p) {
      return std::vector{Matrix::row_major(p, rows - 1, 3), Matrix::row_major(p, rows / 2, 5),
                         Matrix::row_major(p, rows / 64, 7)};
    });
    check(Scheme::plain(), [](const u32* p) {
      return std::vector{Matrix::row_major(p, 4 * rows, 4).bit_reversed().rows_per_leaf(4),
                         Matrix::column_major(p, rows, 5).encoded_as(Encoding::mersenne31)};
    });
    check(Scheme::plonky3(), [](const u32* p) {
      return std::vector{Matrix::column_major(p, rows, 3).bit_reversed(),
                         Matrix::column_major(p, rows / 2, 17).bit_reversed()};
    });
  }
  if (takes_next()) {
    expect_like_cpu(Scheme::openzeppelin(LeafOrder::as_given), host, device, {},
                    [](const u32* p) { return std::vector{Matrix::row_major(p, rows - 1000, 16)}; });
  }
  if (takes_next()) {
    expect_like_cpu(Scheme::counted(), host, device, {.trees = 70'001},
                    [](const u32* p) { return std::vector{Matrix::row_major(p, 3, 2).repeated_every(6)}; });
  }
}

TEST_F(Gpu, WideLaunchesOfEachArithmetic) {
  constexpr u64 rows = 1 << 18;
  const Bytes host = random_.bytes(rows * 4 * 9);
  const u8* device = backend().put(host).data();
  for (const Hash hash : {Hash::poseidon2_sp1, Hash::poseidon2_koalabear_24}) {
    for (const Arithmetic arithmetic : {Arithmetic::integers, Arithmetic::doubles}) {
      Scheme scheme = Scheme::plonky3(hash);
      scheme.hash.arithmetic = arithmetic;
      expect_like_cpu(scheme, host, device, {},
                      [](const u32* p) { return std::vector{Matrix::column_major(p, rows, 9)}; });
      expect_like_cpu(scheme, host, device, {4}, [](const u32* p) {
        return std::vector{Matrix::column_major(p, rows, 3).interleaved(16), Matrix::row_major(p, 512, 70)};
      });
    }
  }
}

/// Each kernel has its own copies of the code for a short last block, and the compiler may get any one of them wrong.
TEST_P(SlicedGpu, EveryWidthThroughEveryReader) {
  const Bytes host = random_.bytes(1 << 16);
  const u8* device = backend().put(host).data();
  using Layout = std::function<Matrix(const u32*, u64)>;
  const std::vector<Layout> layouts = {
      [](const u32* p, u64 words) { return Matrix::row_major(p, 4, words); },
      [](const u32* p, u64 words) { return Matrix::column_major(p, 4, words); },
      [](const u32* p, u64 words) { return Matrix::row_major(p, 4, words).bit_reversed(); },
      [](const u32* p, u64 words) { return Matrix::column_major(p, 4, words).encoded_as(Encoding::mersenne31); },
      [](const u32* p, u64 words) { return Matrix::row_major(reinterpret_cast<const u8*>(p) + 1, 4, 4 * words); },
      [](const u32* p, u64 words) { return Matrix::column_major(reinterpret_cast<const u16*>(p), 4, 2 * words); }};
  for (const Scheme& scheme : every_scheme()) {
    if (scheme.prehashed || scheme.hash.mask || scheme.format == Format::counted) continue;
    for (u64 words = 1; words <= 3 * scheme.hash.info().block_bytes / 4 + 1; ++words) {
      if (!takes_next()) continue;
      for (unsigned i = 0; i < 2 * layouts.size(); ++i) {
        const Matrix rows = layouts[i / 2](reinterpret_cast<const u32*>(host.data()), words);
        const PlanOptions options{.dropped_layers = scheme.format == Format::openzeppelin ? 0 : i % 2};
        if (is_refused([&] { return Plan(scheme, shape_of(rows)); })) continue;
        const gpu::Tree tree(scheme, layouts[i / 2](reinterpret_cast<const u32*>(device), words), cudaStreamLegacy,
                             options);
        ASSERT_EQ(tree.commitment(), cpu::Tree(scheme, rows).commitment())
            << scheme.rules().name << ", " << scheme.hash.info().name << ", " << words << " words, case " << i;
      }
    }
  }
}

TEST_F(Gpu, ShortAndWideMatrices) {
  const Bytes host = random_.bytes(u64{4} * 4096 * 1300);
  const u8* device = backend().put(host).data();
  for (const Hash hash : {Hash::blake3, Hash::keccak256, Hash::poseidon2_koalabear}) {
    for (const unsigned dropped : {0, 3}) {
      expect_like_cpu(Scheme::plonky3(hash), host, device, {dropped}, [](const u32* p) {
        return std::vector{Matrix::column_major(p, 4095, 257), Matrix::row_major(p, 1024, 1300),
                           Matrix::column_major(p, 16, 513), Matrix::column_major(p, 16, 3)};
      });
    }
  }
}

/// Matrices that share their habits are staged together. The heights give whole bands, and one that is not.
TEST_P(SlicedGpu, EveryWayOfStagingRows) {
  const Bytes host = random_.bytes(1 << 24);
  const u8* device = backend().put(host).data();
  const auto lay_out = [](const u32* cells, unsigned way, u32 element_bytes, u64 leaves, u64 columns) {
    const u64 rows = way == 3 ? 4 * leaves : leaves;
    const u64 gap = way == 4 ? 1 : 0;
    Matrix matrix{.data = reinterpret_cast<const u8*>(cells) + gap * element_bytes,
                  .rows = rows,
                  .columns = columns,
                  .row_stride = static_cast<i64>(way == 0 ? columns * element_bytes : element_bytes),
                  .column_stride = static_cast<i64>(way == 0 ? element_bytes : rows * element_bytes),
                  .element_bytes = element_bytes};
    if (way == 2) return std::has_single_bit(rows) ? matrix.bit_reversed() : matrix.interleaved(4);
    return way == 3 ? matrix.rows_per_leaf(4) : matrix;
  };
  for (const Scheme& scheme :
       {Scheme::plonky3(), Scheme::plonky3(Hash::keccak256), Scheme::plonky3(Hash::poseidon2_sp1),
        Scheme::plain(Hash::shake128), Scheme::plain(Hash::blake2b_256), Scheme::rfc6962(),
        Scheme::winterfell(Hash::blake3, 176), Scheme::stwo()}) {
    for (unsigned round = 0; round < 5 * 3 * 2; ++round) {
      const unsigned way = round % 5;
      const u32 element_bytes = 4U << round / 5 % 3;
      const u64 leaves = round < 15 || !allows(scheme, 580) ? 512 : 580;
      const u64 columns = (300 + random_.below(1000)) / element_bytes;
      const Encoding encoding =
          scheme.hash.info().modulus != 0 ? Encoding::raw : random_.pick({Encoding::raw, Encoding::mersenne31});
      const auto make = [&](const u32* p) {
        std::vector matrices = {lay_out(p, way, element_bytes, leaves, columns).encoded_as(encoding)};
        if (scheme.format != Format::rfc6962 && scheme.format != Format::winterfell)
          matrices.push_back(lay_out(p + 1024, way, element_bytes, leaves, 3).encoded_as(encoding));
        return matrices;
      };
      SCOPED_TRACE(concat(scheme.hash.info().name, ", round ", round, ", ", columns, " columns"));
      if (takes_next()) expect_like_cpu(scheme, host, device, {round % 4}, make);
    }
  }
}

TEST_P(SlicedGpu, FoldedLeaves) {
  Random random(GetParam());
  for (int round = 0; round < 2; ++round) {
    const Sample sample = folded_sample(random, u64{256} * gpu::cards().at(0).multiprocessors);
    SCOPED_TRACE(sample.describe());
    std::string why_not;
    const std::unique_ptr<Backend> host = make_backend("portable", why_not);
    EXPECT_TRUE(backend().get(Built(backend(), sample).nodes) == host->get(Built(*host, sample).nodes));
  }
}

/// Each count has its own band and its own tree of parents, and the example's hash has its own finish.
TEST_P(SlicedGpu, FoldedLeavesOfEveryCountOfChunks) {
  const u64 threads = u64{256} * gpu::cards().at(0).multiprocessors;
  const Bytes host = random_.bytes((threads + u64{7} * 33 * 33) * 1024);
  const u8* device = backend().put(host).data();
  for (u64 chunks = 2; chunks <= 33; ++chunks) {
    const u32 rows = random_.pick({4U, 8U, 16U});
    const u64 columns = (1024 * chunks - random_.below(chunks == 2 ? 600 : 960)) / 4 / rows;
    if (!takes_next()) continue;
    const HashFunction hash = chunks % 3 == 0 ? backend().own_hashes().goldilocks_blake3 : Hash::blake3;
    const u64 trees = chunks % 4 == 0 ? chunks : 1;
    const u64 height = (threads / chunks / trees + 7) * rows;
    expect_like_cpu(Scheme::plonky3(hash), host, device, {.trees = trees}, [&](const u32* p) {
      const Matrix matrix = Matrix::column_major(p, height, columns).rows_per_leaf(rows);
      return std::vector{trees == 1 ? matrix : matrix.repeated_every(static_cast<i64>(height * columns))};
    });
  }
}

/// The shorter a leaf, the higher is the first layer that scratch has room for.
TEST_P(SlicedGpu, FoldedLeavesClimbThroughDroppedLayers) {
  const u64 threads = u64{256} * gpu::cards().at(0).multiprocessors;
  const Bytes host = random_.bytes((threads + 512) * 640);
  const u8* device = backend().put(host).data();
  for (const HashFunction& hash :
       {HashFunction(Hash::blake3_192), HashFunction(Hash::blake2s_256), backend().own_hashes().goldilocks_blake3}) {
    for (const auto& [columns, climbs, dropped] :
         {std::array{20U, 1U, 7U}, {9U, 2U, 4U}, {5U, 3U, 10U}, {2U, 4U, 4U}}) {
      if (!takes_next()) continue;
      const u64 height = 4 * detail::round_up(threads << climbs, 512U);
      expect_like_cpu(Scheme::plain(hash), host, device, {.dropped_layers = dropped}, [&](const u32* p) {
        return std::vector{Matrix::column_major(p, height, columns).rows_per_leaf(4)};
      });
    }
  }
}

/// Pieces of part of a chunk or of several, in loads of each width, with digests that fill their blocks or not.
TEST_P(SlicedGpu, FoldedLeavesInPartitions) {
  const u64 threads = std::bit_ceil(u64{256} * gpu::cards().at(0).multiprocessors);
  const Bytes host = random_.bytes(threads * 1024);
  const u8* device = backend().put(host).data();
  for (const Hash hash : {Hash::blake3, Hash::blake3_192}) {
    for (const auto& [element_bytes, leaf_bytes, piece_bytes] : {std::array{4U, 528U, 100U},
                                                                 {8U, 960U, 240U},
                                                                 {16U, 1024U, 64U},
                                                                 {4U, 1008U, 2000U},
                                                                 {16U, 4032U, 1344U},
                                                                 {8U, 7040U, 3400U},
                                                                 {4U, 16'000U, 1028U}}) {
      if (!takes_next()) continue;
      const u64 height = 4 * threads / std::bit_ceil(detail::ceil_div(leaf_bytes, 1024U));
      expect_like_cpu(Scheme::winterfell(hash, piece_bytes), host, device, {}, [&](const u32* p) {
        const Matrix columns{.data = p,
                             .rows = height,
                             .columns = leaf_bytes / 4 / element_bytes,
                             .row_stride = element_bytes,
                             .column_stride = static_cast<i64>(height * element_bytes),
                             .element_bytes = element_bytes};
        return std::vector{columns.rows_per_leaf(4)};
      });
    }
  }
}

TEST_F(Gpu, ManyRaggedRowsUnderBlake3) { expect_many_ragged_rows_like_cpu(Scheme::plain()); }
TEST_F(Gpu, ManyRaggedRowsUnderKeccak) { expect_many_ragged_rows_like_cpu(Scheme::plain(Hash::keccak256)); }
TEST_F(Gpu, ManyRaggedRowsUnderATag) { expect_many_ragged_rows_like_cpu(Scheme::rfc6962()); }

TEST_F(Gpu, AGraphBuildsAndOpensAgainOnNewData) {
  const OwnStream stream;
  constexpr u64 rows = 1 << 12;
  const Buffer cells = backend().poisoned(rows * 80);
  const auto matrices = [](const u8* bytes) {
    const auto* words = reinterpret_cast<const u32*>(bytes);
    return std::vector{Matrix::column_major(words, rows, 20), Matrix::column_major(words, rows / 32, 50)};
  };
  const Memory<u64> positions = backend().put_all<u64>({0, 0});
  auto plan =
      std::make_unique<Plan>(Scheme::stwo(), shape_of(matrices(cells.data())), PlanOptions{.dropped_layers = 3});
  const Buffer nodes = backend().poisoned(plan->node_bytes());
  const Buffer scratch = backend().poisoned(plan->scratch_bytes());
  const Openings openings{backend().poisoned(2 * plan->row_bytes()), backend().poisoned(2 * plan->path_bytes()),
                          backend().put_all<u32>({9})};
  const Graph graph = capture(stream.get(), [&] {
    gpu::build_async(*plan, matrices(cells.data()), nodes, scratch, stream.get());
    gpu::open_async(*plan, matrices(cells.data()), nodes, {positions}, openings, stream.get());
  });
  plan.reset();

  cudaGraphExec_t executable = nullptr;
  ok(cudaGraphInstantiate(&executable, graph.get()));
  for (int round = 0; round < 3; ++round) {
    const Bytes data = random_.bytes(cells.size());
    const std::vector<u64> asked = {random_.below(rows), random_.below(rows)};
    gpu::copy_async(cells.data(), data.data(), data.size(), stream.get());
    gpu::copy_async(positions.data(), asked.data(), 16, stream.get());
    ok(cudaGraphLaunch(executable, stream.get()));
    const cpu::Tree expected(Scheme::stwo(), matrices(data.data()), {.dropped_layers = 3});
    EXPECT_TRUE(std::ranges::equal(gpu::download(nodes, stream.get()), expected.nodes()));
    EXPECT_TRUE(make_proof(expected.plan(), asked, backend().get(openings.rows), backend().get(openings.paths)) ==
                expected.open(asked));
  }
  ok(cudaGraphExecDestroy(executable));
}

TEST_F(Gpu, LaunchesDoNotGrowWithTheNumberOfTrees) {
  const OwnStream stream;
  const Matrix leaves = Matrix::row_major(backend().poisoned(u64{64} << 12).data(), 1 << 12, 32).repeated_every(32);
  const Buffer nodes = backend().poisoned(Plan(Scheme::counted(), shape_of(leaves), {.trees = 1000}).node_bytes());
  const auto launches = [&](u64 trees) {
    const Graph graph = capture(stream.get(), [&] {
      gpu::build_async(Plan(Scheme::counted(), shape_of(leaves), {.trees = trees}), leaves, nodes, {}, stream.get());
    });
    std::size_t count = 0;
    ok(cudaGraphGetNodes(graph.get(), nullptr, &count));
    return count;
  };
  for (const u64 trees : {1, 10, 100, 1000}) EXPECT_LE(launches(trees), 6) << trees;
}

TEST_F(Gpu, DevicePinnedManagedAndPageableMemory) {
  const OwnStream stream;
  const Stored leaves = packed_rows(random_, 8, 40);
  const Proof expected = Oracle(Scheme::counted(), leaves.rows).proof({5});
  const auto prove = [&](const void* memory) {
    return gpu::Tree(Scheme::counted(), Matrix::row_major(static_cast<const u8*>(memory), 8, 40), stream.get())
        .open({5});
  };
  void* pinned = nullptr;
  void* managed = nullptr;
  ok(cudaMallocHost(&pinned, 320));
  ok(cudaMallocManaged(&managed, 320));
  for (void* memory : {static_cast<void*>(backend().poisoned(320).data()), pinned, managed}) {
    ok(cudaMemcpy(memory, leaves.memory.data(), 320, cudaMemcpyDefault));
    ok(cudaDeviceSynchronize());
    EXPECT_EQ(prove(memory), expected);
  }
  ok(cudaFreeHost(pinned));
  ok(cudaFree(managed));
  EXPECT_REFUSED(prove(leaves.memory.data()),
                 "a matrix must be in device, managed or pinned memory, not in pageable host memory");

  const Matrix matrix = leaves.place(backend());
  const Plan plan(Scheme::plain(), shape_of(matrix));
  Bytes host_nodes(plan.node_bytes());
  EXPECT_REFUSED(gpu::build_async(plan, matrix, host_nodes, {}, stream.get()), "the nodes must be in device");
  EXPECT_REFUSED(gpu::build_async(plan, matrix, {backend().poisoned(500).data() + 4, 496}, {}, stream.get()),
                 "multiple of 16 bytes");
}

TEST_F(Gpu, BuildsKeepTheirPlaceInTheStream) {
  const OwnStream stream;
  constexpr u64 bytes = 1 << 20;
  const gpu::DeviceBuffer slow(64 * bytes, stream.get());
  const Matrix leaves = Matrix::chunks({slow.data() + 63 * bytes, bytes}, 256);
  const Plan plan(Scheme::counted(), shape_of(leaves));
  const gpu::DeviceBuffer nodes(plan.node_bytes(), stream.get());
  const gpu::DeviceBuffer roots(u64{1000} * 32, stream.get());
  Bytes expected;
  std::array<Bytes, 3> known;
  for (u8 fill = 0; fill < 3; ++fill) {
    const Bytes filled(bytes, fill);
    known[fill] = cpu::Tree(Scheme::counted(), Matrix::chunks(filled, 256)).commitment().root;
  }
  for (u64 round = 0; round < 1000; ++round) {
    ok(cudaMemsetAsync(slow.data(), static_cast<int>(round % 3), slow.size(), stream.get()));
    gpu::build_async(plan, leaves, nodes, {}, stream.get());
    ok(cudaMemsetAsync(slow.data() + 63 * bytes, 0xee, bytes, stream.get()));
    gpu::copy_async(roots.data() + 32 * round, plan.cap(nodes).data(), 32, stream.get());
    expected = expected + known[round % 3];
  }
  EXPECT_TRUE(gpu::download(roots, stream.get()) == expected);
}

TEST_F(Gpu, ThreadsOnTheirOwnStreamsShareNothing) {
  std::atomic<int> right = 0;
  std::vector<std::jthread> threads;
  for (u64 thread = 0; thread < 8; ++thread) {
    const Sample sample{Scheme::stwo(), {packed_rows(random_, 1024, 8), packed_rows(random_, 16, 100 + 4 * thread)}};
    const std::vector<Matrix> sources = sample.place(backend());
    ok(cudaDeviceSynchronize());
    threads.emplace_back([&right, sources, root = sample.oracle().root()] {
      const OwnStream stream;
      for (int round = 0; round < 50; ++round)
        right += gpu::Tree(Scheme::stwo(), sources, stream.get()).commitment().root == root ? 1 : 0;
    });
  }
  threads.clear();
  EXPECT_EQ(right, 8 * 50);
}

TEST_F(Gpu, ARaggedRowOutsideItsViewIsNotHashedAndFailsTheTree) {
  const auto ragged = [&](const Bytes& beyond, u64 end) {
    return Matrix::ragged({backend().put(Bytes(16, 1) + beyond).data(), 16}, backend().put_all<const u64>({0, 8, end}));
  };
  EXPECT_EQ(Built(backend(), Scheme::plain(), {ragged(Bytes(32, 0x5e), 48)}).commitment(),
            Built(backend(), Scheme::plain(), {ragged({}, 8)}).commitment());
  const gpu::Tree tree(Scheme::plain(), ragged(Bytes(32, 0x5e), 48), cudaStreamLegacy);
  EXPECT_REFUSED(tree.commitment(), "ragged row 1");
  EXPECT_REFUSED(tree.open({0}), "ragged row 1");
  EXPECT_EQ(gpu::Tree(Scheme::plain(), ragged({}, 16), cudaStreamLegacy).open({1}).leaves[0], Bytes(8, 1));
}

TEST_F(Gpu, BatchesCanBeCaptured) {
  const OwnStream stream;
  const Built built(backend(), {Scheme::plain(), {packed_rows(random_, 300, 100), packed_rows(random_, 300, 60)}});
  ColumnBatches batches(built.plan);
  const Buffer states = backend().poisoned(batches.state_bytes());
  const Buffer nodes = backend().poisoned(built.plan.node_bytes());
  const auto enqueue = [&] {
    for (const unsigned matrix : {0, 1})
      gpu::absorb_async(batches, {built.sources[matrix], 0, matrix}, states, nodes, stream.get());
    gpu::build_async(batches, {}, nodes, stream.get());
  };
  run_graph(capture(stream.get(), enqueue), stream.get());
  EXPECT_TRUE(backend().get(nodes) == backend().get(built.nodes));
}

TEST_F(Gpu, MissingCodeNamesTheCardAndTheCure) {
  try {
    ok(cudaErrorNoKernelImageForDevice);
    ADD_FAILURE() << "the error was passed over";
  } catch (const DeviceError& error) {
    const gpu::Card card = gpu::cards().at(0);
    EXPECT_TRUE(mentions(error.what(), concat("none for the ", card.name, " (sm_", card.architecture, ")")));
    EXPECT_TRUE(mentions(error.what(), "CMAKE_CUDA_ARCHITECTURES"));
  }
}

class LargeGpu : public Gpu {
 protected:
  void SetUp() override {
    Gpu::SetUp();
    if (!IsSkipped() && !HasFailure() && free_memory() < u64{20} << 30)
      GTEST_SKIP() << "this needs 20 GiB of device memory";
  }
};

TEST_F(LargeGpu, ColumnStridesPast32Bits) {
  const OwnStream stream;
  const std::vector<u32> packed = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const Commitment expected = cpu::Tree(Scheme::plain(), Matrix::column_major(packed, 4, 3)).commitment();
  for (const u64 stride : {(u64{1} << 30) - 1, u64{1} << 30, u64{1} << 31}) {
    const gpu::DeviceBuffer memory(4 * (2 * stride + 4), stream.get());
    auto* cells = reinterpret_cast<u32*>(memory.data());
    for (u64 column = 0; column < 3; ++column)
      gpu::copy_async(cells + column * stride, &packed[4 * column], 16, stream.get());
    const Matrix spread = Matrix::strided(cells, 4, 3, 1, static_cast<i64>(stride));
    EXPECT_EQ(gpu::Tree(Scheme::plain(), spread, stream.get()).commitment(), expected);
    gpu::copy_async(cells + 2 * stride + 3, packed.data(), 4, stream.get());
    EXPECT_NE(gpu::Tree(Scheme::plain(), spread, stream.get()).commitment(), expected);
  }
}

TEST_F(LargeGpu, AColumnMajorMatrixOfMoreThanTwoTo32Elements) {
  // Each column begins one cell after the last on the CPU, and is a copy of those cells on the GPU.
  constexpr u64 rows = (1 << 23) + 5;
  constexpr u64 columns = 515;
  const Bytes host = random_.bytes(4 * (rows + columns));
  const u8* source = backend().put(host).data();
  ok(cudaDeviceSynchronize());
  const OwnStream stream;
  const gpu::DeviceBuffer memory(4 * rows * columns, stream.get());
  for (u64 column = 0; column < columns; ++column)
    gpu::copy_async(memory.data() + 4 * rows * column, source + 4 * column, 4 * rows, stream.get());
  for (const unsigned dropped : {0, 5}) {
    expect_like_cpu(Scheme::plonky3(), host, memory.data(), {dropped}, [&](const u32* cells) {
      return std::vector{static_cast<const void*>(cells) == host.data() ? Matrix::strided(cells, rows, columns, 1, 1)
                                                                        : Matrix::column_major(cells, rows, columns)};
    });
  }
}

}  // namespace
}  // namespace merklize::test
