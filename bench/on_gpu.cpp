#include <map>
#include <memory>
#include <thread>

#include "cases.hpp"
#include "gpu_calls.hpp"
#include "input.hpp"
#include "kernels.hpp"
#include "measure.hpp"
#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"
#include "runtime/errors.hpp"
#include "runtime/pointers.hpp"
#include "site.hpp"
#include "support/message.hpp"
#include "work.hpp"

namespace merklize::bench {
namespace {

/// How long hashing takes when it does nothing else.
class Ceiling {
 public:
  double floor_ms(const Case& task) {
    const Work work = work_of(task);
    // The user's hash in the benchmark is held to the BLAKE3 that it derives from.
    const Hash hash = task.scheme.hash.id == Hash::user ? Hash::blake3 : task.scheme.hash.id;
    const bool on_doubles = task.scheme.hash.arithmetic != Arithmetic::integers && gpu::has_fast_doubles(0);
    return work.pairs * link_ms(hash, on_doubles, true) + work.blocks * link_ms(hash, on_doubles, false);
  }

 private:
  double link_ms(Hash hash, bool on_doubles, bool of_pairs) {
    double& ms = known_[{hash, on_doubles, of_pairs}];
    if (ms > 0) return ms;
    const unsigned links = info(hash).binds_length && info(hash).cost <= 5 ? 256 : 96;
    const gpu::DeviceBuffer ends = device_input(64 * chain_threads);
    ms = time_on_stream([&] { chain_async(hash, on_doubles, of_pairs, ends.as<u64>().data(), links); });
    return ms /= static_cast<double>(chain_threads * links);
  }

  std::map<std::tuple<Hash, bool, bool>, double> known_;
};

/// After about 50 ms of the quickest hashes a card slows by 5%, which would fall on whatever was timed next.
void let_card_recover(const Case& task, double floor_ms) {
  if (task.scheme.hash.info().cost == 1 && floor_ms > 0.1) std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

/// The baseline of another call is `build_async`, and the baseline of that is a launch for each layer.
Result time_case(const Case& task, Ceiling& ceiling, bool with_baseline) {
  const double floor_ms = ceiling.floor_ms(task);
  OnGpu on_gpu(task, expected_roots(task));
  let_card_recover(task, floor_ms);
  const double plain_ms = on_gpu.time_build(Interface::plan, false);
  if (task.queries > 0) return {task.name, on_gpu.time_opening()};
  Result result{.name = task.name, .ms = plain_ms};
  const Format format = task.scheme.format;
  if (task.interface != Interface::plan || task.batches > 0) {
    let_card_recover(task, floor_ms);
    result.ms = on_gpu.time_build(task.interface, task.batches > 0);
    result.baseline_ms = plain_ms;
  } else if (with_baseline && task.sources.size() == 1 && !task.options.top_layer && format != Format::rfc6962 &&
             format != Format::winterfell) {
    let_card_recover(task, floor_ms);
    result.baseline_ms = on_gpu.time_layer_by_layer();
  }
  const Work work = work_of(task);
  result.ceiling_share = floor_ms / result.ms;
  result.hashes = work.blocks + work.pairs;
  return result;
}

/// FRI's commitments: trees of halving height, one after another.
void time_fri(const Run& run) {
  const std::string name = "blake3/fri/2^22..2^3x32";
  if (!run.wants(name)) return;
  const gpu::DeviceBuffer input = device_input(32 * two_to(22));
  std::vector<Plan> plans;
  std::vector<Sources> sources;
  std::vector<gpu::DeviceBuffer> nodes;
  std::vector<Bytes> roots;
  for (unsigned log_leaves = 22; log_leaves >= 3; --log_leaves) {
    const Case task = make_case(Scheme::plonky3(), "", {rows_of(two_to(log_leaves), 32)});
    nodes.emplace_back(plans.emplace_back(task.plan()).node_bytes(), stream);
    sources.emplace_back(task.matrices(input.data(), nullptr));
    roots.push_back(expected_roots(task));
  }
  const double ms = time_on_stream([&] {
    for (std::size_t i = 0; i < plans.size(); ++i) gpu::build_async(plans[i], sources[i], nodes[i], {}, stream);
  });
  for (std::size_t i = 0; i < plans.size(); ++i)
    require(gpu::download(plans[i].cap(nodes[i]), stream) == roots[i], name);
  run.report({name, ms});
}

/// The baseline is a bare copy of the same memory to the device.
void time_streams(const Run& run) {
  constexpr u64 bytes = u64{2} << 30;
  for (const bool is_pinned : {true, false}) {
    const std::string name = concat("blake3/stream/", is_pinned ? "pinned" : "pageable", "/2GiB");
    if (!run.wants(name)) continue;
    const Span<u8> input = random_input(bytes).first(bytes);
    std::unique_ptr<void, decltype(&cudaHostUnregister)> pin(nullptr, cudaHostUnregister);
    if (is_pinned) {
      gpu::check(cudaHostRegister(input.data(), bytes, cudaHostRegisterDefault), "pinning host memory");
      pin.reset(input.data());
    }
    Device device = gpu::device();
    Bytes root;
    const double ms = median_ms([&] {
      Stream tree(Scheme::counted(), device);
      tree.write(ByteView(input));
      root = tree.finish().commitment.root;
    });
    require(root == cpu::Tree(Scheme::counted(), Matrix::chunks(input, 1024)).commitment().root, name);
    const gpu::DeviceBuffer copy(bytes, stream);
    run.report({name, ms, time_on_stream([&] { gpu::copy_async(copy.data(), input.data(), bytes, stream.get()); })});
  }
}

}  // namespace

std::string run_on_gpu(const Run& run) {
  const gpu::Card card = gpu::cards().at(0);
  Ceiling ceiling;
  for (const Case& task : run.seed ? random_cases(*run.seed, u64{256} << 20) : gpu_cases()) {
    if (run.wants(task.name)) run.report(time_case(task, ceiling, !run.seed));
  }
  if (run.seed) return card.name;
  for (const unsigned log_rows : {12, 22}) time_site_twins(run, gpu_site(), log_rows);
  time_fri(run);
  time_streams(run);
  return card.name;
}

}  // namespace merklize::bench
