#include "cli/verdict.hpp"

#include <set>

#include "cli/file_comparison.hpp"
#include "io/text.hpp"
#include "support/json_events.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 most_bytes_shown = 64;

/// A position says which leaf was proved. Without one, only the whole leaf does.
std::string show_bytes(ByteView bytes, bool is_named) {
  if (is_named && bytes.size() > most_bytes_shown)
    return concat("0x", to_hex(bytes.first(most_bytes_shown / 2)), "... (", bytes.size(), " bytes)");
  return "0x" + to_hex(bytes);
}

std::string show_rows(const Commitment& commitment, u64 leaves, u64 position, ByteView leaf) {
  std::string text;
  for (std::size_t m = 0; m < commitment.shape.size(); ++m) {
    const MatrixShape& matrix = commitment.shape[m];
    text += concat("\n  matrix ", m, ", row ",
                   opened_row(commitment.scheme.rules().matrices, leaves, matrix.rows, position), ": ",
                   show_bytes(leaf.first(matrix.row_bytes), true));
    leaf = leaf.subspan(matrix.row_bytes);
  }
  return text;
}

std::optional<std::string> show_values(const io::RowFormat& rows, ByteView leaf) {
  const std::vector<io::AbiType>& types = rows.types;
  const auto values = io::decode_row(rows, leaf);
  if (!values) return std::nullopt;
  std::string text;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::string& value = (*values)[i];
    if (!io::is_utf8(value)) return std::nullopt;
    text += concat(i == 0 ? " " : ", ", types[i].is_string() ? io::escape(json_string(value), false) : value);
  }
  return text;
}

bool is_lifted(const Commitment& commitment) { return commitment.scheme.rules().matrices == Matrices::lifted; }

std::string show_claim(const Commitment& commitment, Claim claim, u64 position, u64 leaves) {
  if (claim == Claim::positions)
    return concat(is_lifted(commitment) ? "lifted position " : "leaf ", position, " of ", leaves);
  if (claim == Claim::membership) return "member";
  if (claim == Claim::leaf_or_inner_node) return "leaf or inner node";
  return "member, provided that no other leaf of the tree resembles a pair of digests";
}

/// A line for each leaf, which claims no more than was proved. Nothing if a leaf is not of the types.
std::optional<std::string> describe(const Commitment& commitment, const Proof& proof, Claim claim,
                                    const io::RowFormat& rows) {
  const bool has_positions = claim == Claim::positions;
  const auto show_leaf = [&](u64 position, ByteView leaf) -> std::optional<std::string> {
    if (!rows.types.empty()) return show_values(rows, leaf);
    if (has_positions && !is_lifted(commitment) && commitment.shape.size() > 1)
      return show_rows(commitment, proof.leaf_count, position, leaf);
    return " " + show_bytes(leaf, has_positions);
  };
  std::string text;
  std::set<std::pair<u64, std::string_view>> shown;
  for (std::size_t i = 0; i < proof.indices.size(); ++i) {
    const Bytes& leaf = proof.leaves[i];
    if (!shown.emplace(proof.indices[i], text_of(leaf)).second) continue;
    const std::optional<std::string> content = show_leaf(proof.indices[i], leaf);
    if (!content) return std::nullopt;
    text += concat("valid: ", show_claim(commitment, claim, proof.indices[i], proof.leaf_count), ":", *content, "\n");
  }
  return text;
}

}  // namespace

Outcome conclude(const Expectation& expected, const Proof& proof, const Verdict& verdict) {
  using enum Outcome::Kind;
  if (!verdict) return {wrong, "invalid proof: " + verdict.reason};
  if (const auto difference = expected.reading
                                  ? compare_with_file(expected.commitment, proof, expected.file, *expected.reading)
                                  : std::nullopt)
    return {wrong, "the proof is not about this input: " + *difference};
  std::optional<std::string> description = describe(expected.commitment, proof, verdict.claim, expected.rows);
  if (!description)
    return {wrong, "the proof is not about such values: a proved leaf is not an ABI encoding of --types"};
  return {valid, std::move(*description)};
}

}  // namespace merklize::cli
