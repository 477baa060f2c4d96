// Poseidon2 on a CPU's vectors, against the oracle.
#include "merklize/detail/cpu/lanes.hpp"
#include "poseidon2/subjects.hpp"

namespace merklize::test {
namespace {

/// Fills the words from `count` words of each lane's row, and then with zeros. Rows are `stride` words apart.
template <class Word, unsigned Size>
MERKLIZE_INLINE void gather(Array<Word, Size>& words, const u32* rows, unsigned stride, unsigned count) {
  for (unsigned i = 0; i < Size * Word::count; ++i)
    words[i % Size].raw[i / Size] = i % Size < count ? rows[i / Size * stride + i % Size] : 0;
}

template <class Word, unsigned Size>
MERKLIZE_INLINE void scatter(const Array<Word, Size>& words, Array<u32, Size>* to) {
  for (unsigned i = 0; i < Size * Word::count; ++i) to[i / Size][i % Size] = words[i % Size].raw[i / Size];
}

template <class Set>
struct Permutations {
  using Dull = DullPermutation<Set>;
  using Output = typename Dull::State;
  static constexpr unsigned stride = Dull::width;
  static constexpr u32 p = Dull::p;

  static Output expected(const u32* row) {
    Output state;
    std::memcpy(&state, row, sizeof state);
    return Dull().of_words(state);
  }

  template <class Word>
  MERKLIZE_INLINE static void run(const u32* rows, Output* outputs) {
    using Arithmetic = poseidon2::Integers<Set, Word>;
    Array<Word, stride> words{};
    gather(words, rows, stride, stride);
    permute_words<Arithmetic>(poseidon2::WholeState<Arithmetic>(), words);
    scatter(words, outputs);
  }
};

/// The parent of a leaf that ends in a short group, and of the row's first words.
template <class H>
struct LeavesAndNodes {
  using Output = FieldDigest;
  static constexpr unsigned stride = 19;
  static constexpr u32 p = H::modulus;

  static Output expected(const u32* row) {
    Output right;
    std::memcpy(&right, row, sizeof right);
    return DullHash<H>::node(hash::join<16>(DullHash<H>::leaf(row, stride), right).items);
  }

  template <class Word>
  MERKLIZE_INLINE static void run(const u32* rows, Output* outputs) {
    Array<Word, 8> right{};
    gather(right, rows, stride, 8);
    auto read = [&](auto& block, u32 bytes) __attribute__((always_inline)) {
      gather(block, rows, stride, bytes / 4);
      rows += bytes / 4;
    };
    scatter(H().node(H().template leaf<Word>(read, 4 * stride), right), outputs);
  }
};

template <class Job>
void run_portable(const u32* rows, typename Job::Output* outputs) {
  Job::template run<detail::Lanes<u32, 16>>(rows, outputs);
}

#ifdef __x86_64__
template <class Job>
[[gnu::target("avx2")]] void run_avx2(const u32* rows, typename Job::Output* outputs) {
  Job::template run<detail::Lanes<u32, 32>>(rows, outputs);
}

template <class Job>
[[gnu::target("avx512f")]] void run_avx512(const u32* rows, typename Job::Output* outputs) {
  Job::template run<detail::Lanes<u32, 64>>(rows, outputs);
}
#endif

/// The rows slide along by one at a time, so that each passes through every lane.
template <class Job>
void expect_in_every_lane(unsigned lanes, void (*run)(const u32*, typename Job::Output*)) {
  constexpr unsigned count = 1500;
  std::vector<u32> rows = awkward_words(lanes * Job::stride, Job::p);
  for (const u32 word : test_states(Job::stride, Job::p, count - lanes)) rows.push_back(word);
  std::vector<typename Job::Output> expected(count);
  for (unsigned i = 0; i < count; ++i) expected[i] = Job::expected(&rows[i * Job::stride]);
  std::vector<typename Job::Output> outputs(lanes);
  for (unsigned first = 0; first + lanes <= count; ++first) {
    run(&rows[first * Job::stride], outputs.data());
    ASSERT_TRUE(std::equal(outputs.begin(), outputs.end(), &expected[first])) << "from row " << first;
  }
}

template <class Job>
class Poseidon2Lanes : public testing::Test {};
using Jobs = testing::Types<Permutations<poseidon2::BabyBear16>, Permutations<poseidon2::BabyBear24>,
                            Permutations<poseidon2::KoalaBear16>, Permutations<poseidon2::KoalaBear24>,
                            Permutations<poseidon2::Sp1>, Permutations<poseidon2::Risc0>, Permutations<Strained>,
                            LeavesAndNodes<hash::Poseidon2KoalaBear>>;
TYPED_TEST_SUITE(Poseidon2Lanes, Jobs);

TYPED_TEST(Poseidon2Lanes, PortableVectorsMatchTheOracle) {
  expect_in_every_lane<TypeParam>(4, run_portable<TypeParam>);
}

#ifdef __x86_64__
TYPED_TEST(Poseidon2Lanes, Avx2MatchesTheOracle) {
  if (!__builtin_cpu_supports("avx2")) GTEST_SKIP() << "this processor has no AVX2";
  expect_in_every_lane<TypeParam>(8, run_avx2<TypeParam>);
}

TYPED_TEST(Poseidon2Lanes, Avx512MatchesTheOracle) {
  if (!__builtin_cpu_supports("avx512f")) GTEST_SKIP() << "this processor has no AVX-512";
  expect_in_every_lane<TypeParam>(16, run_avx512<TypeParam>);
}
#endif

}  // namespace
}  // namespace merklize::test
