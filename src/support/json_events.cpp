#include "support/json_events.hpp"

#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "support/json_filter.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

// None of our files is nested nearly so deep.
constexpr unsigned max_json_depth = 16;

/// The filter's characters, each taken only once the parser asks for it. One with no filter is the end.
class Characters {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  explicit Characters(JsonFilter* filter = nullptr) : filter_(filter) {}

  char operator*() const { return static_cast<char>(current()); }
  Characters& operator++() {
    current_.reset();
    return *this;
  }
  bool operator==(const Characters& /*end*/) const { return current() == JsonFilter::end; }

 private:
  int current() const { return current_ ? *current_ : current_.emplace(filter_->take()); }

  JsonFilter* filter_;
  mutable std::optional<int> current_;
};

class Handler {
  using Kind = JsonEvent::Kind;

 public:
  Handler(JsonFilter& filter, const std::function<void(const JsonEvent&)>& visit) : filter_(filter), visit_(visit) {}

  bool null() { return give(Kind::null); }
  bool boolean(bool value) { return give(Kind::boolean, value ? "true" : "false"); }
  bool number_unsigned(u64 value) { return filter_.take_added_number() || give_integer(value); }
  // Only a number with a minus sign comes here.
  bool number_integer(i64 value) { return value == 0 ? give(Kind::number, "-0") : give_integer(value); }
  // So does an integer that is too large for 64 bits.
  bool number_float(double /*rounded*/, const std::string& text) { return give(Kind::number, text); }
  bool string(const std::string& rest) { return give(Kind::string, filter_.whole_string(rest)); }
  bool key(const std::string& rest) { return give(Kind::key, filter_.whole_string(rest)); }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*members*/) { return begin(Kind::object); }
  bool start_array(std::size_t /*elements*/) { return begin(Kind::array); }
  bool end_object() { return end(); }
  bool end_array() { return end(); }

  [[noreturn]] bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                                const nlohmann::json::exception& error) const {
    constexpr int overflow = 406;
    if (filter_.is_blank()) throw BadJson("it is empty");
    const std::string place = concat("at byte ", filter_.bytes_into_line(), " of the line");
    if (is_complete_) throw BadJson("more follows its JSON value, " + place, filter_.line());
    if (error.id == overflow) throw BadJson("a number has too large an exponent, " + place, filter_.line());
    // The parser has read past a number, so the filter's last character is not the one at fault.
    const bool is_at_number = std::string_view(error.what()).find("unexpected number") != std::string_view::npos;
    throw BadJson(
        concat("it is not JSON ", place, ": ",
               is_at_number ? "a comma or a colon is missing, or a number is out of place" : filter_.describe_fault()),
        filter_.line());
  }

 private:
  bool give(Kind kind, std::string_view text = {}) {
    visit_({kind, depth_, filter_.line(), text});
    is_complete_ = depth_ == 0;
    return true;
  }

  template <class Integer>
  bool give_integer(Integer value) {
    std::array<char, 20> digits{};
    return give(Kind::number, {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
  }

  bool begin(Kind kind) {
    give(kind);
    is_complete_ = false;
    if (++depth_ > max_json_depth) throw BadJson("it is nested too deeply", filter_.line());
    return true;
  }

  bool end() {
    --depth_;
    return give(Kind::end);
  }

  JsonFilter& filter_;
  const std::function<void(const JsonEvent&)>& visit_;
  unsigned depth_ = 0;
  bool is_complete_ = false;
};

std::string line_prefix(u64 line) { return line == 0 ? "" : concat("line ", line, ": "); }

}  // namespace

BadJson::BadJson(const std::string& why, u64 on_line) : InvalidArgument(line_prefix(on_line) + why), line(on_line) {}

std::string_view BadJson::cause() const { return std::string_view(what()).substr(line_prefix(line).size()); }

std::optional<BadJson> syntax_fault_behind(const std::exception& error) try {
  std::rethrow_if_nested(error);
  return std::nullopt;
} catch (const BadJson& fault) {
  return fault.line == 0 ? std::nullopt : std::optional(fault);
} catch (const InvalidArgument&) {
  return std::nullopt;
}

void read_json(const TextBlocks& blocks, const std::function<void(const JsonEvent&)>& visit) {
  JsonFilter filter(blocks);
  Handler handler(filter, visit);
  nlohmann::json::sax_parse(Characters(&filter), Characters(), &handler);
}

void read_json(std::string_view text, const std::function<void(const JsonEvent&)>& visit) {
  read_json([&text] { return std::exchange(text, {}); }, visit);
}

std::string json_string(std::string_view text) { return nlohmann::json(text).dump(); }

std::string json_excerpt(std::string_view text) {
  constexpr std::size_t most = 90;
  return nlohmann::json(concat(text.substr(0, most), text.size() > most ? "..." : ""))
      .dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace merklize
