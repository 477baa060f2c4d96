#include "input.hpp"
#include "merklize/cpu.hpp"
#include "site.hpp"

namespace merklize::bench {
namespace {

struct CpuSite final : Site {
  [[nodiscard]] merklize_place place() const override { return {}; }

  [[nodiscard]] Memory memory(u64 bytes) const override {
    const Span<u8> random = random_input(bytes).first(bytes);
    const auto owner = std::make_shared<Bytes>(random.begin(), random.end());
    return {*owner, owner};
  }

  [[nodiscard]] Bytes fetch(ConstBuffer bytes) const override { return {bytes.data(), bytes.data() + bytes.size()}; }

  void build(const Plan& plan, const Sources& sources, Buffer nodes) const override {
    cpu::build(plan, sources, nodes);
  }

  void open(const Plan& plan, Buffer nodes, const Queries& queries, const Openings& openings) const override {
    cpu::open(plan, {}, nodes, queries, openings);
  }

  [[nodiscard]] Proof prove(const Plan& plan, const Sources& sources, Buffer nodes,
                            Span<const u64> positions) const override {
    return cpu::prove(plan, sources, nodes, positions);
  }

  void hash_rows(Hash hash, const Matrix& rows, Buffer digests) const override { cpu::hash_rows(hash, rows, digests); }

  void hash_layer(Hash hash, Buffer digests, u64 parents) const override {
    cpu::merklize(hash, digests, 0, 2 * parents, parents);
  }
};

}  // namespace

const Site& cpu_site() {
  static const CpuSite site;
  return site;
}

}  // namespace merklize::bench
