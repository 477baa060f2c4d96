// One interface over the GPU and each of the CPU's vector widths, so that one test serves them all.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "merklize/batches.hpp"
#include "merklize/device.hpp"
#include "own_hash/hashes.hpp"
#include "support/message.hpp"

namespace merklize::test {

class Backend {
 public:
  virtual ~Backend() = default;

  /// Exactly as many bytes as asked for, of the backend's memory, which last as long as it does.
  virtual Buffer put(ByteView bytes) = 0;
  virtual Bytes get(ConstBuffer memory) = 0;

  virtual void build(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch) = 0;
  virtual void absorb(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes) = 0;
  virtual void build(const ColumnBatches& batches, const Sources& shorter, Buffer nodes) = 0;
  virtual void open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                    const Openings& openings) = 0;
  virtual Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions,
                      u64 tree) = 0;
  virtual void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes) = 0;
  virtual void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset,
                        u64 parents) = 0;
  virtual Device device() = 0;
  virtual OwnHashes own_hashes() = 0;

  /// Filled with a pattern, so that a byte which is never written shows.
  Buffer poisoned(u64 bytes) { return put(Bytes(bytes, 0xa5)); }
  virtual void overwrite(Buffer memory, ByteView start) = 0;

  template <class T>
  Memory<T> put_all(const std::vector<std::remove_const_t<T>>& items) {
    return {reinterpret_cast<T*>(put({reinterpret_cast<const u8*>(items.data()), items.size() * sizeof(T)}).data()),
            items.size()};
  }
};

/// Each gives null, and says why, where this machine cannot run it.
std::unique_ptr<Backend> make_backend(const std::string& name, std::string& why_not);
std::unique_ptr<Backend> make_gpu_backend(std::string& why_not);

/// Skips the test visibly if the backend is missing, but fails for a missing GPU under MERKLIZE_REQUIRE_GPU=1.
class BackendTest : public testing::Test {
 protected:
  void use(const std::string& name);
  Backend& backend() { return *backend_; }

 private:
  std::unique_ptr<Backend> backend_;
};

// NOLINTNEXTLINE(misc-multiple-inheritance): it is how GoogleTest gives a fixture a parameter
class OnEveryBackend : public BackendTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { use(GetParam()); }
};

class OnGpu : public BackendTest {
 protected:
  void SetUp() override { use("gpu"); }
};

#define MERKLIZE_ON_EVERY_BACKEND(suite)                                                  \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values("portable", "avx2", "avx512", "gpu"), \
                           [](const auto& test) { return test.param; })

/// The message of the InvalidArgument that `call` throws.
template <class Call>
std::string refusal(const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const InvalidArgument& error) {
    return error.what();
  }
  return "nothing was refused";
}

testing::AssertionResult mentions(const std::string& text, const std::string& words);

template <class Call>
bool is_refused(const Call& call) {
  return refusal(call) != refusal([] { return 0; });
}

#define EXPECT_REFUSED(expression, words) EXPECT_TRUE(mentions(refusal([&] { return expression; }), words))

}  // namespace merklize::test
