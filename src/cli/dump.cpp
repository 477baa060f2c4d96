#include "cli/dump.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "cli/files.hpp"
#include "io/json_input.hpp"
#include "io/text.hpp"
#include "io/whole_file.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

namespace fs = std::filesystem;

std::string quoted_hex(ByteView digest) { return concat("\"0x", to_hex(digest), "\""); }

/// As it was written, but for the capital in 0X, which OpenZeppelin's reader refuses. A bool is JSON's own, since
/// ethers encodes any string, even "false", as true.
std::string spell_value(const io::AbiType& type, std::string value) {
  if (type.kind == io::AbiType::Kind::boolean) return io::lower_case(value);
  if (!type.is_string() && value.starts_with("0X")) value[1] = 'x';
  return json_string(value);
}

/// A dump's array runs from the root down, and each layer from right to left. This turns a leaf's position into its
/// slot there, and back.
u64 mirror(const cpu::Tree& tree, u64 place) { return 2 * tree.plan().leaves() - 2 - place; }

io::DumpedTree::Node node_in_slot(const cpu::Tree& tree, u64 slot) {
  const TreeRef nodes = tree.ref();
  const unsigned depth = ceil_log2(slot / 2 + slot % 2 + 1);
  const bool is_leaf = mirror(tree, slot) < nodes.geometry.leaves;
  io::DumpedTree::Node node{};
  if (is_leaf && nodes.first_stored_layer > 0) {
    // Prehashed leaves in the order given are not copied into the nodes.
    std::ranges::copy(tree.leaf(mirror(tree, slot)), node.begin());
  } else {
    std::copy_n(is_leaf ? nodes.node(0, mirror(tree, slot))
                        : nodes.node(nodes.geometry.top - depth, (u64{2} << depth) - 2 - slot),
                node.size(), node.begin());
  }
  return node;
}

[[noreturn]] void refuse_dumped_value(u64 index, u64 slot) {
  refuse("the dump's .values[", index, "] is not the leaf at .tree[", slot, "], so one of them has been changed");
}

/// Whether the input is, from end to end, an object with a dump's keys and no others.
bool is_dump(const Input& input) try {
  using enum JsonEvent::Kind;
  std::set<std::string> seen;
  std::string current;
  io::read_json_input(input, [&](const JsonEvent& event) {
    if (event.depth > 1 || event.kind == end) return;
    if (event.kind == key) current = event.text;
    const bool fits =
        event.depth == 0      ? event.kind == object
        : event.kind == key   ? std::ranges::count(io::dump_keys, current) > 0 && seen.insert(current).second
        : current == "format" ? event.text == io::standard_dump_format || event.text == io::simple_dump_format
                              : event.kind == (current == "hash" ? string : array);
    if (!fits) throw BadJson("it is no dump");
  });
  return seen.contains("format") && seen.contains("tree") && seen.contains("values");
} catch (const BadJson&) {
  return false;
}

}  // namespace

void check_dump_path(const std::string& dump_path, const std::string& input_path) {
  std::error_code missing;
  if (dump_path == "-" || fs::equivalent(dump_path, "/dev/stdout", missing))
    refuse("--dump takes a file of its own, since standard output has the root");
  if (fs::equivalent(dump_path, input_path == "-" ? "/dev/stdin" : input_path, missing))
    refuse("--dump would overwrite the input");
  io::check_writable(dump_path);
  if (!fs::is_regular_file(dump_path, missing)) return;
  with_file(dump_path, [](const io::InputFile& file) {
    if (!file.peek().empty() && !is_dump(file.input()))
      refuse("--dump replaces only an earlier dump, and this is none: name another file, or delete it first");
  });
}

void check_dumped_tree(const cpu::Tree& tree, const io::DumpedTree& dumped) {
  const u64 leaves = tree.plan().leaves();
  if (dumped.nodes.size() != 2 * leaves - 1)
    refuse("the dump's .tree has ", dumped.nodes.size(), " nodes, but its ", leaves, " values need ", 2 * leaves - 1);
  std::vector<bool> is_taken(leaves);
  for (u64 index = 0; index < leaves; ++index) {
    const u64 slot = dumped.slots[index];
    const u64 own_slot = mirror(tree, tree.position(index));
    if (slot >= dumped.nodes.size() || mirror(tree, slot) >= leaves || is_taken[mirror(tree, slot)])
      refuse("the dump's .values[", index, "].treeIndex is ", slot, ", which is no leaf of its own");
    is_taken[mirror(tree, slot)] = true;
    // A leaf in its own slot is compared below, in order, which is faster.
    if (slot != own_slot && dumped.nodes[slot] != node_in_slot(tree, own_slot)) refuse_dumped_value(index, slot);
  }
  for (u64 slot = dumped.nodes.size(); slot-- > 0;) {
    if (dumped.nodes[slot] == node_in_slot(tree, slot)) continue;
    if (mirror(tree, slot) >= leaves) refuse("the dump's .tree[", slot, "] is not the hash of its children");
    const auto index = static_cast<u64>(std::ranges::find(dumped.slots, slot) - dumped.slots.begin());
    if (tree.position(index) == mirror(tree, slot)) refuse_dumped_value(index, slot);
    refuse(tree.plan().scheme().leaf_order == LeafOrder::by_digest
               ? "the dump's leaves are not sorted: if it was made with sortLeaves: false, pass --keep-order"
               : "the dump's leaves are not in the order of its values: leave out --keep-order");
  }
}

void write_dump(const cpu::Tree& tree, std::span<const io::AbiType> types, const Values& values, io::Output& output) {
  const bool is_simple = tree.plan().scheme().prehashed;
  output << "{\n  \"format\": " << json_string(is_simple ? io::simple_dump_format : io::standard_dump_format);
  if (!is_simple) {
    output << ",\n  \"leafEncoding\": [";
    for (std::size_t i = 0; i < types.size(); ++i) output << (i == 0 ? "" : ", ") << json_string(types[i].name);
    output << "]";
  }
  output << ",\n  \"tree\": [";
  for (u64 slot = 0; slot <= mirror(tree, 0); ++slot)
    output << (slot == 0 ? "\n    " : ",\n    ") << quoted_hex(node_in_slot(tree, slot));
  output << "\n  ],\n  \"values\": [";
  for (u64 index = 0; index < tree.plan().leaves(); ++index) {
    output << (index == 0 ? "" : ",") << "\n    {\"value\": ";
    if (is_simple) {
      output << quoted_hex(tree.leaf(index));
    } else {
      for (std::size_t i = 0; i < types.size(); ++i)
        output << (i == 0 ? "[" : ", ") << spell_value(types[i], values[index * types.size() + i]);
      output << "]";
    }
    output << concat(", \"treeIndex\": ", mirror(tree, tree.position(index)), "}");
  }
  output << "\n  ]\n}\n";
}

}  // namespace merklize::cli
