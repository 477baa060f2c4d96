#include "io/json_dump.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {

JsonDump::JsonDump(const TableOptions& options, JsonRow& row) : options_(options), row_(row) {
  if (options.picks_columns() || options.is_packed || std::ranges::any_of(options.types, &AbiType::places))
    refuse(
        "a dump holds its rows as they are encoded, so it takes no --columns, --packed or decimal places: its amounts "
        "are in the smallest unit, so give their type as plain uint256");
}

void JsonDump::add(const JsonEvent& event) {
  if (event.depth == 1) {
    if (event.kind == JsonEvent::Kind::key) {
      begin_member(event.text);
    } else {
      take_member(event);
    }
  } else if (member_ == Member::values) {
    add_to_value(event);
  } else if (member_ == Member::tree) {
    add_node(event);
  } else {
    add_type(event);
  }
}

void JsonDump::begin_member(std::string_view key) {
  const auto* found = std::ranges::find(dump_keys, key);
  if (found == dump_keys.end()) refuse("a dump has no key ", quote(key));
  member_ = static_cast<Member>(found - dump_keys.begin());
  is_in_member_ = true;
  if (!seen_.insert(member_).second) refuse("the key is repeated");
  if (member_ == Member::hash) refuse("the dump was made with a hash of its author's own");
  item_ = 0;
}

void JsonDump::take_member(const JsonEvent& event) {
  is_in_array_ = event.kind == JsonEvent::Kind::array;
  if (member_ == Member::format) {
    tree_.is_simple = event.text == simple_dump_format;
    if (!tree_.is_simple && event.text != standard_dump_format)
      refuse("it must be ", standard_dump_format, " or ", simple_dump_format);
  } else if (event.kind != JsonEvent::Kind::end) {
    if (!is_in_array_) refuse("it must be an array");
  } else if (member_ == Member::leaf_encoding && item_ != options_.types.size()) {
    refuse("the dump has ", item_, " types, but --types has ", options_.types.size());
  }
  is_in_member_ = is_in_array_;
}

void JsonDump::add_type(const JsonEvent& event) {
  if (event.kind != JsonEvent::Kind::string) refuse("it must be the name of a type");
  const std::string_view given =
      item_ < options_.types.size() ? options_.types[item_].name : std::string_view("no more");
  const std::vector<AbiType> named = parse_types(event.text.substr(0, word_bytes));
  if (named.size() != 1 || named[0].name != given || named[0].places > 0)
    refuse("the dump has the type ", quote(event.text), ", where --types has ", given);
  ++item_;
}

void JsonDump::add_node(const JsonEvent& event) {
  const std::optional<Bytes> digest =
      event.kind == JsonEvent::Kind::string ? parse_digests(event.text, word_bytes) : std::nullopt;
  if (!digest || digest->size() != word_bytes) refuse("it must be a digest of ", word_bytes, " bytes");
  std::ranges::copy(*digest, tree_.nodes.emplace_back().begin());
  ++item_;
}

void JsonDump::add_to_value(const JsonEvent& event) {
  using enum JsonEvent::Kind;
  constexpr std::string_view row_key = "value";
  constexpr std::string_view slot_key = "treeIndex";
  constexpr std::string_view form = "it must be an object with one value and one treeIndex";
  const bool has_slot = tree_.slots.size() > item_;
  if (item_key_ == row_key) {
    has_row_ = row_.add(event);
    if (has_row_) item_key_ = {};
  } else if (item_key_ == slot_key) {
    const std::optional<u64> slot = event.kind == number ? parse_u64(event.text) : std::nullopt;
    if (!slot) refuse("it must be a whole number", event.kind == string ? ", with no quotes" : "");
    tree_.slots.push_back(*slot);
    item_key_ = {};
  } else if (event.kind == key) {
    if (event.text == row_key ? has_row_ : event.text != slot_key || has_slot) refuse(form);
    item_key_ = event.text == row_key ? row_key : slot_key;
  } else if (event.kind != object) {
    if (event.kind != end || !std::exchange(has_row_, false) || !has_slot) refuse(form);
    ++item_;
  }
}

DumpedTree JsonDump::finish() {
  for (const Member member : {Member::format, Member::leaf_encoding, Member::tree, Member::values}) {
    if (!seen_.contains(member) && (member != Member::leaf_encoding || !tree_.is_simple))
      refuse("the dump has no ", dump_keys[static_cast<std::size_t>(member)]);
  }
  return std::move(tree_);
}

std::string JsonDump::path() const {
  if (!is_in_member_) return "";
  return concat(dump_keys[static_cast<std::size_t>(member_)], is_in_array_ ? concat("[", item_, "]") : "",
                item_key_.empty() ? "" : ".", item_key_, row_.path());
}

}  // namespace merklize::io
