#include "cpu/engine.hpp"

#include <algorithm>

#include "cpu/build.hpp"
#include "cpu/lane_hasher.hpp"
#include "support/host_buffer.hpp"

namespace merklize::cpu {
namespace {

// Read and hashed while it is still in the core's own cache.
constexpr u64 piece_bytes = u64{256} << 10;

class CpuEngine final : public detail::Engine {
 public:
  explicit CpuEngine(const Options& options) : options_(options) {}

  Span<u8> staging(u64 bytes) override { return staging_.take(bytes); }

  Bytes build(const Plan& plan, const Sources& sources, Span<u8> last_nodes, Span<const u64> positions) override {
    const bool is_in_place = last_nodes.size() == plan.node_bytes();
    const Span<u8> nodes = is_in_place ? last_nodes : nodes_.take(plan.node_bytes());
    follow(blueprint_of(plan), Feed(blueprint_of(plan), sources), nodes.data(),
           scratch_.take(blueprint_of(plan).requires_scratch() ? plan.scratch_bytes() : 0).data(), options_);
    if (!is_in_place) std::ranges::copy(nodes.last(last_nodes.size()), last_nodes.begin());
    Bytes paths(positions.size() * plan.path_bytes());
    if (!positions.empty()) open(plan, sources, nodes, {positions}, {.paths = paths}, options_);
    return paths;
  }

  void hash_rows(const HashFunction& function, const Matrix& rows, Span<u8> output, u64 output_bytes) override {
    cpu::hash_rows(function, rows, output, output_bytes, options_);
  }

  detail::Chain hash_subtree(const HashFunction& function, ByteView chunks, u64 first_chunk) override {
    return LaneHasher(function, options_.vectors).hash_subtree(chunks, first_chunk);
  }

 private:
  Options options_;
  HostBuffer staging_;
  HostBuffer nodes_;
  HostBuffer scratch_;
};

}  // namespace

std::unique_ptr<detail::Engine> make_engine(const Options& options) { return std::make_unique<CpuEngine>(options); }

Device device(const Options& options) {
  const auto make = [vectors = options.vectors](unsigned threads) { return make_engine({threads, vectors}); };
  return Device(std::make_unique<detail::Workers>(make, options.threads == 0 ? available_threads() : options.threads,
                                                  piece_bytes));
}

}  // namespace merklize::cpu
