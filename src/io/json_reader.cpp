#include "io/json_reader.hpp"

#include <rapidjson/reader.h>

#include <array>
#include <cstring>
#include <string>

#include "io/file_kind.hpp"
#include "io/input.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

// The parser recurses, and none of our files is nested nearly so deep.
constexpr unsigned max_json_depth = 16;
constexpr std::size_t max_number_bytes = 20;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names

/// Gives zeros after its end. It is parsed "in situ", so that the parser puts strings here and not on its own stack,
/// which in RapidJSON 1.1.0 does arithmetic on a null pointer and does not notice when memory runs out.
class JsonStream {
 public:
  using Ch = char;

  explicit JsonStream(const Input& input) : reader_(input) {
    refill();
    if (const auto kind = describe_foreign_file(rest_)) throw BadJson(BadJson::Cause::other, std::string(*kind));
    remove_byte_order_mark(rest_);
  }

  [[nodiscard]] bool has_ended() const { return rest_.empty(); }
  [[nodiscard]] char Peek() const { return has_ended() ? '\0' : rest_.front(); }
  [[nodiscard]] std::size_t Tell() const { return total_ - rest_.size(); }

  char Take() {
    const char taken = Peek();
    if (rest_.size() > 1) {
      rest_.remove_prefix(1);
    } else {
      refill();
    }
    return taken;
  }

  char* PutBegin() {
    string_.clear();
    return string_.data();
  }
  void Put(char c) { string_ += c; }
  [[nodiscard]] std::size_t PutEnd(const char* /*begin*/) const { return string_.size(); }

  /// The string that was just parsed, which may have moved since `PutBegin`.
  [[nodiscard]] std::string_view last_string(std::size_t size) const { return {string_.data(), size}; }
  [[nodiscard]] std::string_view last_number(std::size_t size) const {
    return size <= max_number_bytes ? std::string_view(rest_.data() - size, size) : std::string_view();
  }

 private:
  /// Keeps the last bytes of the old block before the new one, for a number that lies across both.
  void refill() {
    std::memmove(block_.data(), &block_[filled_], max_number_bytes);
    const Span<u8> room = std::span(block_).subspan(max_number_bytes);
    filled_ = reader_.read(room);
    rest_ = text_of(room.first(filled_));
    total_ += filled_;
  }

  Reader reader_;
  std::array<u8, max_number_bytes + (1 << 14)> block_{};
  std::size_t filled_ = 0;
  std::string_view rest_;
  std::size_t total_ = 0;
  std::string string_;
};

class JsonHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonHandler> {
  using Kind = JsonEvent::Kind;
  using Size = rapidjson::SizeType;

 public:
  JsonHandler(const JsonStream& stream, const std::function<void(const JsonEvent&)>& visit)
      : stream_(stream), visit_(visit) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): the parser calls them on this type
  bool Null() { return give(Kind::null); }
  bool Bool(bool value) { return give(Kind::boolean, value ? "true" : "false"); }
  bool RawNumber(const char* /*text*/, Size size, bool /*copy*/) {
    return give(Kind::number, stream_.last_number(size));
  }
  bool String(const char* /*text*/, Size size, bool /*copy*/) { return give(Kind::string, stream_.last_string(size)); }
  bool Key(const char* /*text*/, Size size, bool /*copy*/) { return give(Kind::key, stream_.last_string(size)); }
  bool StartObject() { return begin(Kind::object); }
  bool StartArray() { return begin(Kind::array); }
  bool EndObject(Size /*members*/) { return end(); }
  bool EndArray(Size /*elements*/) { return end(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  bool give(Kind kind, std::string_view text = {}) {
    visit_({kind, depth_, text});
    return true;
  }

  bool begin(Kind kind) {
    give(kind);
    if (++depth_ > max_json_depth) throw BadJson(BadJson::Cause::other, "it is nested too deeply");
    return true;
  }

  bool end() {
    --depth_;
    return give(Kind::end);
  }

  const JsonStream& stream_;
  const std::function<void(const JsonEvent&)>& visit_;
  unsigned depth_ = 0;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace

void read_json(const Input& input, const std::function<void(const JsonEvent&)>& visit) {
  using Cause = BadJson::Cause;
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseValidateEncodingFlag |
                             rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
  JsonStream stream(input);
  rapidjson::SkipWhitespace(stream);
  if (stream.has_ended()) throw BadJson(Cause::empty, "it is empty");
  JsonHandler handler(stream, visit);
  rapidjson::Reader parser;
  if (const rapidjson::ParseResult result = parser.Parse<flags>(stream, handler); result.IsError()) {
    throw BadJson(Cause::other, concat("it is not JSON in UTF-8: the trouble is at byte ", result.Offset() + 1,
                                       stream.has_ended() ? ", and it may have been cut short" : ""));
  }
  rapidjson::SkipWhitespace(stream);
  if (!stream.has_ended()) throw BadJson(Cause::more_follows, concat("more follows it, at byte ", stream.Tell() + 1));
}

}  // namespace merklize::io
