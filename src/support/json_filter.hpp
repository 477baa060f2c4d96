// Stands between a text and nlohmann's parser. That keeps all that it has read since the last string or number began,
// and copies it many times over into an error, so it is given only what it needs to check the syntax.
#pragma once

#include <string>
#include <utility>

#include "support/json_events.hpp"

namespace merklize {

/// It drops whitespace, bounds each token, holds back the plain start of each string, and breaks up a long array that
/// has no string with a number that is not in the text.
class JsonFilter {
 public:
  static constexpr int end = -1;

  explicit JsonFilter(const TextBlocks& blocks);

  /// The parser's next character, or `end`. Throws BadJson at a token that is too long.
  int take();

  /// The string that the parser has just read, of which it has only `rest`.
  std::string_view whole_string(std::string_view rest);
  /// Whether the number that the parser has just read was put in here.
  bool take_added_number() { return std::exchange(has_added_number_, false); }

  /// Of the latest token.
  [[nodiscard]] u64 line() const { return token_line_; }
  /// How much of that line has been read.
  [[nodiscard]] u64 bytes_into_line() const {
    return token_line_ == line_ ? bytes_read() - line_start_ : token_line_end_;
  }
  [[nodiscard]] bool is_blank() const { return last_ == '\0'; }
  /// Once the parser has found a fault in the syntax: what that seems to be.
  [[nodiscard]] std::string describe_fault() const;

 private:
  [[nodiscard]] u64 bytes_read() const { return total_ - block_.size(); }
  bool has_more() { return !block_.empty() || fetch_block(); }
  bool fetch_block();
  bool skip_whitespace();
  int take_in_string();
  void hold_plain_start();
  void count_token_bytes(std::size_t more, std::size_t most) {
    token_bytes_ += more;
    if (token_bytes_ > most) refuse_long_token(most);
  }
  [[noreturn, gnu::cold]] void refuse_long_token(std::size_t most) const;

  const TextBlocks& blocks_;
  std::string_view block_;
  u64 total_ = 0;
  bool has_ended_ = false;
  u64 line_ = 1;
  u64 line_start_ = 0;
  u64 token_line_ = 1;
  /// Where the latest token ended in its line, once whitespace has followed it.
  u64 token_line_end_ = 0;
  std::size_t token_bytes_ = 0;
  std::size_t bytes_since_string_ = 0;
  /// The last two characters that were given outside a string.
  char last_ = '\0';
  char before_last_ = '\0';
  bool is_in_string_ = false;
  bool is_escaped_ = false;
  bool has_added_number_ = false;
  bool owes_comma_ = false;
  /// It lies in the block if that has the whole string, and otherwise in `held_`.
  std::string_view plain_start_;
  std::string held_;
};

}  // namespace merklize
