// Reads the dump of OpenZeppelin's StandardMerkleTree or SimpleMerkleTree.
#pragma once

#include <array>
#include <deque>
#include <set>

#include "io/json_row.hpp"

namespace merklize::io {

inline constexpr std::string_view standard_dump_format = "standard-v1";
inline constexpr std::string_view simple_dump_format = "simple-v1";
inline constexpr auto dump_keys = std::to_array<std::string_view>({"format", "leafEncoding", "tree", "values", "hash"});

/// What a dump says of its tree. Nothing has checked that against its values.
struct DumpedTree {
  using Node = std::array<u8, word_bytes>;

  bool is_simple = false;
  std::deque<Node> nodes;
  /// The treeIndex of each value.
  std::deque<u64> slots;
};

/// Takes the events within a dump's object. It throws InvalidArgument with the cause alone, and `path` then says where.
class JsonDump {
 public:
  /// Both must outlive this.
  JsonDump(const TableOptions& options, JsonRow& row);

  void add(const JsonEvent& event);
  DumpedTree finish();
  [[nodiscard]] std::string path() const;

 private:
  /// In the order of `dump_keys`.
  enum class Member : u8 { format, leaf_encoding, tree, values, hash };

  void begin_member(std::string_view key);
  void take_member(const JsonEvent& event);
  void add_type(const JsonEvent& event);
  void add_node(const JsonEvent& event);
  void add_to_value(const JsonEvent& event);

  const TableOptions& options_;
  JsonRow& row_;
  DumpedTree tree_;
  std::set<Member> seen_;
  Member member_ = Member::format;
  /// Where the events are: in a member, in which of its items, and at which key of that.
  bool is_in_member_ = false;
  bool is_in_array_ = false;
  u64 item_ = 0;
  std::string_view item_key_;
  bool has_row_ = false;
};

}  // namespace merklize::io
