#include "cases.hpp"

#include "own_hash/hashes.hpp"
#include "support/message.hpp"

namespace merklize::bench {
namespace {

using Cases = std::vector<Case>;

/// The simplest scheme that takes the hash.
Scheme scheme_for(const HashFunction& hash) {
  return hash.info().binds_length ? Scheme::plain(hash) : Scheme::plonky3(hash);
}

Case digests(const HashFunction& hash, unsigned log_leaves) {
  const std::string what = concat("digests/2^", log_leaves);
  if (!hash.info().binds_length)
    return make_case(scheme_for(hash), what, {rows_of(two_to(log_leaves), 32)}, {.given_leaves = true});
  return make_case(Scheme::plain(hash).with_prehashed_leaves(), what, {rows_of(two_to(log_leaves), 32)});
}

Case rows(const HashFunction& hash, unsigned log_rows, u64 bytes) {
  return make_case(scheme_for(hash), concat("rows/2^", log_rows, "x", bytes), {rows_of(two_to(log_rows), bytes)});
}

Case columns(const HashFunction& hash, unsigned log_rows, u64 bytes) {
  return make_case(scheme_for(hash), concat("columns/2^", log_rows, "x", bytes), {columns_of(two_to(log_rows), bytes)});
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

Case in_batches(Case task, u64 batches) {
  task.name += concat("/batches", batches);
  task.batches = batches;
  return task;
}

Case masked(Case task) {
  task.name += "/mask20";
  task.scheme.hash = task.scheme.hash.masked(Mask::first(20));
  return task;
}

Case through(Interface interface, Case task) {
  task.name += interface == Interface::tree ? "/tree" : "/c";
  task.interface = interface;
  return task;
}

void add_awkward_shapes(Cases& cases, Hash hash) {
  const Scheme plain = Scheme::plain(hash);
  Case odd = make_case(plain, "odd-address/2^22x33", {rows_of(two_to(22), 33, 1)});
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

/// Leaves of 256 bytes, in each layout that provers have.
Cases layouts(const HashFunction& hash, unsigned log_leaves) {
  const u64 n = two_to(log_leaves);
  Cases cases;
  const auto add = [&](std::string_view what, const std::vector<Matrix>& matrices) {
    cases.push_back(make_case(scheme_for(hash), concat("layout/", what, "/2^", log_leaves), matrices));
  };
  add("mersenne31-columns", {columns_of(n, 256).encoded_as(Encoding::mersenne31)});
  add("goldilocks-columns", {columns_of(n, 256, 8).encoded_as(Encoding::goldilocks)});
  add("goldilocks-rows", {rows_of(n, 256, 8).encoded_as(Encoding::goldilocks)});
  add("montgomery-columns", {columns_of(n, 256, 8).encoded_as(Encoding::goldilocks_montgomery)});
  add("columns-of-8", {columns_of(n, 256, 8)});
  add("columns-of-16", {columns_of(n, 256, 16)});
  add("columns-of-32", {columns_of(n, 256, 32)});
  add("big-endian-columns-of-32", {columns_of(n, 256, 32).encoded_as(Encoding::big_endian)});
  add("table-of-4", {table_of(n, 256)});
  add("table-of-8", {table_of(n, 256, 8)});
  add("reversed-rows", {rows_of(n, 256).bit_reversed()});
  add("reversed-columns", {columns_of(n, 256).bit_reversed()});
  add("interleaved-columns", {columns_of(n, 256).interleaved(16)});
  add("16-rows-a-leaf", {columns_of(16 * n, 16).rows_per_leaf(16)});
  add("2-rows-a-leaf", {columns_of(2 * n, 128).rows_per_leaf(2)});
  add("4-rows-by-column", {columns_of(4 * n, 64).rows_per_leaf(4, Joined::by_column)});
  add("reversed-4-rows-by-column", {columns_of(4 * n, 64).bit_reversed().rows_per_leaf(4, Joined::by_column)});
  add("reversed-4-rows-of-16", {rows_of(4 * n, 16).bit_reversed().rows_per_leaf(4)});
  add("salted", {columns_of(n, 236), columns_of(n, 20)});
  add("16-matrices", std::vector(16, columns_of(n, 16)));
  return cases;
}

Case zkvm_chips(Hash hash) {
  std::vector<Matrix> chips;
  for (const auto& [log_rows, words] : {std::pair{21U, 38U},
                                        {20, 73},
                                        {20, 21},
                                        {19, 126},
                                        {18, 45},
                                        {18, 9},
                                        {17, 240},
                                        {16, 13},
                                        {15, 506},
                                        {14, 2633},
                                        {12, 1021},
                                        {10, 1900},
                                        {8, 60},
                                        {4, 300}}) {
    chips.push_back(columns_of(two_to(log_rows), u64{4} * words));
  }
  return make_case(Scheme::plonky3(hash), "plonky3/zkvm-chips", chips);
}

Case folded(Hash hash, unsigned log_rows, u64 row_bytes, u32 rows_per_leaf) {
  return make_case(scheme_for(hash), concat("columns/2^", log_rows, "x", row_bytes, "/", rows_per_leaf, "-a-leaf"),
                   {columns_of(two_to(log_rows), row_bytes).rows_per_leaf(rows_per_leaf)});
}

Case folded_chips(Hash hash) {
  std::vector<Matrix> chips;
  for (const auto& [log_rows, words] : {std::pair{22U, 27U}, {20, 70}, {19, 41}, {17, 190}, {14, 110}, {9, 230}})
    chips.push_back(columns_of(two_to(log_rows), u64{4} * words).rows_per_leaf(4));
  return make_case(Scheme::plonky3(hash), "plonky3/chips/4-a-leaf", chips);
}

void add_provers_shapes(Cases& cases, Hash hash) {
  std::ranges::move(layouts(hash, 22), std::back_inserter(cases));
  cases.insert(cases.end(),
               {zkvm_chips(hash), columns(hash, 16, 10532), rows(hash, 16, 10532), columns(hash, 14, 10532),
                columns(hash, 12, 4000), ragged_case(Scheme::plain(hash), "ragged/2^22x20..420", two_to(22), 20, 420),
                dropping(columns(hash, 22, 256), 10), folded(hash, 24, 16, 16), folded(hash, 24, 16, 2),
                folded(hash, 21, 376, 16)});
}

/// The calls that users make, small and large.
void add_interfaces(Cases& cases, unsigned small, unsigned large) {
  for (const unsigned log_rows : {small, large}) {
    for (const Case& task :
         {columns(Hash::blake3, log_rows, 64), in_batches(columns(Hash::blake3, log_rows, 1024), 8),
          in_batches(columns(Hash::keccak256, log_rows, 1024), 8), masked(columns(Hash::keccak256, log_rows, 256))}) {
      cases.insert(cases.end(), {task, through(Interface::c, task)});
    }
    for (const Case& task : layouts(Hash::blake3, log_rows)) {
      if (task.name.find("of-32") == std::string::npos && task.name.find("by-column") == std::string::npos) continue;
      if (log_rows == small) cases.push_back(task);
      cases.push_back(through(Interface::c, task));
    }
    cases.push_back(through(Interface::tree, columns(Hash::blake3, log_rows, 64)));
  }
}

/// Plans that C describes by options of their own.
void add_optional_plans(Cases& cases, unsigned log_rows) {
  const Scheme plain = Scheme::plain(Hash::blake3);
  const std::string size = concat("/2^", log_rows, "x256");
  Matrix chunks = rows_of(two_to(log_rows), 256, 1);
  chunks.missing_bytes = 99;
  for (const Case& task :
       {make_case(plain, "short-last-row" + size, {chunks}),
        ragged_case(plain, concat("ragged/2^", log_rows, "x20..420"), two_to(log_rows), 20, 420),
        make_case(plain, "top-layer-4" + size, {rows_of(two_to(log_rows), 256)}, {.top_layer = 4})}) {
    cases.insert(cases.end(), {task, through(Interface::c, task)});
  }
}

std::vector<Hash> byte_hashes() {
  std::vector<Hash> hashes;
  for (const HashInfo& hash : all_hashes) {
    if (hash.binds_length && hash.digest_bytes == 32) hashes.push_back(hash.hash);
  }
  return hashes;
}

void add_plain_shapes(Cases& cases, const HashFunction& hash) {
  cases.insert(cases.end(), {columns(hash, 24, 32), columns(hash, 22, 256), rows(hash, 22, 256),
                             columns(hash, 20, 1024), rows(hash, 20, 1024)});
}

Case on_integers(Case task) {
  task.name += "/integers";
  task.scheme.hash.arithmetic = Arithmetic::integers;
  return task;
}

void add_poseidon2(Cases& cases) {
  for (const Hash hash : {Hash::poseidon2_sp1, Hash::poseidon2_babybear, Hash::poseidon2_risc0}) {
    cases.insert(cases.end(),
                 {digests(hash, 16), digests(hash, 20), digests(hash, 24), columns(hash, 24, 32),
                  columns(hash, 22, 256), through(Interface::tree, columns(hash, 22, 256)), columns(hash, 21, 400),
                  columns(hash, 20, 1024), columns(hash, 16, 256), columns(hash, 12, 4000),
                  on_integers(digests(hash, 24)), on_integers(columns(hash, 22, 256))});
  }
  for (const Hash hash : {Hash::poseidon2_babybear_24, Hash::poseidon2_koalabear, Hash::poseidon2_koalabear_24})
    cases.insert(cases.end(), {digests(hash, 24), columns(hash, 22, 256)});
  const Hash hash = Hash::poseidon2_babybear;
  cases.insert(
      cases.end(),
      {rows(hash, 22, 256),
       make_case(scheme_for(hash), "layout/interleaved-columns/2^22", {columns_of(two_to(22), 256).interleaved(16)}),
       zkvm_chips(hash), in_batches(columns(hash, 20, 1024), 8), through(Interface::c, columns(hash, 16, 256))});
}

}  // namespace

std::vector<Case> gpu_cases() {
  Cases cases;
  for (const Hash hash : {Hash::blake3, Hash::keccak256}) {
    for (unsigned log_leaves = 10; log_leaves <= 26; log_leaves += 2) cases.push_back(digests(hash, log_leaves));
    add_plain_shapes(cases, hash);
    add_awkward_shapes(cases, hash);
    cases.insert(cases.end(), {dropping(columns(hash, 22, 256), 5), dropping(rows(hash, 22, 256), 5),
                               dropping(rows(hash, 22, 284), 5)});
    add_provers_shapes(cases, hash);
  }
  for (const HashFunction& hash : {HashFunction(Hash::blake2s_7r), own_hashes_on_cpu().goldilocks_blake3}) {
    for (const unsigned log_leaves : {16, 20, 24}) cases.push_back(digests(hash, log_leaves));
    add_plain_shapes(cases, hash);
  }
  const Case tall = rows(Hash::blake3, 24, 256);
  cases.insert(
      cases.end(),
      {rows(Hash::blake3, 10, two_to(20)),
       dropping(digests(Hash::blake3, 24), 5),
       opening(tall, 100),
       opening(dropping(tall, 5), 100),
       through(Interface::c, opening(tall, 100)),
       through(Interface::tree, opening(tall, 100)),
       through(Interface::tree, opening(rows(Hash::blake3, 10, 256), 100)),
       through(Interface::tree, columns(Hash::blake3, 24, 32)),
       through(Interface::tree, columns(Hash::blake3, 22, 256)),
       through(Interface::tree, columns(Hash::keccak256, 22, 256)),
       columns(Hash::blake2s_256, 22, 256),
       columns(Hash::blake2s_256, 20, 1024),
       masked(columns(Hash::blake2s_256, 22, 256)),
       make_case(Scheme::stwo(), "stwo/2^16x4000+2^22x64", {columns_of(two_to(16), 4000), columns_of(two_to(22), 64)}),
       make_case(Scheme::stwo(), "stwo/table/2^22x256", {table_of(two_to(22), 256)}),
       make_case(Scheme::winterfell(Hash::blake3, 64), "winterfell/4-partitions/2^22x256",
                 {columns_of(two_to(22), 256, 8).encoded_as(Encoding::goldilocks_montgomery)}),
       make_case(Scheme::winterfell(Hash::blake3, 1536), "winterfell/4-partitions/2^21x384/16-a-leaf",
                 {columns_of(two_to(21), 384, 8).encoded_as(Encoding::goldilocks_montgomery).rows_per_leaf(16)}),
       dropping(folded(Hash::blake3, 25, 40, 16), 8),
       folded(Hash::blake3, 22, 352, 4),
       folded_chips(Hash::blake3),
       make_case(Scheme::rfc6962(), "rfc6962/2^22x256", {rows_of(two_to(22), 256)})});
  for (const Hash hash : byte_hashes()) {
    if (hash != Hash::blake3 && hash != Hash::keccak256 && hash != Hash::blake2s_7r) cases.push_back(digests(hash, 24));
    cases.push_back(batch(hash, 24));
  }
  add_interfaces(cases, 16, 22);
  add_optional_plans(cases, 16);
  add_poseidon2(cases);
  return cases;
}

std::vector<Case> cpu_cases() {
  Cases cases;
  std::vector<HashFunction> hashes = {own_hashes_on_cpu().goldilocks_blake3};
  std::ranges::copy(byte_hashes(), std::back_inserter(hashes));
  for (const HashFunction& hash : hashes)
    cases.insert(cases.end(), {digests(hash, 20), rows(hash, 18, 256), columns(hash, 18, 256), rows(hash, 16, 1024)});
  std::ranges::move(layouts(Hash::blake3, 18), std::back_inserter(cases));
  const Scheme plain = Scheme::plain(Hash::blake3);
  cases.insert(
      cases.end(),
      {rows(Hash::blake3, 12, 10532), columns(Hash::blake3, 12, 10532), dropping(columns(Hash::blake3, 18, 256), 10),
       dropping(make_case(plain, "layout/reversed-columns/2^18", {columns_of(two_to(18), 256).bit_reversed()}), 10),
       make_case(Scheme::winterfell(Hash::blake3, 64), "winterfell/4-partitions/2^18x256",
                 {columns_of(two_to(18), 256, 8).encoded_as(Encoding::goldilocks_montgomery)}),
       make_case(Scheme::rfc6962(), "rfc6962/2^18x256", {rows_of(two_to(18), 256)}),
       ragged_case(Scheme::rfc6962(), "rfc6962/ragged/2^18x20..420", two_to(18), 20, 420),
       ragged_case(plain, "ragged/2^15x20..3500", two_to(15), 20, 3500), rows(Hash::blake3, 18, 220),
       on_integers(rows(Hash::sha256, 18, 256))});
  cases.insert(cases.end(), {columns(Hash::blake3, 18, 1024), columns(Hash::keccak256, 18, 1024)});
  for (const Hash hash :
       {Hash::poseidon2_babybear, Hash::poseidon2_koalabear, Hash::poseidon2_sp1, Hash::poseidon2_risc0})
    cases.insert(cases.end(), {rows(hash, 16, 256), columns(hash, 16, 256)});
  add_interfaces(cases, 10, 18);
  for (const unsigned log_rows : {10, 18}) add_optional_plans(cases, log_rows);
  return cases;
}

}  // namespace merklize::bench
