#include "cases.hpp"

#include <algorithm>
#include <cstring>

#include "cpu/parallel.hpp"
#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"

namespace merklize::bench {
namespace {

constexpr const u32* no_words = nullptr;
constexpr u64 two_to(unsigned power) { return u64{1} << power; }

Matrix rows_of(u64 rows, u64 bytes) { return Matrix::row_major(no_words, rows, bytes / 4); }
Matrix columns_of(u64 rows, u64 bytes) { return Matrix::column_major(no_words, rows, bytes / 4); }
u64 bytes_of(const Matrix& matrix) { return matrix.rows * matrix.columns * matrix.element_bytes; }

Case make_case(const Scheme& scheme, std::string_view what, std::initializer_list<Matrix> matrices,
               const PlanOptions& options = {}) {
  Case task{concat(info(scheme.hash.id).name, "/", what), scheme, {}, options};
  u64 offset = 0;
  for (const Matrix& matrix : matrices) {
    task.sources.push_back({matrix, offset});
    offset += bytes_of(matrix);
  }
  return task;
}

Case digests(Hash hash, unsigned log_leaves) {
  return make_case(Scheme::plain(hash).with_prehashed_leaves(), concat("digests/2^", log_leaves),
                   {rows_of(two_to(log_leaves), 32)});
}

Case rows(Hash hash, unsigned log_rows, u64 bytes) {
  return make_case(Scheme::plain(hash), concat("rows/2^", log_rows, "x", bytes), {rows_of(two_to(log_rows), bytes)});
}

Case columns(Hash hash, unsigned log_rows, u64 bytes) {
  return make_case(Scheme::plain(hash), concat("columns/2^", log_rows, "x", bytes),
                   {columns_of(two_to(log_rows), bytes)});
}

Case batch(Hash hash, unsigned log_rows) {
  return make_case(Scheme::plain(hash), concat("batch/2^", log_rows, "x32"), {rows_of(two_to(log_rows), 32)},
                   {.top_layer = 0});
}

Case dropping(Case task, unsigned layers) {
  task.name += concat("/drop", layers);
  task.options.dropped_layers = layers;
  return task;
}

Case opening(Case task, u64 queries) {
  task.name += concat("/open", queries);
  task.queries = queries;
  return task;
}

void add_awkward_shapes(std::vector<Case>& cases, Hash hash) {
  const Scheme plain = Scheme::plain(hash);
  Case odd =
      make_case(plain, "odd-address/2^22x33", {Matrix::row_major(static_cast<const u8*>(nullptr), two_to(22), 33)});
  odd.sources[0].offset = 1;
  cases.insert(cases.end(),
               {
                   rows(hash, 22, 284),
                   columns(hash, 22, 284),
                   columns(hash, 23, 2776),
                   make_case(plain, "rows/2^22+1x256", {rows_of(two_to(22) + 1, 256)}),
                   make_case(plain, "bit-reversed-pairs/2^22x256",
                             {columns_of(two_to(22), 256).bit_reversed().rows_per_leaf(2)}),
                   make_case(Scheme::plonky3(hash), "plonky3/2^22x148+2^21x400+2^18x36",
                             {rows_of(two_to(22), 148), rows_of(two_to(21), 400), rows_of(two_to(18), 36)}),
                   make_case(plain.with_prehashed_leaves(), "trees/256x2^14",
                             {rows_of(two_to(14), 32).repeated_every(8 << 14)}, {.trees = 256}),
                   odd,
               });
}

std::vector<Hash> byte_hashes() {
  std::vector<Hash> hashes;
  for (const HashInfo& hash : all_hashes) {
    if (preset(Format::plain).allows(hash.hash) && hash.digest_bytes == 32) hashes.push_back(hash.hash);
  }
  return hashes;
}

double count_blocks(Hash id, u64 bytes) {
  const HashInfo& hash = info(id);
  const u64 blocks = (bytes - (hash.pads ? 0 : 1)) / hash.block_bytes + 1;
  const u64 parents = hash.chunk_bytes > 0 ? (bytes - 1) / hash.chunk_bytes : 0;
  return static_cast<double>(blocks + parents);
}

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
  stream.write({make_rows, bytes_of(matrix)});
  return stream.finish().commitment.root;
}

}  // namespace

