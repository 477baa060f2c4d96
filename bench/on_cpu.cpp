#include <cstring>
#include <map>
#include <stdexcept>

#include "cases.hpp"
#include "input.hpp"
#include "measure.hpp"
#include "merklize/cpu.hpp"
#include "merklize/hash/blake3.hpp"
#include "merklize/verify.hpp"
#include "site.hpp"
#include "support/message.hpp"
#include "through_c.hpp"
#include "twins.hpp"
#include "work.hpp"

namespace merklize::bench {
namespace {

double time_on_cpu(const Case& task, const Plan& plan, const Sources& sources, Buffer nodes) {
  Bytes room(task.batches > 0 ? ColumnBatches(plan).state_bytes() : plan.scratch_bytes());
  if (task.interface == Interface::c) {
    const ThroughC through_c(task, sources, {});
    return median_ms([&] { through_c.build(nodes, room); });
  }
  if (task.interface == Interface::tree) {
    const double ms = median_ms([&] { static_cast<void>(cpu::Tree(task.scheme, sources, task.options).commitment()); });
    const cpu::Tree tree(task.scheme, sources, task.options);
    std::ranges::copy(tree.nodes(), nodes.data());
    return ms;
  }
  if (task.batches == 0) return median_ms([&] { cpu::build(plan, sources, nodes, room); });
  return median_ms([&] {
    ColumnBatches batches(plan);
    for (const Batch& batch : task.cut(sources[0])) cpu::absorb(batches, batch, room, nodes);
    cpu::build(batches, {}, nodes);
  });
}

/// A CPU's ceiling is its time for each hash of plain rows: a tree of this one shape, which is too large for its
/// caches.
double ms_per_hash(const HashFunction& hash) {
  static std::map<std::string_view, double> known;
  double& ms = known[hash.info().name];
  if (ms > 0) return ms;
  const Case task =
      make_case(hash.info().binds_length ? Scheme::plain(hash) : Scheme::plonky3(hash), "", {rows_of(two_to(18), 256)});
  const Plan plan = task.plan();
  Bytes nodes(plan.node_bytes());
  const Work work = work_of(task);
  return ms = time_on_cpu(task, plan, HostSources(task).sources, nodes) / (work.blocks + work.pairs);
}

}  // namespace

/// The baseline is the portable vectors on one thread, which also check the nodes.
std::string run_on_cpu(const Run& run) {
  for (const Case& task : run.seed ? random_cases(*run.seed, u64{32} << 20) : cpu_cases()) {
    if (!run.wants(task.name)) continue;
    const Work work = work_of(task);
    const double floor_ms = (work.blocks + work.pairs) * ms_per_hash(task.scheme.hash);
    const Plan plan = task.plan();
    const HostSources host(task);
    Bytes nodes(plan.node_bytes());
    if (task.options.given_leaves) std::memcpy(nodes.data(), host.sources[0].data, plan.leaves() * plan.digest_bytes());
    Bytes expected = nodes;
    Bytes scratch(plan.scratch_bytes());
    const double ms = time_on_cpu(task, plan, host.sources, nodes);
    const double baseline =
        once_ms([&] { cpu::build(plan, host.sources, expected, scratch, {1, cpu::Vectors::portable}); });
    if (nodes != expected) throw std::runtime_error(task.name + ": the vector widths disagree");
    run.report({task.name, ms, baseline, floor_ms / ms, work.blocks + work.pairs});
  }
  if (!run.seed) {
    time_proof_twins(run);
    for (const unsigned log_rows : {10, 18}) time_site_twins(run, cpu_site(), log_rows);
    time_stream_twins(run);
    time_digest_twins(run);
  }
  return concat("CPU, ", cpu::available_threads(), " threads, ", cpu::name(cpu::widest_vectors()));
}

/// The baseline is the path's 26 compressions, one after another in registers.
void time_verification(const Run& run) {
  const std::string name = "blake3/verify/2^24x32";
  if (!run.wants(name)) return;
  constexpr u64 leaves = u64{1} << 24;
  constexpr int repeats = 1000;
  const Bytes leaf(32, 7);
  const cpu::Tree tree(Scheme::counted(), Matrix::strided(leaf.data(), leaves, leaf.size(), 0, 1),
                       {.dropped_layers = 10});
  const Commitment commitment = tree.commitment();
  const Proof proof = tree.open({random_word(0) % leaves});

  const double ms = median_ms([&] {
    for (int i = 0; i < repeats; ++i) {
      if (!verify(commitment, proof)) throw std::runtime_error(name + ": the proof is invalid");
    }
  });
  Array<hash::Blake3::Digest<>, 2> nodes{};
  const double compressions = median_ms([&] {
    for (int i = 0; i < 26 * repeats; ++i) nodes[i % 2] = hash::pair(hash::Blake3(), nodes[0], nodes[1]);
  });
  run.report({name, ms / repeats, compressions / repeats, compressions / ms, 26});
}

}  // namespace merklize::bench
