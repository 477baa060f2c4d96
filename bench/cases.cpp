#include "cases.hpp"

#include "merklize/error.hpp"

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

}  // namespace merklize::bench
