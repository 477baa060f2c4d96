#include "io/json.hpp"

#include <nlohmann/json.hpp>
#include <optional>

#include "io/input.hpp"
#include "io/json_reader.hpp"
#include "io/lines.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view record_format = "merklize-root-v1";
// A record has a few dozen keys and values, and one for each matrix.
constexpr u64 max_record_events = 2048;

/// A file's name need not be UTF-8, and a JSON string must be.
Json from_text(const std::string& text) { return is_utf8(text) ? Json(text) : Json{{"hex", to_hex(bytes_of(text))}}; }

/// Throws unless the object has this key, with a value that passes the test.
const Json& member(const Json& object, const char* key, bool (Json::*test)() const noexcept, std::string_view holds) {
  const auto found = object.find(key);
  if (found == object.end() || !((*found).*test)()) refuse("the record is malformed: its ", key, " must be ", holds);
  return *found;
}

std::string to_text(const Json& value, std::string_view key) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_object()) refuse("the record is malformed: its ", quote(key), " must be text");
  return std::string(text_of(parse_hex_digits(member(value, "hex", &Json::is_string, "text").get<std::string>())));
}

Json from_options(const OptionValues& options) {
  Json object = Json::object();
  for (const auto& [name, values] : options) {
    Json list = Json::array();
    for (const std::string& value : values) {
      const std::optional<u64> number = parse_u64(value);
      list.push_back(value.empty()                                ? Json(true)
                     : number && std::to_string(*number) == value ? Json(*number)
                                                                  : from_text(value));
    }
    object[name] = name == "matrix" ? list : list.at(0);
  }
  return object;
}

OptionValues to_options(const Json& object) {
  OptionValues options;
  for (const auto& [name, given] : object.get_ref<const Json::object_t&>()) {
    for (const Json& value : given.is_array() ? given : Json::array({given})) {
      options[name].push_back(value == true ? "" : value.is_number_unsigned() ? value.dump() : to_text(value, name));
    }
  }
  return options;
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
      if (open_.back()->contains(key_)) refuse("the record is malformed: it has ", quote(key_), " twice");
    } else if (is_root) {
      next_place() = Json::binary(parse_hex_digits(event.text));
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

}  // namespace

std::string json_string(std::string_view text) { return Json(text).dump(); }

std::string write_record(const RootRecord& record) {
  const Json object = {{"format", record_format},
                       {"name", from_text(record.name)},
                       {"root", to_hex(record.root)},
                       {"leaves", record.leaves},
                       {"shape", record.shape.empty() ? Json() : Json(record.shape)},
                       {"keyed", record.is_keyed},
                       {"rules", from_options(record.rules)},
                       {"reading", from_options(record.reading)}};
  const std::string line = object.dump();
  if (line.size() > max_line_bytes)
    refuse("the record would be longer than the ", max_line_bytes, " bytes that --check reads: lower --cap-height");
  return line + '\n';
}

RootRecord read_record(std::string_view text) {
  RecordBuilder builder;
  read_json(input_of(bytes_of(text)), [&](const JsonEvent& event) { builder.add(event); });
  const Json& object = builder.record;
  if (member(object, "format", &Json::is_string, record_format) != record_format)
    refuse("its format is not ", record_format);
  const Json& shape = member(object, "shape", &Json::is_primitive, "text or null");
  return {.name = to_text(object.value("name", Json()), "name"),
          .root = member(object, "root", &Json::is_binary, "hex").get_binary(),
          .leaves = member(object, "leaves", &Json::is_number_unsigned, "a whole number").get<u64>(),
          .shape = shape.is_null() ? "" : to_text(shape, "shape"),
          .is_keyed = member(object, "keyed", &Json::is_boolean, "true or false").get<bool>(),
          .rules = to_options(member(object, "rules", &Json::is_object, "an object")),
          .reading = to_options(member(object, "reading", &Json::is_object, "an object"))};
}

}  // namespace merklize::io
