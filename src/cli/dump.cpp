#include "cli/dump.hpp"

#include <algorithm>
#include <array>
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

constexpr std::string_view standard_format = "standard-v1";
constexpr std::string_view simple_format = "simple-v1";

std::string quoted_hex(ByteView digest) { return concat("\"0x", to_hex(digest), "\""); }

/// As it was written, but for the capital in 0X, which OpenZeppelin's reader refuses. A bool is JSON's own, since
/// ethers encodes any string, even "false", as true.
std::string spell_value(const io::AbiType& type, std::string value) {
  if (type.kind == io::AbiType::Kind::boolean) return io::lower_case(value);
  if (!type.is_string() && value.starts_with("0X")) value[1] = 'x';
  return json_string(value);
}

/// Its array runs from the root down, and each layer from right to left.
void write_nodes(const cpu::Tree& tree, io::Output& output) {
  const TreeRef nodes = tree.ref();
  const Geometry& geometry = nodes.geometry;
  std::string_view separator;
  for (unsigned layer = geometry.top + 1; layer-- > 0;) {
    for (u64 index = geometry.nodes(layer) - (layer == 0 ? geometry.shallow_leaves() : 0); index-- > 0;
         separator = ",") {
      // Prehashed leaves in the order given are not copied into the nodes.
      output << separator << "\n    "
             << (layer < nodes.first_stored_layer ? quoted_hex(tree.leaf(index))
                                                  : quoted_hex({nodes.node(layer, index), nodes.digest_bytes}));
    }
  }
}

/// Whether the input is, from end to end, an object with a dump's keys and no others.
bool is_dump(const Input& input) try {
  using enum JsonEvent::Kind;
  constexpr auto keys = std::to_array<std::string_view>({"format", "leafEncoding", "tree", "values", "hash"});
  std::set<std::string> seen;
  std::string current;
  io::read_json_input(input, [&](const JsonEvent& event) {
    if (event.depth > 1 || event.kind == end) return;
    if (event.kind == key) current = event.text;
    const bool fits = event.depth == 0      ? event.kind == object
                      : event.kind == key   ? std::ranges::count(keys, current) > 0 && seen.insert(current).second
                      : current == "format" ? event.text == standard_format || event.text == simple_format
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

void write_dump(const cpu::Tree& tree, std::span<const io::AbiType> types, const Values& values, io::Output& output) {
  const bool is_simple = tree.plan().scheme().prehashed;
  output << "{\n  \"format\": " << json_string(is_simple ? simple_format : standard_format);
  if (!is_simple) {
    output << ",\n  \"leafEncoding\": [";
    for (std::size_t i = 0; i < types.size(); ++i) output << (i == 0 ? "" : ", ") << json_string(types[i].name);
    output << "]";
  }
  output << ",\n  \"tree\": [";
  write_nodes(tree, output);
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
    output << concat(", \"treeIndex\": ", 2 * tree.plan().leaves() - 2 - tree.position(index), "}");
  }
  output << "\n  ]\n}\n";
}

}  // namespace merklize::cli
