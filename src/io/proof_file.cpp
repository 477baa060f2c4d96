#include "io/proof_file.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <istream>
#include <nlohmann/json.hpp>

#include "io/input.hpp"
#include "io/text.hpp"
#include "merklize/error.hpp"

namespace merklize::io {
namespace {

constexpr std::string_view proof_format = "merklize-proof-v1";

enum class Field : u8 { format, scheme, hash, leaf_count, indices, leaves, siblings, proof_flags, batch_proof };

struct FieldRule {
  std::string_view name;
  std::string_view holds;
  bool is_list = false;
  bool is_required = true;
};

constexpr std::array<FieldRule, 9> fields = {{
    {"format", "a string"},
    {"scheme", "a string"},
    {"hash", "a string"},
    {"leaf_count", "an unsigned 64-bit integer"},
    {"indices", "a list of unsigned 64-bit integers", true},
    {"leaves", "a list of hex strings", true},
    {"siblings", "a list of hex digests", true},
    {"proof_flags", "a list of booleans", true, false},
    {"batch_proof", "a hex string", false, false},
}};

template <class... Parts>
[[noreturn]] void malformed(const Parts&... parts) {
  throw MalformedProof(concat(parts...));
}

[[noreturn]] void too_large() { malformed("a proof file may have at most ", max_proof_bytes, " bytes"); }

class LimitedBuffer : public std::streambuf {
 public:
  explicit LimitedBuffer(const Input& input) : reader_(input) {
    if (input.size > max_proof_bytes) too_large();
  }

 protected:
  int_type underflow() override {
    const u64 count = reader_.read({reinterpret_cast<u8*>(block_.data()), block_.size()});
    total_ += count;
    if (total_ > max_proof_bytes) too_large();
    // The JSON parser would take a zero byte for the end, and not look at what follows.
    if (std::string_view(block_.data(), count).find('\0') != std::string_view::npos)
      malformed("it has zero bytes, so it is not UTF-8 text");
    setg(block_.data(), block_.data(), block_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(block_[0]);
  }

 private:
  Reader reader_;
  std::array<char, 1 << 14> block_{};
  u64 total_ = 0;
};

/// Takes the parser's events, so that nothing is built of what a proof cannot hold.
class ProofBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  Proof finish() {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].is_required && !seen_[i]) malformed("it has no ", fields[i].name);
    }
    const u64 size = info(proof_.hash).digest_bytes;
    if (sibling_bytes_ != 0 && sibling_bytes_ != size)
      malformed("a sibling has ", sibling_bytes_, " bytes, not ", size);
    return std::move(proof_);
  }

  bool start_object(std::size_t /*size*/) override { return depth_++ == 0 || wrong_type(); }
  bool end_object() override { return has_ended_ = true; }

  bool key(string_t& name) override {
    const auto index = static_cast<std::size_t>(std::ranges::find(fields, name, &FieldRule::name) - fields.begin());
    if (index == fields.size()) malformed("it has the unknown key ", quote(name));
    if (seen_[index]) malformed("it has ", name, " twice");
    seen_[index] = true;
    field_ = static_cast<Field>(index);
    return true;
  }

  bool start_array(std::size_t /*size*/) override {
    if (depth_ != 1 || !rule().is_list) wrong_type();
    if (field_ == Field::proof_flags) proof_.proof_flags.emplace();
    ++depth_;
    return true;
  }

  bool end_array() override { return --depth_ > 0; }

  bool number_unsigned(number_unsigned_t value) override {
    if (is_in(Field::leaf_count)) {
      proof_.leaf_count = value;
      return true;
    }
    return is_in(Field::indices) ? append(proof_.indices, u64{value}) : wrong_type();
  }

  bool boolean(bool value) override {
    if (!is_in(Field::proof_flags) || !proof_.proof_flags) return wrong_type();
    proof_.proof_flags->push_back(value);
    return true;
  }

  bool string(string_t& text) override {
    if (is_in(Field::leaves)) return append(proof_.leaves, hex(text));
    if (is_in(Field::siblings)) {
      add_sibling(hex(text));
    } else if (is_in(Field::batch_proof)) {
      proof_.batch_proof = hex(text);
    } else if (is_in(Field::scheme)) {
      proof_.format = known(format_named(text), text);
    } else if (is_in(Field::hash)) {
      proof_.hash = known(hash_named(text), text);
    } else if (!is_in(Field::format)) {
      wrong_type();
    } else if (text != proof_format) {
      malformed("its format is ", quote(text), ", and this version reads ", proof_format);
    }
    return true;
  }

  bool null() override { return wrong_type(); }
  bool number_integer(number_integer_t /*value*/) override { return wrong_type(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return wrong_type(); }
  bool binary(binary_t& /*value*/) override { return wrong_type(); }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    if (has_ended_) malformed("more follows the proof, at byte ", position, ": verify takes one proof at a time");
    malformed("it is not one JSON object in UTF-8: the trouble is at byte ", position);
  }

 private:
  [[nodiscard]] const FieldRule& rule() const { return fields[static_cast<std::size_t>(field_)]; }
  [[nodiscard]] bool is_in(Field field) const { return field_ == field && depth_ == (rule().is_list ? 2 : 1); }

  bool wrong_type() const {  // NOLINT(modernize-use-nodiscard): it only throws
    if (seen_.none()) malformed("it is not a JSON object");
    malformed(rule().name, " must be ", rule().holds);
  }

  [[nodiscard]] Bytes hex(std::string_view text) const {
    std::optional<Bytes> bytes = from_hex(text);
    if (!bytes) malformed(rule().name, " holds ", quote(text), ", which is not whole bytes in hex with no prefix");
    return std::move(*bytes);
  }

  template <class T>
  [[nodiscard]] T known(std::optional<T> value, std::string_view name) const {
    if (!value) malformed("its ", rule().name, " is ", quote(name), ", which is not the verifier's or any other");
    return *value;
  }

  template <class T>
  static bool append(std::vector<T>& list, T item) {
    if (list.size() == max_proof_leaves) malformed("a proof file may open at most ", max_proof_leaves, " leaves");
    list.push_back(std::move(item));
    return true;
  }

  void add_sibling(const Bytes& digest) {
    if (digest.empty() || (sibling_bytes_ != 0 && digest.size() != sibling_bytes_))
      malformed("its siblings are not all one digest long");
    sibling_bytes_ = digest.size();
    proof_.siblings.insert(proof_.siblings.end(), digest.begin(), digest.end());
  }

  Proof proof_;
  std::bitset<fields.size()> seen_;
  Field field_ = Field::format;
  int depth_ = 0;
  bool has_ended_ = false;
  u64 sibling_bytes_ = 0;
};

