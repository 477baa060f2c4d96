// Pruned proofs and shards.
#include <algorithm>

#include "input.hpp"
#include "merklize/cpu.hpp"
#include "merklize/shard.hpp"
#include "merklize/verify.hpp"
#include "support/message.hpp"
#include "twins.hpp"

namespace merklize::bench {
namespace {

std::vector<u64> random_positions(u64 count, u64 leaves) {
  std::vector<u64> positions(count);
  for (u64 query = 0; query < count; ++query) positions[query] = random_word(query) % leaves;
  return positions;
}

/// Destroys the proof.
Bytes take_siblings(merklize_proof* proof) {
  const Owned<merklize_proof> owner(proof, merklize_proof_destroy);
  const void* data = nullptr;
  u64 bytes = 0;
  require_ok(merklize_proof_get(proof, MERKLIZE_SIBLINGS, &data, &bytes));
  return {static_cast<const u8*>(data), static_cast<const u8*>(data) + bytes};
}

merklize_proof* prove_through_c(const c::Description& described, const CPlan& plan, Buffer nodes,
                                Span<const u64> positions) {
  merklize_proof* proof = nullptr;
  require_ok(merklize_prove(plan.handle.get(), described.sources.data(), c::describe(nodes), positions.data(),
                            positions.size(), 0, {}, &proof));
  return proof;
}

/// From the whole paths and the rows of an opening. Ragged rows are gathered beforehand.
void time_pruning(const Twins& twins, const cpu::Tree& tree, const Sources& sources, const CPlan& c_plan,
                  const std::vector<u64>& positions) {
  const Plan& plan = tree.plan();
  Bytes paths(positions.size() * plan.path_bytes());
  cpu::open(plan, sources, tree.nodes(), {positions}, {.paths = paths});
  Bytes rows;
  std::vector<Bytes> leaves;
  std::vector<u64> lengths;
  for (const u64 position : positions) {
    std::ranges::copy(leaves.emplace_back(tree.leaf(position)), std::back_inserter(rows));
    lengths.push_back(leaves.back().size());
  }
  const bool is_ragged = plan.row_bytes() == any_length;
  const merklize_opening opening{positions.data(),  positions.size(),   0,      0,
                                 c::describe(rows), c::describe(paths), nullptr};
  twins.time(
      [&] {
        return (is_ragged ? make_proof(plan, positions, leaves, paths) : make_proof(plan, positions, rows, paths))
            .siblings;
      },
      [&] {
        merklize_proof* proof = nullptr;
        require_ok(is_ragged ? merklize_prune_ragged(c_plan.handle.get(), &opening, lengths.data(), &proof)
                             : merklize_prune(c_plan.handle.get(), &opening, &proof));
        return take_siblings(proof);
      });
}

void time_pruned_proofs(const Run& run, const Case& task, u64 queries) {
  const Twins proving(run, concat(task.name, "/prove", queries));
  const Twins pruning(run, concat(task.name, "/prune", queries));
  const Twins verifying(run, concat(task.name, "/verify", queries));
  if (!proving.are_wanted() && !pruning.are_wanted() && !verifying.are_wanted()) return;
  const HostSources host(task);
  const cpu::Tree tree(task.scheme, host.sources);
  Bytes nodes(tree.nodes().begin(), tree.nodes().end());
  const c::Description described(task.scheme, host.sources);
  const CPlan c_plan = plan_through_c(described);
  const std::vector<u64> positions = random_positions(queries, tree.plan().leaves());

  proving.time([&] { return cpu::prove(tree.plan(), host.sources, nodes, positions).siblings; },
               [&] { return take_siblings(prove_through_c(described, c_plan, nodes, positions)); });
  time_pruning(pruning, tree, host.sources, c_plan, positions);

  const Commitment commitment = tree.commitment();
  const merklize_commitment c_commitment = described.commitment(commitment.root);
  const Proof proof = tree.open(positions);
  const Owned<merklize_proof> c_proof(prove_through_c(described, c_plan, nodes, positions), merklize_proof_destroy);
  verifying.time([&] { return Bytes{static_cast<u8>(verify(commitment, proof).claim)}; },
                 [&] {
                   u32 claim = 0;
                   require_ok(merklize_verify_proof(&c_commitment, described.options.get(), c_proof.get(), &claim));
                   return Bytes{static_cast<u8>(claim)};
                 });
}

/// A tree of a power of two of leaves, in equal shards that are built in turn. The first leaf of each is opened, and
/// each way gives the siblings of that proof, and then the root.
class ShardedTree {
 public:
  ShardedTree(const Case& task, const Matrix& rows, unsigned parts)
      : whole_(task.plan()),
        rows_(rows),
        c_whole_(plan_through_c({whole_.scheme(), rows})),
        nodes_(whole_.node_bytes()) {
    for (const auto& share : split(task.scheme, rows.rows, parts))
      std::ranges::copy(share, std::back_inserter(ranges_));
  }

  Bytes whole() {
    cpu::build(whole_, rows_, nodes_);
    std::vector<u64> positions(ranges_.size());
    std::ranges::transform(ranges_, positions.begin(), &LeafRange::first);
    return joined(cpu::prove(whole_, rows_, nodes_, positions).siblings, ByteView(nodes_).last(whole_.cap_bytes()));
  }

  Bytes in_cpp() {
    const Plan plan(whole_.scheme().unsealed(), shape_of(rows_in(ranges_[0])));
    std::vector<Shard> shards;
    shards.reserve(ranges_.size());
    for (const LeafRange& range : ranges_) {
      cpu::build(plan, rows_in(range), nodes_);
      const ConstBuffer top = plan.cap(nodes_);
      shards.push_back({whole_.scheme(), range, Bytes(top.data(), top.data() + top.size()),
                        cpu::prove(plan, rows_in(range), nodes_, first_leaf)});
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
      require_ok(merklize_build(plan.handle.get(), own.sources.data(), c::describe(nodes_), {}, {}));
      const u8* top = &nodes_[plan.sizes.cap_offset];
      tops.emplace_back(top, top + plan.sizes.cap_bytes);
      openings.emplace_back(prove_through_c(own, plan, nodes_, first_leaf), merklize_proof_destroy);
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

  Plan whole_;
  Matrix rows_;
  CPlan c_whole_;
  Bytes nodes_;
  std::vector<LeafRange> ranges_;
};

/// The baseline is one build and one proof.
void time_shards(const Run& run, const Case& task, unsigned parts) {
  const Twins twins(run, concat(task.name, "/shards-for-", parts));
  if (!twins.are_wanted()) return;
  ShardedTree tree(task, HostSources(task).sources[0], parts);
  twins.time([&] { return tree.in_cpp(); }, [&] { return tree.in_c(); }, [&] { return tree.whole(); });
}

}  // namespace

void time_proof_twins(const Run& run) {
  for (const auto& [log_rows, queries] : {std::pair{10U, 16U}, {18, 4096}}) {
    const u64 count = two_to(log_rows);
    const Case even = make_case(Scheme::plonky3(), concat("rows/2^", log_rows, "x256"), {rows_of(count, 256)});
    time_pruned_proofs(run, even, queries);
    time_pruned_proofs(run, ragged_case(Scheme::plain(), concat("ragged/2^", log_rows, "x20..420"), count, 20, 420),
                       queries);
    time_shards(run, even, 2);
  }
}

}  // namespace merklize::bench
