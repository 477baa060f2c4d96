#include <algorithm>
#include <array>
#include <bitset>
#include <deque>
#include <exception>

#include "merklize/json.hpp"
#include "support/json_events.hpp"
#include "support/message.hpp"
#include "support/spelling.hpp"

namespace merklize::json {
namespace {

constexpr std::string_view proof_format = "merklize-proof-v1";

enum class Field : u8 { format, scheme, hash, leaf_count, indices, leaves, siblings, proof_flags, batch_proof };

struct FieldRule {
  std::string_view name;
  std::string_view holds;
  /// Of the value, or of each in a list.
  JsonEvent::Kind kind = JsonEvent::Kind::string;
  bool is_list = false;
  bool is_required = true;
};

constexpr std::array<FieldRule, 9> fields = {{
    {"format", "a string"},
    {"scheme", "a string"},
    {"hash", "a string"},
    {"leaf_count", "an unsigned 64-bit integer", JsonEvent::Kind::number},
    {"indices", "a list of unsigned 64-bit integers", JsonEvent::Kind::number, true},
    {"leaves", "a list of hex strings", JsonEvent::Kind::string, true},
    {"siblings", "a list of hex digests", JsonEvent::Kind::string, true},
    {"proof_flags", "a list of booleans", JsonEvent::Kind::boolean, true, false},
    {"batch_proof", "a hex string", JsonEvent::Kind::string, false, false},
}};

template <class... Parts>
[[noreturn]] void malformed(const Parts&... parts) {
  throw Malformed(concat(parts...));
}

/// Takes the parser's events, so that nothing is built of what a proof cannot hold.
class ProofBuilder {
 public:
  void add(const JsonEvent& event) {
    using enum JsonEvent::Kind;
    if (event.kind == end || (event.kind == object && event.depth == 0)) return;
    if (event.kind == key) {
      begin_field(event.text);
    } else if (event.kind == array && event.depth == 1 && rule().is_list) {
      if (field_ == Field::proof_flags) proof_.proof_flags.emplace();
    } else if (event.depth == (rule().is_list ? 2U : 1U) && event.kind == rule().kind) {
      add_value(event.text);
    } else {
      wrong_type(event.kind == string && rule().kind == number ? ", with no quotes" : "");
    }
  }

  Proof finish() {
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].is_required && !seen_[i]) malformed("it has no ", fields[i].name);
    }
    const u64 size = info(proof_.hash).digest_bytes;
    if (sibling_bytes_ != 0 && sibling_bytes_ != size)
      malformed("a sibling has ", sibling_bytes_, " bytes, not ", size);
    proof_.indices.assign(indices_.begin(), indices_.end());
    auto start = leaf_bytes_.begin();
    for (const u32 length : leaf_lengths_) {
      proof_.leaves.emplace_back(start, start + length);
      start += length;
    }
    return std::move(proof_);
  }

 private:
  [[nodiscard]] const FieldRule& rule() const { return fields[static_cast<std::size_t>(field_)]; }

  void begin_field(std::string_view name) {
    const auto index = static_cast<std::size_t>(std::ranges::find(fields, name, &FieldRule::name) - fields.begin());
    if (index == fields.size()) malformed("it has the unknown key ", json_excerpt(name));
    if (seen_[index]) malformed("it has ", name, " twice");
    seen_[index] = true;
    field_ = static_cast<Field>(index);
  }

  void add_value(std::string_view text) {
    switch (field_) {
      case Field::format:
        if (text != proof_format)
          malformed("its format is ", json_excerpt(text), ", and this version reads ", proof_format);
        break;
      case Field::scheme:
        proof_.format = known(format_named(text), text);
        break;
      case Field::hash:
        proof_.hash = known(hash_named(text), text);
        break;
      case Field::leaf_count:
        proof_.leaf_count = number(text);
        break;
      case Field::indices:
        append(indices_, number(text));
        break;
      case Field::leaves:
        add_leaf(bytes(text));
        break;
      case Field::siblings:
        add_sibling(bytes(text));
        break;
      case Field::proof_flags:
        if (proof_.proof_flags) proof_.proof_flags->push_back(text == "true");
        break;
      case Field::batch_proof:
        proof_.batch_proof = bytes(text);
        break;
    }
  }

  [[noreturn]] void wrong_type(std::string_view advice = {}) const {
    if (seen_.none()) malformed("it is not a JSON object");
    malformed(rule().name, " must be ", rule().holds, advice);
  }

  [[nodiscard]] u64 number(std::string_view text) const {
    const std::optional<u64> value = parse_u64(text);
    if (!value) wrong_type();
    return *value;
  }

  [[nodiscard]] Bytes bytes(std::string_view text) const {
    // A leaf may have any length, so one that is hex is read as that.
    std::string_view digits = text;
    remove_hex_prefix(digits);
    std::optional<Bytes> value = field_ == Field::siblings ? std::nullopt : from_hex(digits);
    if (!value) {
      // The proof may name its hash later, but each size of digest has its own length in base64.
      const auto* hash = std::ranges::find(all_hashes, text.size() * 3 / 4, &HashInfo::digest_bytes);
      value = parse_digests(text, hash == all_hashes.end() ? max_digest_bytes : hash->digest_bytes);
    }
    if (!value)
      malformed(rule().name, " holds ", json_excerpt(text),
                ", which is neither whole bytes in hex nor a digest in base64");
    return std::move(*value);
  }

  template <class T>
  [[nodiscard]] T known(std::optional<T> value, std::string_view name) const {
    if (!value)
      malformed("its ", rule().name, " is ", json_excerpt(name), ", which is not the verifier's or any other");
    return *value;
  }

  template <class T>
  static void append(std::deque<T>& list, T item) {
    if (list.size() == max_proof_leaves) malformed("a proof file may open at most ", max_proof_leaves, " leaves");
    list.push_back(item);
  }

  void add_leaf(const Bytes& leaf) {
    append(leaf_lengths_, static_cast<u32>(leaf.size()));
    leaf_bytes_.insert(leaf_bytes_.end(), leaf.begin(), leaf.end());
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
  // These stay packed until the file has proved well-formed, since a vector costs many times a short leaf's text.
  std::deque<u64> indices_;
  std::deque<u32> leaf_lengths_;
  std::deque<u8> leaf_bytes_;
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
  std::string text = concat(R"({"format": ")", proof_format, R"(", "scheme": ")", info(proof.format).name,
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

Proof read_proof(std::string_view text) try {
  if (text.size() > max_proof_bytes) malformed("a proof file may have at most ", max_proof_bytes, " bytes");
  ProofBuilder builder;
  read_json(text, [&](const JsonEvent& event) { builder.add(event); });
  return builder.finish();
} catch (const BadJson& error) {
  std::throw_with_nested(Malformed(error.what()));
}

}  // namespace merklize::json