template <class Spell>
void write_list(std::string& text, std::string_view name, u64 count, const Spell& spell) {
  text += concat(", \"", name, "\": [");
  for (u64 i = 0; i < count; ++i) {
    if (i > 0) text += ", ";
    text += spell(i);
    if (text.size() >= max_proof_bytes) return;
  }
  text += ']';
}

}  // namespace

void check_proof_size(u64 leaves, u64 text_bytes) {
  if (text_bytes > max_proof_bytes || leaves > max_proof_leaves) {
    refuse("a proof file holds at most ", max_proof_leaves, " leaves and ", max_proof_bytes,
           " bytes: prove fewer leaves at a time");
  }
}

// Every value is a number, hex or one of our own names, so none needs escaping.
std::string write_proof(const Proof& proof) {
  const auto quoted_hex = [](ByteView bytes) { return '"' + to_hex(bytes) + '"'; };
  const u64 size = info(proof.hash).digest_bytes;
  std::string text = concat(R"({"format": ")", proof_format, R"(", "scheme": ")", preset(proof.format).name,
                            R"(", "hash": ")", info(proof.hash).name, R"(", "leaf_count": )", proof.leaf_count);
  write_list(text, "indices", proof.indices.size(), [&](u64 i) { return std::to_string(proof.indices[i]); });
  write_list(text, "leaves", proof.leaves.size(), [&](u64 i) { return quoted_hex(proof.leaves[i]); });
  write_list(text, "siblings", proof.siblings.size() / size,
             [&](u64 i) { return quoted_hex(ByteView(proof.siblings).subspan(i * size, size)); });
  if (const auto& flags = proof.proof_flags)
    write_list(text, "proof_flags", flags->size(), [&](u64 i) { return (*flags)[i] ? "true" : "false"; });
  if (proof.batch_proof) text += R"(, "batch_proof": )" + quoted_hex(*proof.batch_proof);
  text += "}\n";
  check_proof_size(proof.indices.size(), text.size());
  return text;
}

Proof read_proof(const Input& input) {
  LimitedBuffer buffer(input);
  std::istream stream(&buffer);
  ProofBuilder builder;
  nlohmann::json::sax_parse(stream, &builder);
  return builder.finish();
}

}  // namespace merklize::io
