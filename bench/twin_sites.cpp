// The calls that either device has besides a build, each timed until a little of its result is on the host.
#include <algorithm>

#include "merklize/shard.hpp"
#include "site.hpp"
#include "support/message.hpp"
#include "twins.hpp"

namespace merklize::bench {
namespace {

/// A tree of a power of two of leaves, in equal shards that are built in turn. The first leaf of each is opened, and
/// each way gives the siblings of that proof, and then the root.
class ShardedTree {
 public:
  ShardedTree(const Site& site, const Plan& whole, const Matrix& rows, Buffer nodes, unsigned parts)
      : site_(site), whole_(whole), rows_(rows), c_whole_(plan_through_c({whole_.scheme(), rows})), nodes_(nodes) {
    for (const auto& share : split(whole.scheme(), rows.rows, parts))
      std::ranges::copy(share, std::back_inserter(ranges_));
  }

  Bytes whole() {
    site_.build(whole_, rows_, nodes_);
    std::vector<u64> positions(ranges_.size());
    std::ranges::transform(ranges_, positions.begin(), &LeafRange::first);
    return joined(site_.prove(whole_, rows_, nodes_, positions).siblings, site_.fetch(whole_.cap(nodes_)));
  }

  Bytes in_cpp() {
    const Plan plan(whole_.scheme().unsealed(), shape_of(rows_in(ranges_[0])));
    std::vector<Shard> shards;
    shards.reserve(ranges_.size());
    for (const LeafRange& range : ranges_) {
      site_.build(plan, rows_in(range), nodes_);
      shards.push_back({whole_.scheme(), range, site_.fetch(plan.cap(nodes_)),
                        site_.prove(plan, rows_in(range), nodes_, first_leaf)});
    }
    const Committed merged = merge(whole_.scheme(), whole_.shape(), shards);
    return joined(merged.proof ? merged.proof->siblings : Bytes(), merged.commitment.root);
  }

  Bytes in_c() {
    c::Description own(whole_.scheme(), rows_in(ranges_[0]));
    require_ok(merklize_options_set(own.options.get(), MERKLIZE_SHARD, 1));
    const CPlan plan = plan_through_c(own);
    std::vector<Bytes> tops;
    std::vector<Owned<merklize_proof>> openings;
    std::vector<merklize_shard> shards;
    for (const LeafRange& range : ranges_) {
      own.sources[0].data = rows_in(range).data;
      require_ok(merklize_build(plan.handle.get(), own.sources.data(), c::describe(nodes_), {}, site_.place()));
      tops.push_back(site_.fetch({nodes_.data() + plan.sizes.cap_offset, plan.sizes.cap_bytes}));
      openings.emplace_back(prove_through_c(own, plan, nodes_, first_leaf, site_.place()), merklize_proof_destroy);
      shards.push_back({{range.first, range.count, 0}, tops.back().data(), openings.back().get()});
    }
    Bytes root(c_whole_.sizes.cap_bytes);
    merklize_proof* proof = nullptr;
    require_ok(merklize_merge(c_whole_.handle.get(), shards.data(), shards.size(), c::describe(root), &proof));
    return joined(take_siblings(proof), root);
  }

 private:
  static constexpr std::array<u64, 1> first_leaf{0};

  static Bytes joined(Bytes siblings, ByteView root) {
    siblings.insert(siblings.end(), root.begin(), root.end());
    return siblings;
  }

  [[nodiscard]] Matrix rows_in(const LeafRange& range) const {
    Matrix own = rows_;
    own.data = static_cast<const u8*>(rows_.data) + range.first * rows_.row_stride;
    own.rows = range.count;
    return own;
  }

  const Site& site_;
  Plan whole_;
  Matrix rows_;
  CPlan c_whole_;
  Buffer nodes_;
  std::vector<LeafRange> ranges_;
};

Bytes last_digest(const Site& site, Buffer digests) { return site.fetch({digests.data() + digests.size() - 32, 32}); }

void time_paths(const Twins& twins, const Site& site, const Plan& plan, const Matrix& rows, Buffer nodes) {
  constexpr u64 count = 100;
  const Site::Memory positions = site.memory((count + 1) * sizeof(u32));
  const Site::Memory paths = site.memory(count * plan.path_bytes());
  auto* words = reinterpret_cast<u32*>(positions.bytes.data());
  const Queries queries{{static_cast<const u32*>(words), count}, 32 - plan.geometry().top};
  const Openings openings{.paths = paths.bytes, .status = {words + count, 1}};
  const merklize_opening opening{nullptr, count, 0, queries.shift, {}, c::describe(paths.bytes), words + count};
  const CPlan c_plan = plan_through_c({plan.scheme(), rows});
  site.build(plan, rows, nodes);
  twins.time(
      [&] {
        site.open(plan, nodes, queries, openings);
        return last_digest(site, paths.bytes);
      },
      [&] {
        require_ok(merklize_open32(c_plan.handle.get(), nullptr, c::describe(nodes), words, &opening, site.place()));
        return last_digest(site, paths.bytes);
      });
}

}  // namespace

void time_site_twins(const Run& run, const Site& site, unsigned log_rows) {
  const std::string name = concat("blake3/rows/2^", log_rows, "x256");
  const Twins sharding(run, name + "/shards-for-2");
  const Twins hashing(run, name + "/hash-rows");
  const Twins pairing(run, name + "/one-layer");
  const Twins opening(run, name + "/paths100");
  if (!sharding.are_wanted() && !hashing.are_wanted() && !pairing.are_wanted() && !opening.are_wanted()) return;
  const u64 count = two_to(log_rows);
  const Site::Memory cells = site.memory(256 * count);
  Matrix rows = rows_of(count, 256);
  rows.data = cells.bytes.data();
  const Plan plan(Scheme::plonky3(), shape_of(rows));
  const Site::Memory memory = site.memory(plan.node_bytes());
  const Buffer nodes = memory.bytes;

  // The baseline of shards is one build and one proof.
  ShardedTree tree(site, plan, rows, nodes, 2);
  sharding.time([&] { return tree.in_cpp(); }, [&] { return tree.in_c(); }, [&] { return tree.whole(); });

  const Buffer leaves(nodes.data(), 32 * count);
  const merklize_matrix c_rows = c::describe(rows);
  hashing.time(
      [&] {
        site.hash_rows(Hash::blake3, rows, leaves);
        return last_digest(site, leaves);
      },
      [&] {
        require_ok(merklize_hash_rows("blake3", nullptr, nullptr, &c_rows, c::describe(leaves), 32, site.place()));
        return last_digest(site, leaves);
      });

  const Buffer layers(nodes.data(), 48 * count);
  pairing.time(
      [&] {
        site.hash_layer(Hash::blake3, layers, count / 2);
        return last_digest(site, layers);
      },
      [&] {
        require_ok(
            merklize_hash_layer("blake3", nullptr, nullptr, c::describe(layers), 0, count, count / 2, site.place()));
        return last_digest(site, layers);
      });
  time_paths(opening, site, plan, rows, nodes);
}

}  // namespace merklize::bench
