// Holds a device's digests against the verifier's, for a hash that a user has written.
#include <algorithm>
#include <random>

#include "merklize/cpu.hpp"
#include "rules/digests.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

/// Mostly random, with runs of zeros and of ones, where arithmetic has its edges.
std::vector<u32> some_words(u64 count) {
  std::mt19937 random(static_cast<u32>(count));
  std::vector<u32> words(count);
  for (u64 i = 0; i < count; ++i) words[i] = i / 8 % 7 == 5 ? 0 : i / 8 % 7 == 6 ? ~0U : static_cast<u32>(random());
  return words;
}

/// The tree has one matrix, and a power of two of rows.
void compare(const cpu::Tree& tree, std::string_view layout) {
  const Scheme& scheme = tree.plan().scheme();
  const HostHasher host(scheme);
  const TreeRef nodes = tree.ref();
  for (unsigned layer = 0; layer <= nodes.geometry.top; ++layer) {
    for (u64 index = 0; index < nodes.geometry.nodes(layer); ++index) {
      const Digest expected = layer == 0
                                  ? host.leaf({}, tree.leaf(index))
                                  : host.node(nodes.node(layer - 1, 2 * index), nodes.node(layer - 1, 2 * index + 1));
      const ByteView got(nodes.node(layer, index), nodes.digest_bytes);
      if (to_digest(got) == expected && host.are_digests(got)) continue;
      throw std::logic_error(concat(
          scheme.hash.info().name, ": for ", layer == 0 ? "leaf " : concat("layer ", layer, ", node "), index, " of ",
          nodes.geometry.leaves, " ", layout, " rows of ", tree.leaf(layer == 0 ? index : 0).size(),
          " bytes, the device gives ", to_hex(got),
          to_digest(got) == expected ? ", which is_canonical rejects"
                                     : concat(" and the verifier ", to_hex(ByteView(expected).first(got.size())))));
    }
  }
}

/// Of every length up to three blocks, and around the end of a chunk, several times.
void compare_ragged(const HashFunction& function, Device& device) {
  const HashInfo& hash = function.info();
  const u64 lengths = 3 * hash.block_bytes + 1;
  const u64 near_chunk = std::max(hash.chunk_bytes, hash.block_bytes) - hash.block_bytes;
  std::vector<u64> offsets = {0};
  for (u64 row = 0; row < 2048; ++row) offsets.push_back(offsets.back() + row / 2 % lengths + row % 2 * near_chunk);
  const std::vector<u32> cells = some_words(detail::ceil_div(offsets.back(), sizeof(u32)));
  const ByteView bytes(reinterpret_cast<const u8*>(cells.data()), offsets.back());
  compare(cpu::Tree(Scheme::plain(function), Matrix::ragged(bytes, offsets), device), "ragged");
}

}  // namespace

void check_agreement(const HashFunction& function, Device& device) {
  const HashInfo& hash = function.info();
  const Scheme scheme = function.key || function.mask || (hash.binds_length && hash.hash != Hash::user)
                            ? Scheme::plain(function)
                            : Scheme::plonky3(function);
  const u64 step = detail::ceil_div(hash.element_bytes, sizeof(u32));
  const auto check = [&](u64 rows, u64 columns) {
    const std::vector<u32> cells = some_words(rows * columns);
    const Matrix by_rows = Matrix::row_major(cells, rows, columns);
    compare(cpu::Tree(scheme, by_rows, device), "row-major");
    compare(cpu::Tree(scheme, Matrix::column_major(cells, rows, columns), device), "column-major");
    compare(cpu::Tree(scheme, Matrix::column_major(cells, rows, columns).bit_reversed(), device), "bit-reversed");
    const u64 odd_bytes = sizeof(u32) * columns - hash.element_bytes;
    if (odd_bytes > 0)
      compare(
          cpu::Tree(scheme, Matrix::row_major(reinterpret_cast<const u8*>(cells.data()) + 1, rows, odd_bytes), device),
          "unaligned");
  };
  for (u64 columns = step; columns <= 2 * hash.block_bytes / sizeof(u32) + step; columns += step) check(64, columns);
  check(32, 600);
  check(4, 5000);
  check(u64{1} << 18, 2);
  if (hash.binds_length && hash.element_bytes == 1) compare_ragged(function, device);
}

}  // namespace merklize
