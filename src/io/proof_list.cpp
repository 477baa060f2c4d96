#include "io/proof_list.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "io/file_kind.hpp"
#include "io/input.hpp"
#include "merklize/json.hpp"
#include "support/spelling.hpp"

namespace merklize::io {
namespace {

constexpr std::size_t proof_block_bytes = std::size_t{2} << 20;
constexpr std::size_t most_proofs_in_batch = 4096;

bool is_array_of_objects(std::string_view text) {
  for (const char bracket : {'[', '{'}) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with(bracket)) return false;
    text.remove_prefix(1);
  }
  return true;
}

class ProofCutter {
 public:
  explicit ProofCutter(const std::function<void(std::span<const ProofText>)>& visit) : visit_(visit) {}

  /// Gives every proof that another follows, and says how much of the text is done with. The next call's text begins
  /// with the rest.
  std::size_t cut(std::string_view text) {
    constexpr std::string_view blanks = " \t";
    std::size_t start = 0;
    for (std::size_t line_feed = 0; scanned_ < text.size();) {
      if (line_feed <= scanned_) line_feed = std::min(text.find('\n', scanned_), text.size());
      const std::size_t end = std::min(text.substr(0, line_feed).find('\r', scanned_), line_feed);
      const std::string_view piece = text.substr(scanned_, end - scanned_);
      if (const std::size_t first = piece.find_first_not_of(blanks); first != std::string_view::npos) {
        if (line_ > last_line_ && (first_line_ == 0 || piece[first] == '{' || last_ == '}')) {
          if (first_line_ != 0) add({first_line_, text.substr(start, last_end_ - start)});
          start = scanned_;
          first_line_ = line_;
        }
        last_line_ = line_;
        last_end_ = std::min(end + 1, text.size());
        last_ = piece[piece.find_last_not_of(blanks)];
      }
      const bool is_after_return = end > 0 && text[end - 1] == '\r';
      line_ += end < text.size() && (end != line_feed || !is_after_return) ? 1 : 0;
      scanned_ = std::min(end + 1, text.size());
    }
    flush();
    scanned_ -= start;
    last_end_ -= start;
    return start;
  }

  void finish(std::string_view rest) {
    if (first_line_ != 0) add({first_line_, rest, !has_given_});
    flush();
  }

 private:
  void add(const ProofText& proof) {
    has_given_ = true;
    batch_.push_back(proof);
    if (batch_.size() == most_proofs_in_batch) flush();
  }

  void flush() {
    if (!batch_.empty()) visit_(batch_);
    batch_.clear();
  }

  const std::function<void(std::span<const ProofText>)>& visit_;
  std::vector<ProofText> batch_;
  bool has_given_ = false;
  std::size_t scanned_ = 0;
  u64 line_ = 1;
  /// Of the proof that has begun: its first line, and its last line that is not blank, with that line's end and last
  /// character.
  u64 first_line_ = 0;
  u64 last_line_ = 0;
  std::size_t last_end_ = 0;
  char last_ = 0;
};

}  // namespace

void for_each_batch_of_proofs(const Input& input, const std::function<void(std::span<const ProofText>)>& visit) {
  Reader reader(input);
  ProofCutter cutter(visit);
  std::string text;
  // Growing would hold a long proof twice, and pages that are never written cost nothing.
  text.reserve(std::min(input.size.value_or(0), json::max_proof_bytes) + proof_block_bytes);
  for (bool is_first = true, has_ended = false; !has_ended && text.size() <= json::max_proof_bytes; is_first = false) {
    const std::size_t had = text.size();
    text.resize(had + proof_block_bytes);
    text.resize(had + reader.read({reinterpret_cast<u8*>(&text[had]), proof_block_bytes}));
    has_ended = text.size() < had + proof_block_bytes;
    if (const auto kind = is_first ? describe_foreign_file(text) : std::nullopt)
      throw json::Malformed(std::string(*kind));
    if (is_first && text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
    if (is_first && is_array_of_objects(text))
      throw json::Malformed("it is a JSON array: give its proofs one after another, as jq -c '.[]' writes them");
    text.erase(0, cutter.cut(text));
  }
  cutter.finish(text);
}

}  // namespace merklize::io