u64 Case::input_bytes() const { return sources.back().offset + bytes_of(sources.back().view) * options.trees; }

std::vector<Matrix> Case::matrices(const u8* input) const {
  std::vector<Matrix> placed;
  for (const Source& source : sources) placed.emplace_back(source.view).data = input + source.offset;
  return placed;
}

Plan Case::plan() const {
  Shape shape;
  for (const Source& source : sources) {
    const Matrix& view = source.view;
    shape.push_back({view.rows >> view.log_rows_per_leaf, view.columns * view.element_bytes << view.log_rows_per_leaf});
  }
  return {scheme, shape, options};
}

Work work_of(const Plan& plan) {
  const Hash hash = plan.scheme().hash.id;
  Work work;
  for (const Step& step : plan.steps()) {
    const auto nodes = static_cast<double>(step.nodes);
    u64 bytes = 0;
    for (const unsigned i : plan.hashing_order().subspan(step.first_matrix, step.matrices))
      bytes += plan.shape()[i].row_bytes;
    if (bytes > 0 && !plan.scheme().prehashed) work.blocks += nodes * count_blocks(hash, bytes);
    if (step.children > 0)
      work.pairs +=
          static_cast<double>(step.children / 2 + (bytes > 0 ? step.nodes : 0));  // NOLINT(bugprone-integer-division)
  }
  u64 shared = 0;
  for (const SharedPrefix& prefix : plan.shared_prefixes()) {
    work.blocks -=
        count_blocks(hash, prefix.bytes - shared) * static_cast<double>(plan.leaves() - (plan.leaves() >> prefix.lift));
    shared = prefix.bytes;
  }
  const auto trees = static_cast<double>(plan.trees());
  return {work.blocks * trees, work.pairs * trees};
}

std::vector<Case> gpu_cases() {
  std::vector<Case> cases;
  for (const Hash hash : {Hash::blake3, Hash::keccak256}) {
    for (unsigned log_leaves = 10; log_leaves <= 26; log_leaves += 2) cases.push_back(digests(hash, log_leaves));
    cases.insert(cases.end(), {columns(hash, 24, 32), columns(hash, 22, 256), rows(hash, 22, 256),
                               columns(hash, 20, 1024), rows(hash, 20, 1024)});
    add_awkward_shapes(cases, hash);
    cases.insert(cases.end(), {dropping(columns(hash, 22, 256), 5), dropping(rows(hash, 22, 256), 5),
                               dropping(rows(hash, 22, 284), 5)});
  }
  const Case tall = rows(Hash::blake3, 24, 256);
  cases.insert(cases.end(), {
                                rows(Hash::blake3, 10, two_to(20)),
                                dropping(digests(Hash::blake3, 24), 5),
                                opening(tall, 100),
                                opening(dropping(tall, 5), 100),
                                columns(Hash::blake2s_256, 22, 256),
                                columns(Hash::blake2s_256, 20, 1024),
                                make_case(Scheme::stwo(), "stwo/2^16x4000+2^22x64",
                                          {columns_of(two_to(16), 4000), columns_of(two_to(22), 64)}),
                            });
  for (const Hash hash : byte_hashes()) {
    if (hash != Hash::blake3 && hash != Hash::keccak256) cases.push_back(digests(hash, 24));
    cases.push_back(batch(hash, 24));
  }
  return cases;
}

std::vector<Case> cpu_cases() {
  std::vector<Case> cases;
  for (const Hash hash : byte_hashes())
    cases.insert(cases.end(), {digests(hash, 20), rows(hash, 18, 256), columns(hash, 18, 256), rows(hash, 16, 1024)});
  return cases;
}

std::vector<u64> random_input(u64 bytes) {
  constexpr u64 run = two_to(16);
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
