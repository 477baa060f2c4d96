#include "support/backend.hpp"

#include <cstdlib>
#include <list>

#include "merklize/cpu.hpp"

namespace merklize::test {
namespace {

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(cpu::Vectors vectors) : options_{3, vectors} {}

  Buffer put(ByteView bytes) override { return memory_.emplace_back(bytes.begin(), bytes.end()); }
  Bytes get(ConstBuffer memory) override { return {memory.data(), memory.data() + memory.size()}; }

  void build(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch) override {
    cpu::build(plan, sources, nodes, scratch, options_);
  }

  void overwrite(Buffer memory, ByteView start) override { std::ranges::copy(start, memory.data()); }

  void absorb(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes) override {
    cpu::absorb(batches, batch, states, nodes, options_);
  }

  void build(const ColumnBatches& batches, const Sources& shorter, Buffer nodes) override {
    cpu::build(batches, shorter, nodes, options_);
  }

  void open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
            const Openings& openings) override {
    cpu::open(plan, sources, nodes, queries, openings, options_);
  }

  Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions,
              u64 tree) override {
    return cpu::prove(plan, sources, nodes, positions, tree, options_);
  }

  void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes) override {
    cpu::hash_rows(function, rows, output, output_bytes, options_);
  }

  void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset,
                u64 parents) override {
    cpu::merklize(function, buffer, input_offset, output_offset, parents, options_);
  }

  Device device() override { return cpu::device(options_); }
  OwnHashes own_hashes() override { return own_hashes_on_cpu(); }

 private:
  cpu::Options options_;
  std::list<Bytes> memory_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const std::string& name, std::string& why_not) {
  for (const cpu::Vectors vectors : {cpu::Vectors::portable, cpu::Vectors::avx2, cpu::Vectors::avx512}) {
    if (name != cpu::name(vectors)) continue;
    why_not = "this processor has no " + name;
    return vectors <= cpu::widest_vectors() ? std::make_unique<CpuBackend>(vectors) : nullptr;
  }
#ifdef MERKLIZE_HAS_GPU
  return make_gpu_backend(why_not);
#else
  why_not = "this build has no CUDA code";
  return nullptr;
#endif
}

void BackendTest::use(const std::string& name) {
  std::string why_not;
  backend_ = make_backend(name, why_not);
  if (backend_) return;
  const char* required = std::getenv("MERKLIZE_REQUIRE_GPU");  // NOLINT(concurrency-mt-unsafe)
  if (name == "gpu" && required != nullptr && std::string_view(required) == "1") FAIL() << why_not;
  GTEST_SKIP() << why_not;
}

testing::AssertionResult mentions(const std::string& text, const std::string& words) {
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" does not mention \"" << words << '"';
}

}  // namespace merklize::test
