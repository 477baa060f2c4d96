#include "io/json.hpp"

#include <nlohmann/json.hpp>

#include "io/lines.hpp"
#include "io/text.hpp"
#include "merklize/error.hpp"

namespace merklize::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view record_format = "merklize-root-v1";
constexpr int max_depth = 4;

/// A file's name need not be UTF-8, and a JSON string must be.
Json from_text(const std::string& text) { return is_utf8(text) ? Json(text) : Json{{"hex", to_hex(bytes_of(text))}}; }

std::string to_text(const Json& value) {
  return value.is_object() ? std::string(text_of(parse_hex_digits(value.at("hex").get<std::string>())))
                           : value.get<std::string>();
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
      options[name].push_back(value == true ? "" : value.is_number_unsigned() ? value.dump() : to_text(value));
    }
  }
  return options;
}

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

RootRecord read_record(std::string_view line) try {
  const Json object = Json::parse(line, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > max_depth) refuse("it is nested too deeply to be a record of a root");
    return true;
  });
  if (object.at("format") != record_format) refuse("its format is not ", record_format);
  return {.name = to_text(object.at("name")),
          .root = parse_hex_digits(object.at("root").get<std::string>()),
          .leaves = object.at("leaves").get_ref<const Json::number_unsigned_t&>(),
          .shape = object.at("shape").is_null() ? "" : object.at("shape").get<std::string>(),
          .is_keyed = object.at("keyed").get<bool>(),
          .rules = to_options(object.at("rules")),
          .reading = to_options(object.at("reading"))};
} catch (const Json::exception& error) {
  refuse("it is not one line of the output of root --json: ", std::string_view(error.what()).substr(0, 200));
}

}  // namespace merklize::io
