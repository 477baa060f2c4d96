// Pruned proofs.
#include <algorithm>

#include "input.hpp"
#include "merklize/cpu.hpp"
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

}  // namespace

void time_proof_twins(const Run& run) {
  for (const auto& [log_rows, queries] : {std::pair{10U, 16U}, {18, 4096}}) {
    const u64 count = two_to(log_rows);
    const Case even = make_case(Scheme::plonky3(), concat("rows/2^", log_rows, "x256"), {rows_of(count, 256)});
    time_pruned_proofs(run, even, queries);
    time_pruned_proofs(run, ragged_case(Scheme::plain(), concat("ragged/2^", log_rows, "x20..420"), count, 20, 420),
                       queries);
  }
}

}  // namespace merklize::bench
