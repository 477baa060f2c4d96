#include "gpu_calls.hpp"
#include "site.hpp"

namespace merklize::bench {
namespace {

struct GpuSite final : Site {
  [[nodiscard]] merklize_place place() const override { return on_default_stream; }

  [[nodiscard]] Memory memory(u64 bytes) const override {
    const auto owner = std::make_shared<gpu::DeviceBuffer>(device_input(bytes));
    return {{owner->data(), bytes}, owner};
  }

  [[nodiscard]] Bytes fetch(ConstBuffer bytes) const override { return gpu::download(bytes, stream); }

  void build(const Plan& plan, const Sources& sources, Buffer nodes) const override {
    gpu::build_async(plan, sources, nodes, {}, stream);
  }

  void open(const Plan& plan, Buffer nodes, const Queries& queries, const Openings& openings) const override {
    gpu::open_async(plan, {}, nodes, queries, openings, stream);
  }

  [[nodiscard]] Proof prove(const Plan& plan, const Sources& sources, Buffer nodes,
                            Span<const u64> positions) const override {
    return gpu::prove(plan, sources, nodes, positions, stream);
  }

  void hash_rows(Hash hash, const Matrix& rows, Buffer digests) const override {
    gpu::hash_rows_async(hash, rows, digests, stream);
  }

  void hash_layer(Hash hash, Buffer digests, u64 parents) const override {
    gpu::merklize_async(hash, digests, 0, 2 * parents, parents, stream);
  }
};

}  // namespace

const Site& gpu_site() {
  static const GpuSite site;
  return site;
}

}  // namespace merklize::bench
