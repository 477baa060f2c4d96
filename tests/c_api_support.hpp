// What the tests of the C API share.
#pragma once

#include <algorithm>

#include "c/describe.hpp"
#include "merklize/cpu.hpp"
#include "merklize/merklize.h"
#include "support/sample.hpp"

namespace merklize::test {

using c::describe;
using c::Description;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

#define ASSERT_OK(call) ASSERT_EQ(call, MERKLIZE_OK) << merklize_message()
#define EXPECT_OK(call) EXPECT_EQ(call, MERKLIZE_OK) << merklize_message()
#define EXPECT_BAD(call, words) EXPECT_TRUE(failed_with(call, MERKLIZE_BAD_ARGUMENT, words))

inline testing::AssertionResult failed_with(merklize_status status, merklize_status expected,
                                            const std::string& words) {
  if (status != expected) return testing::AssertionFailure() << "status " << status << ": " << merklize_message();
  return mentions(merklize_message(), words);
}

struct CPlan {
  explicit CPlan(const Description& described) {
    merklize_plan* made = nullptr;
    EXPECT_OK(merklize_plan_create_with(&described.scheme, described.options.get(), described.shape.data(),
                                        described.shape.size(), &made, &sizes));
    plan.reset(made);
  }

  Owned<merklize_plan> plan{nullptr, merklize_plan_destroy};
  merklize_sizes sizes{};
};

inline merklize_status try_to_plan(const Description& described) {
  merklize_plan* plan = nullptr;
  merklize_sizes sizes{};
  const merklize_status status = merklize_plan_create_with(
      &described.scheme, described.options.get(), described.shape.data(), described.shape.size(), &plan, &sizes);
  merklize_plan_destroy(plan);
  return status;
}

inline Bytes part_of(const merklize_proof* proof, u32 part) {
  const void* data = nullptr;
  u64 bytes = 0;
  EXPECT_OK(merklize_proof_get(proof, part, &data, &bytes));
  return {static_cast<const u8*>(data), static_cast<const u8*>(data) + bytes};
}

inline std::vector<u64> numbers_in(const merklize_proof* proof, u32 part) {
  const Bytes bytes = part_of(proof, part);
  std::vector<u64> numbers(bytes.size() / sizeof(u64));
  std::ranges::copy(bytes, Buffer(numbers).data());
  return numbers;
}

inline void expect_leaves(const merklize_proof* proof, const Proof& expected) {
  Bytes joined;
  std::vector<u64> lengths;
  for (const Bytes& leaf : expected.leaves) {
    joined = std::move(joined) + leaf;
    lengths.push_back(leaf.size());
  }
  if (std::ranges::min(lengths) == std::ranges::max(lengths)) lengths.clear();
  EXPECT_EQ(numbers_in(proof, MERKLIZE_INDICES), expected.indices);
  EXPECT_EQ(part_of(proof, MERKLIZE_LEAVES), joined);
  EXPECT_EQ(numbers_in(proof, MERKLIZE_LEAF_LENGTHS), lengths);
}

/// Takes the handle. It sends each part to a verifier's own handle, which must then be valid until any byte changes.
inline void expect_proof(merklize_proof* made, const Proof& expected, const merklize_commitment& commitment,
                         const merklize_options* options) {
  const Owned<merklize_proof> proof(made, merklize_proof_destroy);
  expect_leaves(made, expected);
  EXPECT_EQ(part_of(made, MERKLIZE_SIBLINGS), expected.siblings);
  EXPECT_EQ(part_of(made, MERKLIZE_BATCH_PROOF), expected.batch_proof.value_or(Bytes()));
  merklize_proof* received = nullptr;
  ASSERT_OK(merklize_proof_create(&received));
  const Owned<merklize_proof> owner(received, merklize_proof_destroy);
  EXPECT_EQ(merklize_verify_proof(&commitment, options, received, nullptr), MERKLIZE_INVALID_PROOF);
  const auto send = [&](u32 part, const Bytes& bytes) {
    EXPECT_OK(merklize_proof_set(received, part, bytes.data(), bytes.size()));
  };
  for (u32 part = 0; part <= MERKLIZE_LEAF_LENGTHS; ++part) send(part, part_of(made, part));
  EXPECT_OK(merklize_verify_proof(&commitment, options, received, nullptr));
  for (u32 part = 0; part <= MERKLIZE_LEAF_LENGTHS; ++part) {
    send(part, part_of(made, part) + Bytes{2});
    EXPECT_EQ(merklize_verify_proof(&commitment, options, received, nullptr), MERKLIZE_INVALID_PROOF) << part;
    send(part, part_of(made, part));
  }
}

class ThroughCApi : public OnEveryBackend {
 protected:
  static merklize_place place() { return {GetParam() == "gpu" ? 1U : 0U, 2, nullptr}; }

  Random random_{8};
};

/// The C API has no choice of vectors, so one CPU backend is enough.
#define MERKLIZE_ON_BOTH_DEVICES(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("portable", "gpu"), [](const auto& test) { return test.param; })

}  // namespace merklize::test
