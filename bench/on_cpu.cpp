#include <stdexcept>

#include "cases.hpp"
#include "input.hpp"
#include "measure.hpp"
#include "merklize/cpu.hpp"
#include "merklize/verify.hpp"
#include "work.hpp"

namespace merklize::bench {

/// The baseline is the portable vectors on one thread, which also check the nodes.
std::string run_on_cpu(const Run& run) {
  for (const Case& task : cpu_cases()) {
    if (!run.wants(task.name)) continue;
    const Plan plan = task.plan();
    const std::vector<u64> input = random_input(task.input_bytes());
    const std::vector<Matrix> sources = task.matrices(reinterpret_cast<const u8*>(input.data()));
    Bytes nodes(plan.node_bytes());
    Bytes expected(plan.node_bytes());
    const double ms = median_ms([&] { cpu::build(plan, sources, nodes); });
    const double baseline = median_ms([&] { cpu::build(plan, sources, expected, {}, {1, cpu::Vectors::portable}); });
    if (nodes != expected) throw std::runtime_error(task.name + ": the vector widths disagree");
    const Work work = work_of(plan);
    run.report({.name = task.name, .ms = ms, .baseline_ms = baseline, .hashes = work.blocks + work.pairs});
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
