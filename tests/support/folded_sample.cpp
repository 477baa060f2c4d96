#include <bit>

#include "support/sample.hpp"

namespace merklize::test {
namespace {

/// `habits` has the element, the encoding and the rows of a leaf. Columns may be no more aligned than they must.
Stored folded_matrix(Random& random, const Matrix& habits, u64 leaves, u64 columns, u64 trees) {
  Stored stored{habits, {}, {}, {}, {}};
  Matrix& view = stored.view;
  view.rows = leaves << view.log_rows_per_leaf;
  view.columns = columns;
  view.row_stride = view.element_bytes;
  const u64 gap = random.one_in(3) ? std::min(view.element_bytes, 8U) : 0;
  const u64 column_bytes = view.rows * view.element_bytes + gap;
  view.tree_stride = trees == 1 ? 0 : static_cast<i64>(columns * column_bytes);
  stored.memory = random.bytes(trees * columns * column_bytes);
  if (random.one_in(3)) {
    view.layout = Layout::column_table;
    for (u64 column = columns; column-- > 0;) stored.starts.push_back(column * column_bytes);
  } else {
    view.column_stride = static_cast<i64>(column_bytes);
    stored.starts = {gap};
  }
  return stored;
}

}  // namespace

Sample folded_sample(Random& random, u64 least_threads) {
  Matrix habits;
  habits.element_bytes = random.pick({4U, 4U, 4U, 8U, 16U, 32U});
  habits.log_rows_per_leaf = random.pick<u8>({1, 2, 3, 4});
  habits.encoding = random.pick({Encoding::raw, Encoding::raw, Encoding::big_endian,
                                 habits.element_bytes == 4 ? Encoding::mersenne31 : Encoding::goldilocks_montgomery});
  const u64 strip_bytes = u64{habits.element_bytes} << habits.log_rows_per_leaf;
  const u64 most_columns = detail::ceil_div(random.pick<u64>({128, 400, 1700, 5000, 33'000}), strip_bytes);
  const u64 columns = 1 + random.below(most_columns);

  const bool injects = random.one_in(2);
  const bool has_pieces = !injects && random.one_in(2);
  const HashFunction keyed = HashFunction(Hash::blake3, Key{9}).masked(Mask::last(20));
  Sample sample{injects ? Scheme::plonky3()
                        : Scheme::plain(random.pick<HashFunction>({Hash::blake2s_256, Hash::blake3_192, keyed})),
                {}};
  if (has_pieces) {
    const u64 piece_bytes = columns * strip_bytes / random.pick({1U, 2U, 3U, 4U, 16U}) + random.below(40);
    sample.scheme = Scheme::winterfell(random.pick({Hash::blake3, Hash::blake3_192}),
                                       detail::round_up(piece_bytes + 1, habits.element_bytes));
  }
  sample.options.trees = random.pick({1U, 1U, 2U});
  sample.options.dropped_layers = random.pick({0U, 0U, 1U, 2U, 5U});
  const bool has_shorter = injects && random.one_in(2);
  const u64 threads_a_leaf = sample.options.trees * std::max<u64>(columns * strip_bytes / 1024, 1);
  // Warps climb through dropped layers only if the leaves are many whole bands. Shorter leaves climb higher.
  const bool climbs = sample.options.dropped_layers > 0 && columns * strip_bytes < 512;
  const u64 least_leaves =
      least_threads * (climbs ? 1024 / std::max<u64>(columns * strip_bytes, 64) : 1) / threads_a_leaf;
  const u64 leaves = has_pieces ? std::bit_ceil(least_leaves + 32)
                     : climbs   ? detail::round_up(least_leaves, 512U)
                                : (least_leaves + 32 + random.below(64)) * (has_shorter ? 2 : 1);
  const auto add = [&](u64 rows, u64 width) {
    sample.matrices.push_back(folded_matrix(random, habits, rows, width, sample.options.trees));
  };
  add(leaves, columns);
  if (!has_pieces && columns < most_columns && random.one_in(2))
    add(leaves, 1 + random.below(std::min(columns, most_columns - columns)));
  if (has_shorter) add(leaves / 2, 1 + random.below(2 * columns));
  return sample;
}

std::vector<Matrix> folded_layers(const u8* cells, u64 leaves) {
  std::vector<Matrix> matrices;
  for (const auto& [layer, columns] : {std::pair{0U, 4U}, {2, 8}, {3, 75}, {4, 131}, {10, 300}}) {
    matrices.push_back(
        Matrix::column_major(reinterpret_cast<const u32*>(cells), 4 * leaves >> layer, columns).rows_per_leaf(4));
  }
  return matrices;
}

}  // namespace merklize::test
