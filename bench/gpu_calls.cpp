#include "gpu_calls.hpp"

#include <algorithm>
#include <stdexcept>

#include "input.hpp"
#include "kernels.hpp"
#include "measure.hpp"
#include "merklize/verify.hpp"
#include "own_hash/hashes.hpp"
#include "runtime/errors.hpp"
#include "runtime/pointers.hpp"
#include "through_c.hpp"

namespace merklize::bench {
namespace {

Case with_gpu_hash(Case task) {
  if (task.scheme.hash.id == Hash::user) task.scheme.hash = own_hashes_on_gpu().goldilocks_blake3;
  return task;
}

}  // namespace

void require(bool holds, const std::string& name) {
  if (!holds) throw std::runtime_error(name + ": the GPU and the CPU builder disagree");
}

double time_on_stream(const std::function<void()>& enqueue) {
  const double ms = median_ms([&] {
    enqueue();
    gpu::wait(stream.get());
  });
  gpu::check(cudaGetLastError(), "launching a kernel");
  return ms;
}

gpu::DeviceBuffer device_input(u64 bytes) {
  gpu::DeviceBuffer input(detail::round_up(bytes, sizeof(u64)), stream);
  fill_async(input.as<u64>().data(), input.size() / sizeof(u64));
  return input;
}

OnGpu::OnGpu(Case task, Bytes roots)
    : task_(with_gpu_hash(std::move(task))),
      roots_(std::move(roots)),
      plan_(task_.plan()),
      input_(device_input(task_.input_bytes())),
      sources_(task_.matrices(input_.data(),
                              [&](const void* items, u64 bytes) {
                                u8* copy = tables_.emplace_back(bytes, stream).data();
                                gpu::copy_async(copy, items, bytes, stream.get());
                                return copy;
                              })),
      nodes_(plan_.node_bytes(), stream) {}

double OnGpu::time_build(Interface interface, bool in_batches) {
  if (interface == Interface::tree) {
    // As the README has it: the tree is made, its root comes to the host, and it is destroyed.
    return median_ms([&] {
      require(gpu::Tree(task_.scheme, sources_, stream, task_.options).commitment().root == roots_, task_.name);
    });
  }
  gpu::check(cudaMemsetAsync(nodes_.data(), 0, nodes_.size(), stream.get()), "clearing the nodes");
  if (task_.options.given_leaves)
    gpu::copy_async(nodes_.data(), input_.data(), plan_.leaves() * plan_.digest_bytes(), stream.get());
  const gpu::DeviceBuffer room(in_batches ? ColumnBatches(plan_).state_bytes() : plan_.scratch_bytes(), stream);
  const std::vector<Batch> cut = task_.cut(sources_[0]);
  const std::optional<ThroughC> through_c =
      interface == Interface::c ? std::optional<ThroughC>(std::in_place, task_, sources_, on_default_stream)
                                : std::nullopt;
  const double ms = time_on_stream([&] {
    if (through_c) {
      through_c->build(nodes_, room);
    } else if (in_batches) {
      ColumnBatches batches(plan_);
      for (const Batch& batch : cut) gpu::absorb_async(batches, batch, room, nodes_, stream);
      gpu::build_async(batches, {}, nodes_, stream);
    } else {
      gpu::build_async(plan_, sources_, nodes_, room, stream);
    }
  });
  for (u64 tree = 0; tree < plan_.trees(); ++tree) {
    const Bytes cap = gpu::download(plan_.cap(nodes_, tree), stream);
    require(std::ranges::equal(cap, ByteView(roots_).subspan(tree * cap.size(), cap.size())), task_.name);
  }
  return ms;
}

double OnGpu::time_opening() {
  const unsigned shift = 64 - plan_.geometry().top;
  std::vector<u64> opened(task_.queries);
  for (u64 query = 0; query < task_.queries; ++query) opened[query] = random_word(query) >> shift;
  Proof proof;
  double ms = 0;
  if (task_.interface == Interface::tree) {
    const gpu::Tree tree(task_.scheme, sources_, stream, task_.options);
    ms = median_ms([&] { proof = tree.open(opened); });
  } else {
    const gpu::DeviceBuffer positions = device_input(task_.queries * sizeof(u64));
    const gpu::DeviceBuffer rows(task_.queries * plan_.row_bytes(), stream);
    const gpu::DeviceBuffer paths(task_.queries * plan_.path_bytes(), stream);
    const gpu::DeviceBuffer status(sizeof(u32), stream);
    const Queries queries{positions.as<const u64>(), shift};
    const Openings openings{rows, paths, status.as<u32>()};
    const ThroughC through_c(task_, sources_, on_default_stream);
    ms = task_.interface == Interface::c
             ? time_on_stream([&] { through_c.open(nodes_, queries, openings); })
             : time_on_stream([&] { gpu::open_async(plan_, sources_, nodes_, queries, openings, stream); });
    proof = make_proof(plan_, opened, gpu::download(rows, stream), gpu::download(paths, stream));
  }
  require(static_cast<bool>(verify(plan_.commitment(roots_), proof)), task_.name);
  return ms;
}

double OnGpu::time_layer_by_layer() {
  const HashFunction& hash = task_.scheme.hash;
  const bool has_digests = task_.scheme.prehashed || task_.options.given_leaves;
  const u64 size = hash.digest_bytes();
  Matrix leaves = sources_[0];
  leaves.rows *= plan_.trees();
  const u64 count = plan_.leaves() * plan_.trees();
  const gpu::DeviceBuffer nodes((2 * count + 64) * size, stream);
  if (has_digests) gpu::copy_async(nodes.data(), leaves.data, count * size, stream.get());
  u64 top = 0;
  const double ms = time_on_stream([&] {
    if (!has_digests) gpu::hash_rows_async(hash, leaves, nodes, stream);
    top = 0;
    for (u64 width = count; width > plan_.trees(); top += width, width -= width / 2) {
      gpu::merklize_async(hash, nodes, top, top + width, width / 2, stream);
      if (width % 2 == 1)
        gpu::copy_async(nodes.data() + (top + width + width / 2) * size, nodes.data() + (top + width - 1) * size, size,
                        stream.get());
    }
  });
  require(gpu::download({nodes.data() + top * size, roots_.size()}, stream) == roots_,
          task_.name + ", a layer at a time");
  return ms;
}

}  // namespace merklize::bench
