#include "support/sample.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "plan/checks.hpp"
#include "rules/presets.hpp"

namespace merklize::test {
namespace {

using Wide = unsigned __int128;
constexpr u64 goldilocks = 0xffffffff00000001;

Bytes encoded(Bytes cell, Encoding encoding) {
  if (encoding == Encoding::big_endian) return {cell.rbegin(), cell.rend()};
  const u64 limb_bytes = encoding == Encoding::mersenne31 ? 4 : 8;
  for (u64 at = 0; encoding != Encoding::raw && at < cell.size(); at += limb_bytes) {
    u64 limb = 0;
    std::memcpy(&limb, &cell[at], limb_bytes);
    limb %= encoding == Encoding::mersenne31 ? 0x7fffffff : goldilocks;
    // 2^96 is -1 in this field, so dividing by 2^64 is multiplying by -2^32.
    if (encoding == Encoding::goldilocks_montgomery)
      limb = static_cast<u64>(Wide{limb} * (goldilocks - (u64{1} << 32)) % goldilocks);
    std::memcpy(&cell[at], &limb, limb_bytes);
  }
  return cell;
}

u64 reversed(u64 row, u64 height) { return height == 1 ? 0 : row % 2 * (height / 2) + reversed(row / 2, height / 2); }

/// Plants the values at which a reduction changes its mind.
void plant_edge_values(Random& random, Bytes& memory, u64 start) {
  for (u64 at = start; at + 8 <= memory.size(); at += 8 * (1 + random.below(8))) {
    const u64 value = random.pick<u64>(
        {0, ~u64{0}, goldilocks, goldilocks - 1, goldilocks + 1, 0x7fffffff7ffffffe, 0xfffffffe80000000});
    std::memcpy(&memory[at], &value, sizeof value);
  }
}

Rows read_rows(const Stored& stored, u64 tree) {
  const Matrix& view = stored.view;
  Rows rows(view.rows >> view.log_rows_per_leaf);
  const u64 per_leaf = u64{1} << view.log_rows_per_leaf;
  for (u64 leaf = 0; leaf < rows.size(); ++leaf) {
    for (u64 i = 0; i < per_leaf * view.columns; ++i) {
      const bool by_row = view.joined == Joined::by_row;
      const u64 row = leaf * per_leaf + (by_row ? i / view.columns : i % per_leaf);
      const u64 column = by_row ? i % view.columns : i / per_leaf;
      const u64 stripes = u64{1} << view.log_stripes;
      const u64 from =
          view.is_bit_reversed ? reversed(row, view.rows) : row / stripes + row % stripes * (view.rows / stripes);
      const u64 start =
          view.layout == Layout::column_table ? stored.starts[column] : stored.starts[0] + column * view.column_stride;
      const u8* cell = &stored.memory[start + from * view.row_stride + tree * view.tree_stride];
      std::ranges::copy(encoded({cell, cell + view.element_bytes}, view.encoding), std::back_inserter(rows[leaf]));
    }
  }
  return rows;
}

Matrix random_cells(Random& random, u64 rows, u64 row_bytes) {
  Matrix view;
  do {
    view.element_bytes = random.pick<u32>({1, 1, 2, 4, 4, 4, 4, 4, 4, 8, 8, 8, 16, 16, 32, 64, 256});
    view.log_rows_per_leaf = random.pick<u8>({0, 0, 0, 0, 1, 2});
  } while (row_bytes % (view.element_bytes << view.log_rows_per_leaf) != 0);
  view.rows = rows << view.log_rows_per_leaf;
  view.columns = row_bytes / view.element_bytes >> view.log_rows_per_leaf;
  view.is_bit_reversed = std::has_single_bit(view.rows) && random.one_in(3);
  const u8 log_stripes = view.log_rows_per_leaf > 0 ? view.log_rows_per_leaf : random.pick<u8>({1, 2, 4});
  if (!view.is_bit_reversed && view.rows % (1U << log_stripes) == 0 && random.one_in(4)) view.log_stripes = log_stripes;
  if (random.one_in(2)) view.joined = Joined::by_column;
  if (view.element_bytes > 1 && random.one_in(6)) {
    view.encoding = Encoding::big_endian;
  } else if (view.element_bytes >= 4 && random.one_in(3)) {
    view.encoding = view.element_bytes == 4
                        ? Encoding::mersenne31
                        : random.pick({Encoding::mersenne31, Encoding::goldilocks, Encoding::goldilocks_montgomery});
  }
  return view;
}

bool needs_power_of_two(const Scheme& scheme) { return preset(scheme.format).counts == Counts::power_of_two_from_two; }

u64 element_bytes(const Scheme& scheme) {
  return std::max<u64>(preset(scheme.format).element_bytes, scheme.hash.info().element_bytes);
}

u64 random_width(Random& random, const Scheme& scheme) {
  if (scheme.prehashed) return scheme.digest_bytes();
  const u64 unit = std::max<u64>(random.pick<u64>({1, 4, 4, 8, 16, 64, 256}), element_bytes(scheme));
  return unit * (1 + random.below(random.pick<u64>({40, 40, 200, 200, 600, 2500}) / unit + 1));
}

std::vector<u64> random_heights(Random& random, const Scheme& scheme, u64 leaves) {
  std::vector<u64> heights = {leaves};
  const Matrices kind = scheme.prehashed ? Matrices::one : scheme.rules().matrices;
  while (kind != Matrices::one && heights.size() < 6 && !random.one_in(3)) {
    const u64 shorter = kind == Matrices::equally_tall ? 1 : u64{1} << random.below(random.pick<u64>({2, 4, 12}));
    heights.insert(heights.begin() + static_cast<i64>(random.below(heights.size() + 1)),
                   (leaves + shorter - 1) / shorter);
  }
  return heights;
}

}  // namespace

Bytes Random::bytes(u64 count) {
  Bytes bytes(count);
  for (u64 at = 0; at < count; at += 8) {
    const u64 word = engine_();
    std::memcpy(&bytes[at], &word, std::min<u64>(8, count - at));
  }
  return bytes;
}

Matrix Stored::place(Backend& backend) const {
  Matrix matrix = view;
  const u8* base = backend.put(memory).data();
  std::vector<const u8*> columns;
  columns.reserve(starts.size());
  for (const u64 start : starts) columns.push_back(base + start);
  matrix.data = view.layout == Layout::column_table
                    ? static_cast<const void*>(backend.put_all<const u8* const>(columns).data())
                    : columns[0];
  if (view.layout == Layout::ragged) matrix.offsets = backend.put_all<const u64>(offsets).data();
  return matrix;
}

Stored stored_rows(const Rows& rows) {
  Stored stored{Matrix::row_major(static_cast<const u8*>(nullptr), rows.size(), rows[0].size()), {}, {0}, {}, {rows}};
  for (const Bytes& row : rows) std::ranges::copy(row, std::back_inserter(stored.memory));
  return stored;
}

Stored packed_rows(Random& random, u64 rows, u64 row_bytes) {
  Stored stored{Matrix::row_major(static_cast<const u8*>(nullptr), rows, row_bytes),
                random.bytes(rows * row_bytes),
                {0},
                {},
                {Rows()}};
  for (u64 row = 0; row < rows; ++row)
    stored.rows[0].emplace_back(stored.memory.data() + row * row_bytes, stored.memory.data() + (row + 1) * row_bytes);
  return stored;
}

Stored ragged_rows(Random& random, u64 rows, u64 most_bytes) {
  Stored stored{{}, random.bytes(random.below(5)), {0}, {}, {Rows()}};
  stored.offsets.push_back(stored.memory.size());
  for (u64 row = 0; row < rows; ++row) {
    const Bytes& bytes =
        stored.rows[0].emplace_back(random.bytes(random.one_in(3) ? most_bytes : random.below(most_bytes + 1)));
    std::ranges::copy(bytes, std::back_inserter(stored.memory));
    stored.offsets.push_back(stored.memory.size());
  }
  stored.view = Matrix::ragged(stored.memory, stored.offsets);
  return stored;
}

Stored random_layout(Random& random, u64 rows, u64 row_bytes, u64 trees) {
  Stored stored{random_cells(random, rows, row_bytes), {}, {}, {}, {}};
  Matrix& view = stored.view;
  const u64 size = view.element_bytes;
  const u64 gap = random.pick<u64>({0, 0, 0, 1, 3});
  const u64 kind = random.below(5);
  const bool by_rows = kind < 2;
  const u64 spread = kind == 4 ? 2 : 1;
  const u64 row_stride = size * (by_rows ? view.columns + gap : spread);
  const u64 column_stride = size * (by_rows ? 1 : spread * view.rows + gap);
  const u64 extent = (view.rows - 1) * row_stride + (view.columns - 1) * column_stride + size;
  view.layout = kind == 3 ? Layout::column_table : Layout::strided;
  view.row_stride = static_cast<i64>(row_stride);
  view.column_stride = kind == 3 ? 0 : static_cast<i64>(column_stride);
  view.tree_stride = trees == 1 ? 0 : static_cast<i64>(extent + gap * size);

  const u64 start = kind == 3 ? 0 : random.pick<u64>({0, 0, 0, 0, 1, 2, 4, 8});
  stored.memory = random.bytes(start + extent + (trees - 1) * view.tree_stride);
  if (view.encoding != Encoding::raw) plant_edge_values(random, stored.memory, start);
  stored.starts = {start};
  for (u64 column = 1; kind == 3 && column < view.columns; ++column)
    stored.starts.insert(stored.starts.begin(), column * column_stride);
  if (kind != 3 && random.one_in(8)) {
    stored.starts[0] += (view.rows - 1) * row_stride;
    view.row_stride = -view.row_stride;
  }
  if (kind == 2 && random.one_in(8)) {
    stored.starts[0] += (view.columns - 1) * column_stride;
    view.column_stride = -view.column_stride;
  }
  for (u64 tree = 0; tree < trees; ++tree) stored.rows.push_back(read_rows(stored, tree));
  return stored;
}

std::vector<Matrix> Sample::place(Backend& backend) const {
  std::vector<Matrix> placed;
  placed.reserve(matrices.size());
  for (const Stored& matrix : matrices) placed.push_back(matrix.place(backend));
  return placed;
}

Oracle Sample::oracle(u64 tree) const {
  std::vector<Rows> rows;
  rows.reserve(matrices.size());
  for (const Stored& matrix : matrices) rows.push_back(matrix.rows[tree]);
  return {scheme, rows};
}

std::string Sample::describe() const {
  std::string text =
      concat(scheme.rules().name, " ", scheme.hash.info().name, scheme.hash.mask ? " masked" : "",
             scheme.prehashed ? " prehashed" : "", scheme.sorted_pairs ? " sorted" : "", " cap ", scheme.cap_height,
             " partition ", scheme.partition_bytes, " dropped ", options.dropped_layers, " trees ", options.trees);
  for (const Stored& matrix : matrices)
    text += concat(", ", matrix.view.rows, "x", matrix.view.columns, "x", matrix.view.element_bytes, " strides ",
                   matrix.view.row_stride, " ", matrix.view.column_stride, " encoding ",
                   static_cast<int>(matrix.view.encoding));
  return text;
}

std::vector<Scheme> every_scheme() {
  std::vector<Scheme> schemes;
  for (const Preset& rules : all_presets) {
    for (const HashInfo& hash : all_hashes) {
      if (rules.allows(hash)) schemes.push_back(Scheme{rules.format, hash.hash}.with_leaves(LeafOrder::as_given));
    }
    if (rules.options.has(Option::prehashed))
      schemes.push_back(Scheme{rules.format, default_hash(rules.format), true}.with_leaves(LeafOrder::as_given));
  }
  const HashFunction keyed(Hash::blake3, Key{1, 2, 3, 250});
  schemes.insert(schemes.end(), {Scheme::counted(keyed), Scheme::plain(keyed).with_sorted_pairs(),
                                 Scheme::plain(Hash::blake3_192).with_prehashed_leaves(),
                                 Scheme::plain(Hash::keccak256).with_sorted_pairs().with_prehashed_leaves(),
                                 Scheme::winterfell(Hash::blake3, 16), Scheme::winterfell(Hash::blake3_192, 24),
                                 Scheme::winterfell(Hash::blake3, 68), Scheme::winterfell(Hash::sha3_256, 8),
                                 Scheme::plain(HashFunction(Hash::keccak256).masked(Mask::first(20))),
                                 Scheme::plain(HashFunction(Hash::blake2s_256).masked(Mask::last(31))),
                                 Scheme::plain(keyed.masked(Mask::last(17)))});
  return schemes;
}

bool allows(const Scheme& scheme, u64 leaves) {
  return leaves >= preset(scheme.format).least_leaves() && (!needs_power_of_two(scheme) || std::has_single_bit(leaves));
}

Sample simple_sample(Random& random, const Scheme& scheme, u64 leaves) {
  return {scheme, {packed_rows(random, leaves, scheme.prehashed ? scheme.digest_bytes() : 20)}};
}

Sample random_sample(Random& random, u64 most_leaves) {
  static const std::vector<Scheme> schemes = every_scheme();
  const Format format = all_presets[random.below(all_presets.size())].format;
  for (;;) {
    Sample sample{schemes[random.below(schemes.size())], {}};
    Scheme& scheme = sample.scheme;
    if (scheme.format != format) continue;
    u64 leaves = 1 + random.below(1 + (most_leaves >> random.below(6)));
    if (needs_power_of_two(scheme) || random.one_in(2)) leaves = std::bit_floor(leaves);
    if (scheme.rules().takes_cap && random.one_in(3)) scheme.cap_height = static_cast<unsigned>(random.below(5));
    if (scheme.partition_bytes > 0) scheme.partition_bytes = random.pick<u64>({7, 8, 24, 64, 136, 1100});
    if (format == Format::stwo && random.one_in(3)) scheme.lift = ceil_log2(leaves) + random.below(3);
    if (format != Format::openzeppelin && random.one_in(2))
      sample.options.dropped_layers = static_cast<unsigned>(random.below(max_dropped_layers + 1));
    if (random.one_in(5)) sample.options.trees = 2 + random.below(2);

    Shape shape;
    for (const u64 rows : random_heights(random, scheme, leaves)) shape.push_back({rows, random_width(random, scheme)});
    if (is_refused([&] { check_unseen_leaves(Plan(scheme, shape)); })) continue;
    const bool is_ragged = shape.size() == 1 && !scheme.sorted_pairs && scheme.rules().needs != Needs::shape &&
                           !scheme.prehashed && sample.options.trees == 1 && random.one_in(3);
    for (const MatrixShape& matrix : shape) {
      sample.matrices.push_back(is_ragged ? ragged_rows(random, matrix.rows, matrix.row_bytes)
                                          : random_layout(random, matrix.rows, matrix.row_bytes, sample.options.trees));
    }
    return sample;
  }
}

Built::Built(Backend& where, const Scheme& scheme, std::vector<Matrix> matrices, const PlanOptions& options)
    : backend(where),
      sources(std::move(matrices)),
      plan(scheme, shape_of(sources), options),
      nodes(backend.poisoned(plan.node_bytes())) {
  backend.build(plan, sources, nodes, backend.poisoned(plan.scratch_bytes()));
}

}  // namespace merklize::test
