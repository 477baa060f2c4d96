#include "support/json_filter.hpp"

#include <algorithm>

#include "support/message.hpp"
#include "support/spelling.hpp"

namespace merklize {
namespace {

// A plain string that lies in one block is not copied, and has no limit.
constexpr std::size_t max_string_bytes = std::size_t{16} << 20;
constexpr std::size_t max_number_bytes = 300;
constexpr std::size_t most_bytes_without_string = 4096;

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }
bool is_punctuation(char c) { return c == ',' || c == ':' || c == '[' || c == ']' || c == '{' || c == '}'; }

}  // namespace

JsonFilter::JsonFilter(const TextBlocks& blocks) : blocks_(blocks) {
  if (has_more()) remove_byte_order_mark(block_);
}

bool JsonFilter::fetch_block() {
  if (has_ended_) return false;
  block_ = blocks_();
  total_ += block_.size();
  has_ended_ = block_.empty();
  return !has_ended_;
}

bool JsonFilter::skip_whitespace() {
  bool has_skipped = false;
  if (token_line_ == line_) token_line_end_ = bytes_read() - line_start_;
  for (bool is_after_return = false; has_more(); block_.remove_prefix(1), has_skipped = true) {
    const char c = block_.front();
    if (c == '\n' || c == '\r') {
      line_ += c == '\r' || !is_after_return ? 1 : 0;
      line_start_ = bytes_read() + 1;
    } else if (c != ' ' && c != '\t') {
      break;
    }
    is_after_return = c == '\r';
  }
  return has_skipped;
}

void JsonFilter::refuse_long_token(std::size_t most) const {
  throw BadJson(concat("a value is longer than ", most, " bytes"), line_);
}

int JsonFilter::take() {
  if (is_in_string_) return take_in_string();
  if (owes_comma_) {
    owes_comma_ = false;
    return ',';
  }
  if (block_.empty() || block_.front() <= ' ') {
    // Only a number or a word needs a space to end it.
    if (skip_whitespace() && std::exchange(token_bytes_, 0) > 0) return ' ';
    if (!has_more()) return end;
  }
  const char c = block_.front();
  // After a comma, anything but a string can stand only in an array, where a number can too.
  if (++bytes_since_string_ > most_bytes_without_string && last_ == ',' && c != '"') {
    bytes_since_string_ = 0;
    has_added_number_ = owes_comma_ = true;
    return '0';
  }
  block_.remove_prefix(1);
  token_line_ = line_;
  // The parser would take a zero byte for the end.
  before_last_ = std::exchange(last_, c == '\0' ? '\1' : c);
  if (c == '"') {
    hold_plain_start();
  } else if (is_punctuation(c)) {
    token_bytes_ = 0;
  } else {
    count_token_bytes(1, max_number_bytes);
  }
  return static_cast<u8>(last_);
}

void JsonFilter::hold_plain_start() {
  is_in_string_ = true;
  token_bytes_ = bytes_since_string_ = 0;
  held_.clear();
  while (has_more()) {
    plain_start_ = {block_.begin(), std::ranges::find_if(block_, [](char c) { return !is_plain(c); })};
    block_.remove_prefix(plain_start_.size());
    if (held_.empty() && block_.starts_with('"')) return;
    count_token_bytes(plain_start_.size(), max_string_bytes);
    held_ += plain_start_;
    if (!block_.empty()) break;
  }
  plain_start_ = held_;
}

int JsonFilter::take_in_string() {
  if (!has_more()) return end;
  const char c = block_.front();
  block_.remove_prefix(1);
  if (c == '"' && !is_escaped_) {
    is_in_string_ = false;
    token_bytes_ = 0;
  } else {
    is_escaped_ = c == '\\' && !is_escaped_;
    count_token_bytes(1, max_string_bytes);
  }
  return static_cast<u8>(c);
}

std::string JsonFilter::describe_fault() const {
  if (has_ended_) return "it ends too soon, and may have been cut short";
  if (is_in_string_) return "a string holds a control character, a wrong escape or a byte that is not UTF-8";
  if (before_last_ == ',' && (last_ == ']' || last_ == '}')) return "a comma stands before a closing bracket";
  if (last_ == '/' || last_ == '#') return "JSON has no comments";
  if (last_ == '"') return "a comma or a colon is missing, or a string is out of place";
  return last_ < ' ' || last_ > '~' ? "a character is out of place" : json_excerpt({&last_, 1}) + " is out of place";
}

std::string_view JsonFilter::whole_string(std::string_view rest) { return rest.empty() ? plain_start_ : held_ += rest; }

}  // namespace merklize
