#include "cli/commit.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "cli/progress.hpp"
#include "cli/whole_tree.hpp"
#include "core/checks.hpp"
#include "io/proof_file.hpp"

namespace merklize::cli {
namespace {

/// The commitment's shape has the size of the leaves, if they all have one.
Committed stream(const Input& input, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Device& device) {
  Stream tree(scheme, device, {reading.leaf_bytes, indices});
  std::optional<u64> row_bytes;
  if (reading.input == InputKind::chunks) {
    std::atomic<u64> total = 0;
    tree.write(input.counted([&](u64 bytes) { total += bytes; }));
    row_bytes = total % reading.leaf_bytes == 0 ? reading.leaf_bytes : any_length;
  } else {
    const std::set opened(indices.begin(), indices.end());
    u64 index = 0;
    u64 opened_bytes = 0;
    read_list(input, scheme, reading, [&](ByteView leaf) {
      if (opened.contains(index++)) io::check_proof_size(opened.size(), 2 * (opened_bytes += leaf.size()));
      row_bytes = row_bytes.value_or(leaf.size()) == leaf.size() ? leaf.size() : any_length;
      tree.add_leaf(leaf);
    });
  }
  Committed done = tree.finish();
  done.commitment.shape[0].row_bytes = row_bytes.value_or(any_length);
  return done;
}

}  // namespace

Committed commit(const std::string& path, const Scheme& scheme, const Reading& reading, const std::vector<u64>& indices,
                 Devices& devices) {
  if (!scheme.rules().splits() || reading.sorts_leaves || !reading.matrices.empty()) {
    const Leaves leaves(path, scheme, reading);
    WholeTree tree(scheme, leaves, reading.sorts_leaves, devices);
    return {tree.commitment(), indices.empty() ? std::nullopt : std::optional(tree.prove(indices))};
  }
  Committed done;
  with_file(path, [&](const io::InputFile& file) {
    check_raw_digests(file, reading);
    // A list is parsed on one thread, which a GPU would only wait for.
    const std::optional<u64> bytes = reading.input == InputKind::chunks ? file.size() : std::nullopt;
    // A stream would refuse these only at its end.
    if (bytes) check_chunks(scheme, *bytes, reading.leaf_bytes, indices);
    devices.run({scheme.hash, bytes, reading.leaf_bytes}, [&](Device& device) {
      done = stream(Progress(file.input()).input(), scheme, reading, indices, device);
    });
  });
  return done;
}

std::vector<std::string> input_names(const Arguments& arguments) {
  if (!arguments.has("matrix"))
    return arguments.operands().empty() ? std::vector<std::string>{"-"} : arguments.operands();
  arguments.allow("matrix", arguments.operands().empty(), "takes the place of FILE");
  std::string name;
  for (const std::string& matrix : arguments.texts("matrix")) name += concat(name.empty() ? "" : " ", matrix);
  return {name};
}

}  // namespace merklize::cli
