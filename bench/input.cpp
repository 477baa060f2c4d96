#include "input.hpp"

#include <algorithm>
#include <cstring>

#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"
#include "support/host_buffer.hpp"
#include "support/parallel.hpp"

namespace merklize::bench {
namespace {

/// For a matrix too large to hold twice: its rows are made as the CPU builder reads them.
Bytes streamed_root(const Case& task) {
  const Matrix& matrix = task.sources[0].view;
  const auto make_rows = [&](u64 offset, std::span<u8> into) {
    u64 row = offset / 4 / matrix.columns;
    u64 column = offset / 4 % matrix.columns;
    for (u64 at = 0; at < into.size(); at += 4) {
      const u64 cell = (row * matrix.row_stride + column * matrix.column_stride) / 4;
      const auto word = static_cast<u32>(random_word(cell / 2) >> (cell % 2 * 32));
      std::memcpy(&into[at], &word, 4);
      if (++column == matrix.columns) column = 0, ++row;
    }
    return u64{into.size()};
  };
  Device device = cpu::device();
  Stream stream(task.scheme, device, {.leaf_bytes = 4 * matrix.columns});
  stream.write({make_rows, 4 * matrix.rows * matrix.columns});
  return stream.finish().commitment.root;
}

}  // namespace

Span<u8> random_input(u64 bytes) {
  static HostBuffer memory;
  static Span<u8> filled;
  if (bytes <= filled.size()) return filled;
  constexpr u64 run = u64{1} << 16;
  const u64 runs = detail::ceil_div(bytes, run * sizeof(u64));
  filled = memory.take(runs * run * sizeof(u64));
  parallel_for(runs, 0, [&](u64 task, unsigned) {
    for (u64 i = task * run; i < (task + 1) * run; ++i) {
      const u64 word = random_word(i);
      std::memcpy(&filled[i * sizeof word], &word, sizeof word);
    }
  });
  return filled;
}

HostSources::HostSources(const Case& task)
    : sources(task.matrices(random_input(task.input_bytes()).data(), [&](const void* items, u64 bytes) {
        return tables.emplace_back(static_cast<const u8*>(items), static_cast<const u8*>(items) + bytes).data();
      })) {}

Bytes expected_roots(const Case& task) {
  constexpr u64 most_held_bytes = u64{8} << 30;
  if (task.input_bytes() > most_held_bytes) return streamed_root(task);
  const HostSources host(task);
  const Plan plan = task.plan();
  static HostBuffer memory;
  const Span<u8> nodes = memory.take(plan.node_bytes());
  if (task.options.given_leaves) std::memcpy(nodes.data(), host.sources[0].data, plan.leaves() * plan.digest_bytes());
  Bytes scratch(plan.scratch_bytes());
  cpu::build(plan, host.sources, nodes, scratch);
  Bytes roots;
  for (u64 index = 0; index < plan.trees(); ++index) {
    const ConstBuffer cap = plan.cap(nodes, index);
    roots.insert(roots.end(), cap.data(), cap.data() + cap.size());
  }
  return roots;
}

}  // namespace merklize::bench
