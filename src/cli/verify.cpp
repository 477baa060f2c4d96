#include "merklize/verify.hpp"

#include <algorithm>
#include <set>

#include "cli/command.hpp"
#include "cli/file_comparison.hpp"
#include "cli/files.hpp"
#include "cli/leaves.hpp"
#include "cli/rules.hpp"
#include "io/proof_file.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 most_bytes_shown = 64;

Bytes parse_hex_option(std::string_view name, std::string_view text) try {
  text = io::trim(text);
  io::remove_hex_prefix(text);
  return io::parse_hex_digits(text);
} catch (const InvalidArgument& error) {
  refuse("--", name, " takes hex, but ", error.what());
}

Commitment parse_commitment(const Arguments& arguments) {
  Commitment commitment{parse_scheme(arguments), {}, {}};
  const FormatInfo& rules = commitment.scheme.rules();
  const std::optional<std::string> root = arguments.text("root");
  if (!root) refuse("verify needs --root, from a source that you trust");
  commitment.root = parse_hex_option("root", *root);
  arguments.allow("leaves", !arguments.has("shape"), "does not go with --shape, which gives the count too");
  for (const char* name : {"leaves", "shape"})
    arguments.allow(name, !rules.has_hints,
                    concat("cannot be checked under ", rules.name, ", whose proofs bind no count"));
  if (const auto leaves = arguments.number("leaves")) commitment.shape = count_of_leaves(*leaves);
  if (const auto shape = arguments.text("shape")) commitment.shape = parse_shape(*shape);
  if (rules.needs == Needs::shape && !arguments.has("shape"))
    refuse("a ", rules.name, " root does not fix the shape, so verify needs --shape");
  if (rules.needs == Needs::count && commitment.shape.empty())
    refuse("a ", rules.name, " root does not fix the number of leaves, so verify needs --leaves");
  // A call that is wrong throws now, and is not mistaken for a bad proof.
  check_commitment(commitment);
  return commitment;
}

/// A trusted shape of one matrix says how long a file's chunks are.
Reading parse_file_reading(const Arguments& arguments, const Commitment& commitment) {
  Reading reading = parse_reading(arguments, commitment.scheme, Purpose::compare_with_proof);
  const u64 row_bytes = commitment.shape.size() == 1 ? commitment.shape[0].row_bytes : any_length;
  if (row_bytes == 0 || row_bytes > max_stream_leaf_bytes) return reading;
  arguments.allow("leaf-size", reading.leaf_bytes == row_bytes,
                  concat("contradicts --shape, whose rows are ", row_bytes, " bytes"));
  reading.leaf_bytes = row_bytes;
  return reading;
}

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

std::optional<std::string> show_values(std::span<const io::AbiType> types, ByteView leaf) {
  const auto values = io::decode_row(types, leaf);
  if (!values) return std::nullopt;
  std::string text;
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::string& value = (*values)[i];
    if (!io::is_utf8(value)) return std::nullopt;
    text += concat(i == 0 ? " " : ", ", types[i].is_string() ? io::escape(io::json_string(value), false) : value);
  }
  return text;
}

/// A line for each leaf, which claims no more than was proved. Nothing if a leaf is not of the types.
std::optional<std::string> describe(const Commitment& commitment, const Proof& proof, Claim claim,
                                    std::span<const io::AbiType> types) {
  const bool has_positions = claim == Claim::positions;
  const bool is_lifted = commitment.scheme.rules().matrices == Matrices::lifted;
  std::string text;
  std::set<std::pair<u64, std::string_view>> shown;
  for (std::size_t i = 0; i < proof.indices.size(); ++i) {
    const Bytes& leaf = proof.leaves[i];
    if (!shown.emplace(proof.indices[i], io::text_of(leaf)).second) continue;
    const std::optional<std::string> content = !types.empty() ? show_values(types, leaf)
                                               : has_positions && !is_lifted && commitment.shape.size() > 1
                                                   ? show_rows(commitment, proof.leaf_count, proof.indices[i], leaf)
                                                   : " " + show_bytes(leaf, has_positions);
    if (!content) return std::nullopt;
    const std::string what =
        has_positions ? concat(is_lifted ? "lifted position " : "leaf ", proof.indices[i], " of ", proof.leaf_count)
        : claim == Claim::membership ? "member"
                                     : "leaf or inner node";
    text += concat("valid: ", what, ":", *content, "\n");
  }
  return text;
}

Status fail(std::string_view what, std::string_view why) {
  tell(concat(what, ": ", why));
  return Status::wrong;
}

Status run_verify(const Arguments& arguments, io::Output& output) try {
  const Commitment commitment = parse_commitment(arguments);
  const std::string proof_path = arguments.only_operand();
  const std::optional<std::string> file = arguments.text("file");
  arguments.allow("matrix", !file, "takes the place of --file");
  std::optional<Reading> reading;
  if (file || arguments.has("matrix")) reading = parse_file_reading(arguments, commitment);
  for (const auto& [name, values] : arguments.values_in(reading_options()))
    arguments.allow(name, reading || name == "types", "says how to read --file, and there is none");
  if (proof_path == "-" && reading &&
      (file == "-" || std::ranges::count(reading->matrices, "-", &MatrixFile::path) > 0)) {
    refuse("the proof and the file cannot both be standard input");
  }
  std::vector<io::AbiType> types;
  if (const auto names = arguments.text("types")) types = io::parse_types(*names);
  arguments.allow("types", !commitment.scheme.prehashed || reading, "has no values to show in prehashed leaves");

  Proof proof;
  with_file(proof_path, [&](const io::InputFile& opened) { proof = io::read_proof(opened.input()); });
  const Verdict verdict = verify(commitment, proof);
  if (!verdict) return fail("invalid proof", verdict.reason);
  if (const auto difference =
          reading ? compare_with_file(commitment, proof, file.value_or(""), *reading) : std::nullopt) {
    return fail("the proof is not about this input", *difference);
  }
  const std::optional<std::string> description = describe(commitment, proof, verdict.claim, types);
  if (!description)
    return fail("the proof is not about such values", "a proved leaf is not an ABI encoding of --types");
  output << *description;
  return Status::done;
} catch (const io::MalformedProof& error) {
  return fail("malformed proof", error.what());
}

}  // namespace

Command verify_command() {
  const OptionGroup trusted = {"What you trust, which never comes from the proof",
                               {{"root", "HEX", "the root, or the cap"},
                                {"leaves", "N", "the number of leaves (plain, rfc6962)"},
                                {"shape", "ROWSxROW_BYTES[,...]", "each matrix, in order (plonky3, winterfell, stwo)"},
                                {"file", "FILE", "also check that the proved leaves are this file's, read as below"}}};
  return {"verify",
          "[OPTIONS] --root HEX [PROOF]",
          "Checks a proof, and says which leaves it has proved. With --types, shows their values.",
          "  merklize verify --root \"$ROOT\" proof.json\n"
          "  merklize verify --root \"$ROOT\" --file data.bin proof.json\n"
          "  merklize verify --scheme plonky3 --shape 1024x256,512x16 --root \"$ROOT\" proof.json\n"
          "  merklize verify --scheme openzeppelin --types address,uint256 --root \"$ROOT\" proof.json\n",
          {trusted, rules_options(), reading_options()},
          run_verify};
}

}  // namespace merklize::cli
