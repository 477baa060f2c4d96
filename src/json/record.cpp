#include <algorithm>
#include <exception>
#include <nlohmann/json.hpp>

#include "json/rules.hpp"
#include "merklize/json.hpp"
#include "support/json_events.hpp"
#include "support/message.hpp"
#include "support/spelling.hpp"

namespace merklize::json {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view record_format = "merklize-root-v1";
// A record has a few dozen keys and values, and one for each matrix.
constexpr u64 max_record_events = 2048;

/// A file's name need not be UTF-8, and a JSON string must be.
Json from_text(const std::string& text) try {
  static_cast<void>(json_string(text));
  return text;
} catch (const Json::type_error&) {
  return {{"hex", to_hex(bytes_of(text))}};
}

/// Throws unless the object has this key, with a value that passes the test.
const Json& member(const Json& object, const char* key, bool (Json::*test)() const noexcept, std::string_view holds) {
  const auto found = object.find(key);
  if (found == object.end() || !((*found).*test)()) refuse("its ", key, " must be ", holds);
  return *found;
}

const std::string& text_member(const Json& object, const char* key, std::string_view holds) {
  return member(object, key, &Json::is_string, holds).get_ref<const std::string&>();
}

template <class T>
T required(std::optional<T> value, std::string_view key, std::string_view holds) {
  if (!value) refuse("its ", key, " must be ", holds);
  return std::move(*value);
}

std::string to_text(const Json& value, std::string_view key) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_object()) refuse("its ", json_excerpt(key), " must be text");
  return std::string(text_of(required(from_hex(text_member(value, "hex", "text")), "hex", "whole bytes in hex")));
}

Json from_settings(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [key, values] : settings) {
    Json list = Json::array();
    for (const std::string& value : values) {
      const std::optional<u64> number = parse_u64(value);
      list.push_back(value.empty()                                ? Json(true)
                     : number && std::to_string(*number) == value ? Json(*number)
                                                                  : from_text(value));
    }
    object[key] = key == "matrix" || list.size() != 1 ? list : list[0];
  }
  return object;
}

Settings to_settings(const Json& record, const char* group) {
  Settings settings;
  for (const auto& [key, given] :
       member(record, group, &Json::is_object, "an object").get_ref<const Json::object_t&>()) {
    for (const Json& value : given.is_array() ? given : Json::array({given})) {
      if (value.is_number() && !value.is_number_unsigned())
        refuse("its ", json_excerpt(key), " must be a whole number");
      settings[key].push_back(value == true ? "" : value.is_number_unsigned() ? value.dump() : to_text(value, key));
    }
  }
  return settings;
}

/// Builds a record's JSON from events, within limits that keep a hostile one small.
class RecordBuilder {
 public:
  void add(const JsonEvent& event) {
    using enum JsonEvent::Kind;
    const bool is_root = event.kind == string && event.depth == 1 && key_ == "root";
    text_bytes_ += is_root ? 0 : event.text.size();
    if (++events_ > max_record_events || text_bytes_ > max_name_bytes)
      refuse("it is too large to be a record of a root");
    if (event.kind == end) {
      open_.pop_back();
    } else if (event.kind == key) {
      key_ = event.text;
      if (open_.back()->contains(key_)) refuse("it has ", json_excerpt(key_), " twice");
    } else if (event.kind == object || event.kind == array) {
      open_.push_back(&(next_place() = event.kind == object ? Json::object() : Json::array()));
    } else {
      next_place() = scalar(event);
    }
  }

  Json record;

 private:
  static Json scalar(const JsonEvent& event) {
    if (event.kind == JsonEvent::Kind::string) return event.text;
    if (event.kind == JsonEvent::Kind::boolean) return event.text == "true";
    if (event.kind == JsonEvent::Kind::null) return nullptr;
    // No key of ours takes any other number, so its value is of no interest.
    const std::optional<u64> number = parse_u64(event.text);
    return number ? Json(*number) : Json(-1);
  }

  Json& next_place() {
    if (open_.empty()) return record;
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }

  /// The objects and arrays that have not ended, from the outside in.
  std::vector<Json*> open_;
  std::string key_;
  u64 events_ = 0;
  u64 text_bytes_ = 0;
};

RootRecord parse_record(std::string_view text) {
  if (text.size() > max_record_bytes + 1) refuse("it is longer than ", max_record_bytes, " bytes");
  RecordBuilder builder;
  read_json(text, [&](const JsonEvent& event) { builder.add(event); });
  const Json& object = builder.record;
  if (text_member(object, "format", record_format) != record_format) refuse("its format is not ", record_format);
  Settings reading = to_settings(object, "reading");
  const Scheme scheme = take_scheme(to_settings(object, "rules"), reading);
  const Json& shape = member(object, "shape", &Json::is_primitive, "text or null");
  return {
      .name = to_text(object.value("name", Json()), "name"),
      .scheme = scheme,
      .is_keyed = member(object, "keyed", &Json::is_boolean, "true or false").get<bool>(),
      .root =
          required(parse_digests(text_member(object, "root", "text"), scheme.digest_bytes()), "root", "hex or base64"),
      .leaves =
          member(object, "leaves", &Json::is_number_unsigned, "a whole number, with no quotes or point").get<u64>(),
      .shape = shape.is_null() ? Shape() : required(parse_shape(to_text(shape, "shape")), "shape", "ROWSxROW_BYTES"),
      .reading = std::move(reading)};
}

}  // namespace

RootRecord record_of(std::string name, const Commitment& commitment) {
  RootRecord record{.name = std::move(name),
                    .scheme = commitment.scheme,
                    .is_keyed = commitment.scheme.hash.key.has_value(),
                    .root = commitment.root,
                    .leaves = geometry_of(commitment.scheme, commitment.shape).leaves};
  record.scheme.hash.key.reset();
  if (std::ranges::all_of(commitment.shape, &MatrixShape::is_rectangular)) record.shape = commitment.shape;
  return record;
}

Commitment commitment_of(const RootRecord& record, const std::optional<Key>& key) {
  if (record.is_keyed != key.has_value())
    refuse(record.is_keyed ? "this root is keyed, so it needs its key" : "this root is not keyed, but there is a key");
  Commitment commitment{record.scheme, record.shape.empty() ? count_of_leaves(record.leaves) : record.shape,
                        record.root};
  commitment.scheme.hash.key = key;
  check_scheme(commitment.scheme);
  return commitment;
}

std::string write_record(const RootRecord& record) {
  Settings reading = record.reading;
  const Settings rules = put_scheme(record.scheme, reading);
  const Json object = {{"format", record_format},
                       {"name", from_text(record.name)},
                       {"root", to_hex(record.root)},
                       {"leaves", record.leaves},
                       {"shape", record.shape.empty() ? Json() : Json(spell(record.shape))},
                       {"keyed", record.is_keyed},
                       {"rules", from_settings(rules)},
                       {"reading", from_settings(reading)}};
  std::string line = object.dump();
  if (line.size() > max_record_bytes) refuse("a record holds at most ", max_record_bytes, " bytes: lower --cap-height");
  try {
    parse_record(line);
  } catch (const InvalidArgument& error) {
    refuse("the record could not be read back: ", error.what());
  }
  return line += '\n';
}

RootRecord read_record(std::string_view text) try { return parse_record(text); } catch (const InvalidArgument& error) {
  std::throw_with_nested(Malformed(concat("the record is malformed: ", error.what())));
}

}  // namespace merklize::json
