#include <optional>

#include "core/checks.hpp"
#include "core/with_hash.hpp"
#include "cpu/batch_hasher.hpp"
#include "cpu/host_buffer.hpp"
#include "merklize/cpu.hpp"

namespace merklize::cpu {
namespace {

// Read and hashed while it is still in the core's own cache.
constexpr u64 piece_bytes = u64{256} << 10;

class CpuEngine final : public Engine {
 public:
  explicit CpuEngine(const Options& options) : options_(options) {}

  std::span<u8> staging(u64 bytes) override { return staging_.take(bytes); }

  void build(const Plan& plan, Sources sources) override {
    check_one_tree(plan);
    plan_.reset();
    nodes_ = room_.take(plan.node_bytes());
    Bytes scratch(plan.scratch_bytes());
    cpu::build(plan, sources, nodes_, scratch, options_);
    sources_.assign(sources.begin(), sources.end());
    plan_ = plan;
  }

  Bytes cap() override {
    const ConstBuffer cap = built().cap(nodes_);
    return {cap.data(), cap.data() + cap.size()};
  }

  Bytes nodes() override { return {nodes_.data(), nodes_.data() + built().node_bytes()}; }

  Proof open(std::span<const u64> positions) override {
    return prove(built(), sources_, nodes_, positions, 0, options_);
  }

  Bytes hash_rows(const HashFunction& function, const Matrix& rows, u64 output_bytes) override {
    Bytes output(rows.shape().rows * output_bytes);
    cpu::hash_rows(function, rows, output, output_bytes, options_);
    return output;
  }

  Chain hash_subtree(const HashFunction& function, ByteView chunks, u64 first_chunk) override {
    return BatchHasher(Scheme::plain(function), options_.vectors).hash_subtree(chunks, first_chunk);
  }

  void update(const HashFunction& function, void* hasher, ByteView bytes) override {
    with_hash(function,
              [&]<class H>(const H&) { static_cast<hash::Hasher<H>*>(hasher)->update(bytes.data(), bytes.size()); });
  }

 private:
  [[nodiscard]] const Plan& built() const {
    if (!plan_) refuse("the engine has no tree");
    return *plan_;
  }

  Options options_;
  HostBuffer staging_;
  HostBuffer room_;
  std::span<u8> nodes_;
  std::optional<Plan> plan_;
  std::vector<Matrix> sources_;
};

}  // namespace

Device device(const Options& options) {
  const auto make = [vectors = options.vectors](unsigned threads) {
    return std::make_unique<CpuEngine>(Options{threads, vectors});
  };
  return {make, options.threads == 0 ? available_threads() : options.threads, piece_bytes};
}

}  // namespace merklize::cpu
