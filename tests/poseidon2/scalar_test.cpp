// Poseidon2 on one word at a time, against the provers' own answers and against the oracle.
#include <bit>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

#include "poseidon2/subjects.hpp"

namespace merklize::test {
namespace {

const nlohmann::json& answers() {
  static const auto data = std::filesystem::path(__FILE__).parent_path() / "../../data";
  static const auto all = nlohmann::json::parse(std::ifstream(data / "poseidon2-answers.json"));
  return all;
}

std::string hex_of(const FieldDigest& digest) {
  std::string text;
  for (const u32 word : digest.items) {
    for (unsigned digit = 0; digit < 8; ++digit) text += "0123456789abcdef"[word >> 4 * (digit ^ 1) & 15];
  }
  return text;
}

template <class Set>
void expect_known_permutation(const char* name, u32 first, u32 first_partial, u32 last) {
  SCOPED_TRACE(name);
  constexpr poseidon2::Outline outline = poseidon2::outline_of<Set>;
  const poseidon2::RoundConstants& constants = Set::parameters.round_constants;
  EXPECT_EQ(constants[0], first);
  EXPECT_EQ(constants[4 * outline.width], first_partial);
  EXPECT_EQ(constants[8 * outline.width + outline.partial_rounds - 1], last);

  const nlohmann::json& answer = answers().at("permutations").at(name);
  typename DullPermutation<Set>::State state{};
  for (unsigned i = 0; i < outline.width; ++i) state[i] = answer.at("input").at(i);
  state = DullPermutation<Set>().of_values(state);
  EXPECT_EQ(nlohmann::json(state.items), answer.at("output"));
}

// This vouches for the oracle, to which every arithmetic is then held.
TEST(Poseidon2, HasTheProversConstantsAndPermutations) {
  expect_known_permutation<poseidon2::BabyBear16>("bb16", 1774958255, 1518359488, 1619482808);
  expect_known_permutation<poseidon2::BabyBear24>("bb24", 262278199, 497520322, 1380248020);
  expect_known_permutation<poseidon2::KoalaBear16>("kb16", 2128964168, 1423960925, 879151050);
  expect_known_permutation<poseidon2::KoalaBear24>("kb24", 487143900, 328586442, 681266718);
  expect_known_permutation<poseidon2::Sp1>("sp1", 2128964168, 1423960925, 879151050);
  expect_known_permutation<poseidon2::Risc0>("risc0", 262278199, 497520322, 1380248020);
  EXPECT_EQ(poseidon2::Risc0::parameters.diagonal[0], 0x409133f0U);
  EXPECT_EQ(poseidon2::Risc0::parameters.diagonal[23], 0x36c0e388U);
}

template <class H>
void expect_known_sponges(const char* name) {
  const nlohmann::json& digests = answers().at("sponges").at(name);
  EXPECT_GE(digests.size(), 3U);
  for (const auto& [count, digest] : digests.items()) {
    std::vector<u32> row(std::stoul(count));
    for (u64 i = 0; i < row.size(); ++i) row[i] = (i << 32) % H::modulus;
    EXPECT_EQ(hex_of(leaf_of<H>(row.data(), row.size())), digest.template get<std::string>())
        << name << " of " << count;
  }
}

TEST(Poseidon2, GivesTheProversLeaves) {
  expect_known_sponges<hash::Poseidon2BabyBear>("poseidon2-babybear");
  expect_known_sponges<hash::Poseidon2BabyBear24>("poseidon2-babybear-24");
  expect_known_sponges<hash::Poseidon2KoalaBear>("poseidon2-koalabear");
  expect_known_sponges<hash::Poseidon2KoalaBear24>("poseidon2-koalabear-24");
  expect_known_sponges<hash::Poseidon2Sp1>("poseidon2-sp1");
  expect_known_sponges<hash::Poseidon2Risc0>("poseidon2-risc0");
}

TEST(Poseidon2, SealsARootAsSp1Does) {
  using Dull = DullPermutation<poseidon2::Sp1>;
  ASSERT_FALSE(answers().at("sp1_commitments").empty());
  for (const nlohmann::json& answer : answers().at("sp1_commitments")) {
    const u32 rows = answer.at("height");
    const Array<u32, 2> shape{Dull::word_of(std::countr_zero(rows)), Dull::word_of(answer.at("columns"))};
    const std::string text = answer.at("root");
    FieldDigest root{};
    for (unsigned i = 0; i < 32; ++i) root[i / 4] |= std::stoul(text.substr(2 * i, 2), nullptr, 16) << 8 * (i % 4);
    const FieldDigest sealed = hash::Poseidon2Sp1().node(root, leaf_of<hash::Poseidon2Sp1>(shape.items, 2));
    EXPECT_EQ(hex_of(sealed), answer.at("commitment").get<std::string>());
  }
}

template <class Arithmetic, bool Unrolled = false>
void expect_dull_permutations() {
  using Dull = DullPermutation<typename Arithmetic::Set>;
  const std::vector<u32> states = test_states(Dull::width, Dull::p, 3000);
  for (u64 at = 0; at < states.size(); at += Dull::width) {
    typename Dull::State words;
    std::memcpy(&words, &states[at], sizeof words);
    const auto expected = Dull().of_words(words);
    permute_words<Arithmetic>(poseidon2::WholeState<Arithmetic, Unrolled>(), words);
    ASSERT_TRUE(words == expected) << "state " << at / Dull::width;
  }
}

template <class Set>
class Poseidon2Set : public testing::Test {};
TYPED_TEST_SUITE(Poseidon2Set, Poseidon2Sets);

TYPED_TEST(Poseidon2Set, IntegersMatchTheOracle) { expect_dull_permutations<poseidon2::Integers<TypeParam>>(); }

TYPED_TEST(Poseidon2Set, QuotientsMatchTheOracle) {
  expect_dull_permutations<poseidon2::Quotients<TypeParam>>();
  expect_dull_permutations<poseidon2::Quotients<TypeParam>, true>();
}

#ifdef __x86_64__
TYPED_TEST(Poseidon2Set, QuotientsSurviveFlushingToZero) {
  const unsigned before = _mm_getcsr();
  _mm_setcsr(before | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
  const volatile double subnormal = 0x1p-1060;
  EXPECT_EQ(std::bit_cast<u64>(subnormal * 3), 0U);
  expect_dull_permutations<poseidon2::Quotients<TypeParam>>();
  _mm_setcsr(before);
}
#endif

// An estimate that is too large would show first where a product is just short of a multiple of p.
TYPED_TEST(Poseidon2Set, QuotientsAreExactUpToTheirBounds) {
  using Quotients = poseidon2::Quotients<TypeParam>;
  using Bounds = poseidon2::QuotientBounds<TypeParam>;
  constexpr poseidon2::Field field{Quotients::p};
  constexpr u64 p = field.p;
  const u32 root_of_minus_one = field.power(p == poseidon2::baby_bear ? 31 : 3, (p - 1) / 4);
  ASSERT_EQ(field.power(root_of_minus_one, 2), p - 1);
  for (const u64 rest : {u64{0}, u64{1}, u64{root_of_minus_one}, p - root_of_minus_one, p - 1}) {
    for (u64 x = rest; static_cast<double>(x) <= Bounds::boxed; x += p) {
      const u32 boxed = Quotients::word(Quotients::box(Quotients::from_integer(x), p - 1));
      ASSERT_EQ(boxed % p, field.add(field.power(rest, Bounds::outline.degree), p - 1)) << x;
    }
    for (u64 multiple = (u64{1} << 52) / p - 1; multiple > 0; multiple = multiple * 7 / 8)
      ASSERT_EQ(Quotients::canonical(Quotients::word(Quotients::reduce(multiple * p + rest))), rest) << multiple;
  }
}

struct NearTheTop {
  static constexpr poseidon2::Parameters parameters{{2145983687, 16, 3, 20, poseidon2::Block::a},
                                                    {5, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16},
                                                    1,
                                                    arbitrary_constants()};
};

TEST(Poseidon2, APrimeTooLargeForQuotientsGetsIntegers) {
  using H = hash::Poseidon2<NearTheTop>;
  static_assert(!poseidon2::QuotientBounds<NearTheTop>::hold);
  expect_dull_permutations<poseidon2::Integers<NearTheTop>>();
  const std::vector<u32> words = awkward_words(16, H::modulus);
  EXPECT_TRUE(node_of<H::OnFastDoubles>(words.data()) == node_of<H>(words.data()));
  EXPECT_TRUE(node_of<decltype(H().unrolled_on_fast_doubles())>(words.data()) == node_of<H>(words.data()));
}

template <class H>
class Poseidon2Hash : public testing::Test {};
TYPED_TEST_SUITE(Poseidon2Hash, Poseidon2Hashes);

TYPED_TEST(Poseidon2Hash, LeavesOfEveryLengthMatchTheOracle) {
  const std::vector<u32> words = awkward_words(200, TypeParam::modulus);
  for (unsigned count = 0; count <= 66; ++count) {
    const u32* row = &words[2 * count];
    const FieldDigest expected = DullHash<TypeParam>::leaf(row, count);
    EXPECT_TRUE(leaf_of<TypeParam>(row, count) == expected) << count;
    EXPECT_TRUE(leaf_of<typename TypeParam::OnFastDoubles>(row, count) == expected) << count;
  }
}

TYPED_TEST(Poseidon2Hash, NodesMatchTheOracle) {
  const std::vector<u32> pairs = test_states(16, TypeParam::modulus, 1000);
  for (u64 at = 0; at < pairs.size(); at += 16) {
    const FieldDigest expected = DullHash<TypeParam>::node(&pairs[at]);
    ASSERT_TRUE(node_of<TypeParam>(&pairs[at]) == expected) << at / 16;
    ASSERT_TRUE(node_of<typename TypeParam::OnFastDoubles>(&pairs[at]) == expected) << at / 16;
  }
}

TYPED_TEST(Poseidon2Hash, OnlyWholeElementsBelowTheModulusAreCanonical) {
  constexpr u32 p = TypeParam::modulus;
  Array<u8, 13> storage{};
  u8* unaligned = &storage[1];
  for (unsigned size = 0; size <= 12; ++size) EXPECT_EQ(TypeParam::is_canonical(unaligned, size), size % 4 == 0);
  for (unsigned place = 0; place < 3; ++place) {
    for (const u32 word : {p, p + 1, ~0U, 0U, p - 1}) {
      std::memcpy(unaligned + 4 * place, &word, 4);
      EXPECT_EQ(TypeParam::is_canonical(unaligned, 12), word < p) << word << " at " << place;
    }
  }
}

}  // namespace
}  // namespace merklize::test
