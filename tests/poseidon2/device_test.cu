// Poseidon2 on a GPU, by single threads and by teams, against the oracle. It is built with and without fast math.
#include <cstdlib>
#include <memory>
#include <string_view>

#include "poseidon2/subjects.hpp"

namespace merklize::test {
namespace {

constexpr unsigned block_threads = 128;

class WithGpu : public testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0) return;
    const char* required = std::getenv("MERKLIZE_REQUIRE_GPU");  // NOLINT(concurrency-mt-unsafe): there is one thread
    ASSERT_FALSE(required != nullptr && std::string_view(required) == "1") << "there is no GPU";
    GTEST_SKIP() << "there is no GPU";
  }
};

template <class T>
class DeviceCopy {
 public:
  explicit DeviceCopy(const std::vector<T>& items) : count_(items.size()) {
    T* memory = nullptr;
    EXPECT_EQ(cudaMalloc(&memory, count_ * sizeof(T)), cudaSuccess);
    memory_.reset(memory);
    EXPECT_EQ(cudaMemcpy(memory, items.data(), count_ * sizeof(T), cudaMemcpyHostToDevice), cudaSuccess);
  }

  [[nodiscard]] T* get() const { return memory_.get(); }

  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> items(count_);
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    EXPECT_EQ(cudaMemcpy(items.data(), get(), count_ * sizeof(T), cudaMemcpyDeviceToHost), cudaSuccess);
    return items;
  }

 private:
  u64 count_;
  std::unique_ptr<T, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

__device__ u64 thread_index() { return u64{blockIdx.x} * blockDim.x + threadIdx.x; }

/// Each thread checks the share of the state that the holder gives it.
template <class Arithmetic, class Holder, class State>
__device__ bool permutes_to(const State& input, const State& expected) {
  const Holder holder;
  Array<u32, State::size / Holder::threads> words;
  for (unsigned i = 0; i < words.size; ++i) words[i] = input[holder.element(i)];
  permute_words<Arithmetic>(holder, words);
  bool is_right = true;
  for (unsigned i = 0; i < words.size; ++i) is_right = is_right && words[i] == expected[holder.element(i)];
  return is_right;
}

template <class Arithmetic, unsigned Threads>
using HolderOf =
    std::conditional_t<Threads == 1, poseidon2::WholeState<Arithmetic>, poseidon2::SpreadState<Arithmetic, Threads>>;

/// Counts the threads that integers and that quotients leave right. After the given states come random ones.
template <class Set, unsigned Threads>
__global__ void count_right(const __grid_constant__ DullPermutation<Set> dull, const u32* states, u64 given,
                            u32* right) {
  using Dull = DullPermutation<Set>;
  using Integers = poseidon2::Integers<Set>;
  using Quotients = poseidon2::Quotients<Set>;
  const u64 index = thread_index() / Threads;
  typename Dull::State input;
  for (unsigned i = 0; i < Dull::width; ++i) {
    const u64 at = index * Dull::width + i;
    input[i] = index < given ? states[at] : static_cast<u32>(random_bits(at));
  }
  const auto expected = dull.of_words(input);
  const int integers = __syncthreads_count(permutes_to<Integers, HolderOf<Integers, Threads>>(input, expected));
  bool is_right = permutes_to<Quotients, HolderOf<Quotients, Threads>>(input, expected);
  if constexpr (Threads == 1 && Dull::width == 16)
    is_right = is_right && permutes_to<Quotients, poseidon2::WholeState<Quotients, true>>(input, expected);
  const int quotients = __syncthreads_count(is_right);
  if (threadIdx.x < 2) atomicAdd(&right[threadIdx.x], threadIdx.x == 0 ? integers : quotients);
}

template <class Set, unsigned Threads>
void expect_dull_permutations(u32 count) {
  using Dull = DullPermutation<Set>;
  constexpr unsigned given = 1 << 14;
  const DeviceCopy<u32> states(test_states(Dull::width, Dull::p, given));
  const DeviceCopy<u32> right({0, 0});
  count_right<Set, Threads><<<count * Threads / block_threads, block_threads>>>({}, states.get(), given, right.get());
  EXPECT_EQ(right.read(), std::vector<u32>(2, count * Threads)) << "in teams of " << Threads;
}

template <class Set>
class Poseidon2SetOnGpu : public WithGpu {};
TYPED_TEST_SUITE(Poseidon2SetOnGpu, Poseidon2Sets);

// The six built-in sets together make over 10^9 permutations. Nearly all of the time is the oracle's.
TYPED_TEST(Poseidon2SetOnGpu, RandomPermutationsMatchTheOracle) { expect_dull_permutations<TypeParam, 1>(160 << 20); }

TYPED_TEST(Poseidon2SetOnGpu, TeamsMatchTheOracle) {
  expect_dull_permutations<TypeParam, 4>(1 << 20);
  expect_dull_permutations<TypeParam, 8>(1 << 20);
}

// Row i begins at word 16 * i. Its leaf is digest 2 * i, and the node of its first sixteen words is the next.
template <class H>
__global__ void hash_alone(const u32* words, unsigned count, FieldDigest* digests) {
  const u64 i = thread_index();
  digests[2 * i] = leaf_of<H>(words + 16 * i, count);
  digests[2 * i + 1] = node_of<H>(words + 16 * i);
}

template <class H>
__global__ void hash_in_teams(const u32* words, unsigned count, FieldDigest* digests) {
  const typename H::Team team;
  const u64 i = thread_index() / H::Team::threads;
  const u32* row = words + 16 * i;
  team.store(reinterpret_cast<u8*>(&digests[2 * i]), team.leaf([&](u32 at) { return row[at]; }, 4 * count));
  team.store(reinterpret_cast<u8*>(&digests[2 * i + 1]), team.node(reinterpret_cast<const u8*>(row)));
}

template <class H>
class Poseidon2HashOnGpu : public WithGpu {};
TYPED_TEST_SUITE(Poseidon2HashOnGpu, Poseidon2Hashes);

TYPED_TEST(Poseidon2HashOnGpu, LeavesAndNodesMatchTheOracle) {
  using Fast = typename TypeParam::OnFastDoubles;
  constexpr unsigned rows = 32;
  constexpr unsigned longest = 50;
  const std::vector<u32> words = awkward_words(16 * rows + longest, TypeParam::modulus);
  const DeviceCopy<u32> on_device(words);
  for (unsigned count = 0; count <= longest; ++count) {
    std::vector<FieldDigest> expected;
    for (unsigned i = 0; i < rows; ++i) {
      expected.push_back(DullHash<TypeParam>::leaf(&words[16 * i], count));
      expected.push_back(DullHash<TypeParam>::node(&words[16 * i]));
    }
    const auto matches = [&](void (*kernel)(const u32*, unsigned, FieldDigest*), unsigned threads) {
      const DeviceCopy<FieldDigest> digests(std::vector<FieldDigest>(expected.size(), FieldDigest{~0U}));
      kernel<<<threads, rows>>>(on_device.get(), count, digests.get());
      return digests.read() == expected;
    };
    EXPECT_TRUE(matches(hash_alone<TypeParam>, 1)) << count;
    EXPECT_TRUE(matches(hash_alone<Fast>, 1)) << count;
    EXPECT_TRUE(matches(hash_in_teams<TypeParam>, TypeParam::Team::threads)) << count;
    EXPECT_TRUE(matches(hash_in_teams<Fast>, Fast::Team::threads)) << count;
  }
}

}  // namespace
}  // namespace merklize::test
