#include "cli/commit.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "cli/dump.hpp"
#include "cli/files.hpp"
#include "cli/look_ahead.hpp"
#include "cli/progress.hpp"
#include "merklize/json.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

// More would save little, and make each opening slower.
constexpr u64 most_dropped_leaves = 64;
// Openings hash at most one leaf in so many again.
constexpr u64 leaves_per_rehashed_leaf = 16;
// Shorter rows take far longer to hash than to check, so a list with many of them is checked first.
constexpr u64 least_usual_row_bytes = 6;
constexpr u64 spare_leaves = u64{1} << 20;
// As much of a pipe as a stream can keep for that, and stay under 256 MiB.
constexpr u64 pipe_reach_bytes = u64{130} << 20;

unsigned layers_to_drop(const Scheme& scheme, u64 leaves, u64 opened) {
  if (scheme.format == Format::openzeppelin || scheme.leaf_order == LeafOrder::by_digest) return 0;
  const u64 affordable = leaves / leaves_per_rehashed_leaf / std::max<u64>(opened, 1);
  return ceil_log2(std::bit_floor(std::min(affordable, most_dropped_leaves)));
}

/// A stream would refuse these only at its end.
void check_chunks(const Scheme& scheme, const MatrixShape& chunks, const std::vector<u64>& indices) {
  const u64 leaves = geometry_of(scheme, {&chunks, 1}).leaves;
  for (const u64 index : indices) {
    if (index >= leaves) refuse("there is no leaf ", index, " in a tree of ", leaves);
  }
}

void stream_list(const Input& input, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Stream& tree) {
  const std::set opened(indices.begin(), indices.end());
  u64 leaves = 0;
  u64 opened_bytes = 0;
  const auto add = [&](ByteView leaf) {
    if (opened.contains(leaves++)) json::check_proof_size(opened.size(), 2 * (opened_bytes += leaf.size()));
    tree.add_leaf(leaf);
  };
  // Rows with an address are never short, and the addresses that are compared take a stream's spare memory.
  const bool has_addresses =
      std::ranges::count(reading.table.types, io::AbiType::Kind::address, &io::AbiType::kind) > 0;
  LookAhead list(input, scheme, reading, has_addresses ? 0 : pipe_reach_bytes);
  list.read({[&](ByteView leaf) {
    if (leaves > list.bytes_read() / least_usual_row_bytes + spare_leaves) list.check_leaves_after(leaves);
    add(leaf);
  }});
}

Committed stream(const Input& input, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Device& device) {
  Stream tree(scheme, device, {reading.leaf_bytes, indices});
  const bool has_chunks = reading.input == InputKind::chunks;
  if (has_chunks) {
    tree.write(Progress(input).input());
  } else {
    stream_list(input, scheme, reading, indices, tree);
  }
  const MatrixShape shape = tree.shape();
  auto [commitment, proof] = tree.finish();
  // The leaves of an empty list have no size.
  return {{scheme, has_chunks || shape.rows > 0 ? Shape{shape} : count_of_leaves(0), std::move(commitment.root)},
          std::move(proof)};
}

}  // namespace

cpu::Tree build_tree(const Scheme& scheme, const Leaves& leaves, Devices& devices, u64 opened) {
  const u64 count = geometry_of(scheme, shape_of(leaves.matrices())).leaves;
  const u64 typical_leaf = std::max<u64>(leaves.bytes() / std::max<u64>(count, 1), 1);
  const PlanOptions options{.dropped_layers = layers_to_drop(scheme, count, opened)};
  cpu::Tree tree = devices.run({scheme.hash, leaves.bytes(), typical_leaf},
                               [&](Device& device) { return cpu::Tree(scheme, leaves.matrices(), device, options); });
  if (const auto& dumped = leaves.dumped_tree()) check_dumped_tree(tree, *dumped);
  return tree;
}

Committed commit(const std::string& path, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Devices& devices) {
  if (!scheme.rules().streams || scheme.leaf_order == LeafOrder::by_digest || !reading.matrices.empty()) {
    return about_file(path, [&] {
      const Leaves leaves(path, scheme, reading);
      const cpu::Tree tree = build_tree(scheme, leaves, devices, indices.size());
      return Committed{tree.commitment(), indices.empty() ? std::nullopt : std::optional(tree.open(indices))};
    });
  }
  Committed done;
  with_file(path, [&](const io::InputFile& file) {
    check_raw_digests(file, reading);
    // A list is parsed on one thread, which a GPU would only wait for.
    const std::optional<u64> bytes = reading.input == InputKind::chunks ? file.size() : std::nullopt;
    if (bytes) check_chunks(scheme, shape_of_chunks(*bytes, reading.leaf_bytes), indices);
    done = devices.run({scheme.hash, bytes, reading.leaf_bytes},
                       [&](Device& device) { return stream(file.input(), scheme, reading, indices, device); });
  });
  return done;
}

}  // namespace merklize::cli
