#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "cases.hpp"
#include "input.hpp"
#include "kernels.hpp"
#include "measure.hpp"
#include "merklize/cpu.hpp"
#include "merklize/gpu.hpp"
#include "merklize/stream.hpp"
#include "merklize/verify.hpp"
#include "runtime.hpp"
#include "work.hpp"

namespace merklize::bench {
namespace {

const cuda::stream_ref stream{cudaStream_t{nullptr}};

void require(bool holds, const std::string& name) {
  if (!holds) throw std::runtime_error(name + ": the GPU and the CPU builder disagree");
}

double time_on_stream(const std::function<void()>& enqueue) {
  const double ms = median_ms([&] {
    enqueue();
    gpu::wait(stream);
  });
  gpu::check(cudaGetLastError(), "launching a kernel");
  return ms;
}

gpu::DeviceBuffer device_input(u64 bytes) {
  gpu::DeviceBuffer input((bytes + 7) / 8 * 8, stream);
  fill_async(input.as<u64>().data(), input.size() / 8);
  return input;
}

/// How long hashing takes when it does nothing else.
class Ceiling {
 public:
  double floor_ms(const Plan& plan) {
    const Work work = work_of(plan);
    return work.pairs * link_ms(plan.scheme().hash.id, true) + work.blocks * link_ms(plan.scheme().hash.id, false);
  }

 private:
  double link_ms(Hash hash, bool of_pairs) {
    double& ms = known_[{hash, of_pairs}];
    if (ms > 0) return ms;
    const unsigned links = info(hash).block_bytes == 64 ? 256 : 96;
    const gpu::DeviceBuffer ends = device_input(64 * chain_threads);
    ms = time_on_stream([&] { chain_async(hash, of_pairs, ends.as<u64>().data(), links); });
    return ms /= static_cast<double>(chain_threads * links);
  }

  std::map<std::pair<Hash, bool>, double> known_;
};

/// One launch for the leaves and one for each layer, all trees side by side. It serves trees of one matrix.
double time_layer_by_layer(const Case& task, const Plan& plan, Matrix leaves, const Bytes& roots) {
  const HashFunction& hash = task.scheme.hash;
  const u64 size = hash.digest_bytes();
  leaves.rows *= plan.trees();
  const u64 count = plan.leaves() * plan.trees();
  const gpu::DeviceBuffer nodes((2 * count + 64) * size, stream);
  if (task.scheme.prehashed) gpu::copy_async(nodes.data(), leaves.data, count * size, stream);
  u64 top = 0;
  const double ms = time_on_stream([&] {
    if (!task.scheme.prehashed) gpu::hash_rows_async(hash, leaves, nodes, stream);
    top = 0;
    for (u64 width = count; width > plan.trees(); top += width, width -= width / 2) {
      gpu::merklize_async(hash, nodes, top, top + width, width / 2, stream);
      if (width % 2 == 1)
        gpu::copy_async(nodes.data() + (top + width + width / 2) * size, nodes.data() + (top + width - 1) * size, size,
                        stream);
    }
  });
  require(gpu::download({nodes.data() + top * size, roots.size()}, stream) == roots, task.name + ", a layer at a time");
  return ms;
}

double time_opening(const Case& task, const Plan& plan, Sources sources, ConstBuffer nodes, const Bytes& root) {
  const gpu::DeviceBuffer positions = device_input(task.queries * sizeof(u64));
  const gpu::DeviceBuffer rows(task.queries * plan.row_bytes(), stream);
  const gpu::DeviceBuffer paths(task.queries * plan.path_bytes(), stream);
  const gpu::DeviceBuffer status(sizeof(u32), stream);
  const Queries queries{positions.as<const u64>(), 64 - plan.geometry().top};
  const double ms =
      time_on_stream([&] { gpu::open_async(plan, sources, nodes, queries, {rows, paths, status.as<u32>()}, stream); });

  std::vector<u64> opened(task.queries);
  for (u64 query = 0; query < task.queries; ++query) opened[query] = random_word(query) >> queries.shift;
  const Proof proof = make_proof(plan, opened, gpu::download(rows, stream), gpu::download(paths, stream));
  require(static_cast<bool>(verify(plan.commitment(root), proof)), task.name);
  return ms;
}

Result time_case(const Case& task, Ceiling& ceiling) {
  const Bytes roots = expected_roots(task);
  const Plan plan = task.plan();
  const double floor_ms = ceiling.floor_ms(plan);
  const gpu::DeviceBuffer input = device_input(task.input_bytes());
  const std::vector<Matrix> sources = task.matrices(input.data());
  const gpu::DeviceBuffer nodes(plan.node_bytes(), stream);
  const gpu::DeviceBuffer scratch(plan.scratch_bytes(), stream);
  const double ms = time_on_stream([&] { gpu::build_async(plan, sources, nodes, scratch, stream); });

  const ByteView expected = roots;
  for (u64 tree = 0; tree < plan.trees(); ++tree) {
    const Bytes cap = gpu::download(plan.cap(nodes, tree), stream);
    require(std::ranges::equal(cap, expected.subspan(tree * cap.size(), cap.size())), task.name);
  }
  if (task.queries > 0) return {task.name, time_opening(task, plan, sources, nodes, roots)};
  const Work work = work_of(plan);
  Result result{.name = task.name, .ms = ms, .ceiling_share = floor_ms / ms, .hashes = work.blocks + work.pairs};
  if (sources.size() == 1 && !task.options.top_layer)
    result.baseline_ms = time_layer_by_layer(task, plan, sources[0], roots);
  return result;
}

/// The baseline is a bare copy of the same memory to the device.
void time_streams(const Run& run) {
  constexpr u64 bytes = u64{2} << 30;
  for (const bool is_pinned : {true, false}) {
    const std::string name = concat("blake3/stream/", is_pinned ? "pinned" : "pageable", "/2GiB");
    if (!run.wants(name)) continue;
    std::vector<u64> words = random_input(bytes);
    const ByteView input(reinterpret_cast<const u8*>(words.data()), bytes);
    std::unique_ptr<void, decltype(&cudaHostUnregister)> pin(nullptr, cudaHostUnregister);
    if (is_pinned) {
      gpu::check(cudaHostRegister(words.data(), bytes, cudaHostRegisterDefault), "pinning host memory");
      pin.reset(words.data());
    }
    Device device = gpu::device();
    Bytes root;
    const double ms = median_ms([&] {
      Stream tree(Scheme::counted(), device);
      tree.write(input);
      root = tree.finish().commitment.root;
    });
    require(root == cpu::Tree(Scheme::counted(), Matrix::chunks(input, 1024)).commitment().root, name);
    const gpu::DeviceBuffer copy(bytes, stream);
    run.report({name, ms, time_on_stream([&] { gpu::copy_async(copy.data(), input.data(), bytes, stream); })});
  }
}

}  // namespace

std::string run_on_gpu(const Run& run) {
  const gpu::Card card = gpu::cards().at(0);
  Ceiling ceiling;
  for (const Case& task : gpu_cases()) {
    if (run.wants(task.name)) run.report(time_case(task, ceiling));
  }
  time_streams(run);
  return card.name;
}

}  // namespace merklize::bench
