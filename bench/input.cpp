#include "input.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/parallel.hpp"
#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"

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

std::vector<u64> random_input(u64 bytes) {
  constexpr u64 run = u64{1} << 16;
  std::vector<u64> words(bytes / 8 + 1);
  parallel_for(words.size() / run + 1, 0, [&](u64 task, unsigned) {
    for (u64 i = task * run; i < std::min<u64>(words.size(), (task + 1) * run); ++i) words[i] = random_word(i);
  });
  return words;
}

Bytes expected_roots(const Case& task) {
  const Plan plan = task.plan();
  const Matrix& first = task.sources[0].view;
  const bool streams = task.scheme.format == Format::plain && plan.trees() == 1 && !task.options.top_layer &&
                       first.element_bytes == 4 && !first.is_bit_reversed;
  if (streams) return streamed_root(task);
  const std::vector<u64> input = random_input(task.input_bytes());
  const cpu::Tree tree(task.scheme, task.matrices(reinterpret_cast<const u8*>(input.data())), task.options);
  Bytes roots;
  for (u64 index = 0; index < plan.trees(); ++index) {
    const ConstBuffer cap = plan.cap(tree.nodes(), index);
    roots.insert(roots.end(), cap.data(), cap.data() + cap.size());
  }
  return roots;
}

}  // namespace merklize::bench
