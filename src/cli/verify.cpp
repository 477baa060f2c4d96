#include <algorithm>

#include "cli/bare_path.hpp"
#include "cli/command.hpp"
#include "cli/proof_files.hpp"
#include "cli/rules.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

/// The library would give every proof the verdict that it is invalid.
void check_tree_exists(const Commitment& commitment, std::string_view option) try {
  static_cast<void>(geometry_of(commitment.scheme, commitment.shape));
} catch (const InvalidArgument& error) {
  refuse(option, " fits no tree: ", error.what());
}

Commitment parse_commitment(const Arguments& arguments) {
  Commitment commitment{parse_scheme(arguments), {}, {}};
  const FormatInfo& rules = commitment.scheme.rules();
  const std::optional<Bytes> root = arguments.bytes("root", commitment.scheme.digest_bytes());
  if (!root) refuse("verify needs --root, from a source that you trust");
  commitment.root = *root;
  arguments.allow("leaves", !arguments.has("shape"), "does not go with --shape, which gives the count too");
  for (const char* name : {"leaves", "shape"})
    arguments.allow(name, !rules.has_hints,
                    concat("cannot be checked under ", rules.name, ", whose proofs bind no count"));
  if (const auto leaves = arguments.number("leaves")) commitment.shape = count_of_leaves(*leaves);
  if (const auto shape = arguments.text("shape")) {
    const std::optional<Shape> parsed = parse_shape(*shape);
    if (!parsed) refuse("--shape takes ROWSxROW_BYTES for each matrix, joined by commas, not ", io::quote(*shape));
    commitment.shape = *parsed;
  }
  if (rules.needs == Needs::shape && !arguments.has("shape"))
    refuse("the ", rules.name, " root does not fix the shape, so verify needs --shape");
  if (rules.needs == Needs::count && commitment.shape.empty() && !has_bare_path(arguments))
    refuse("the ", rules.name, " root does not fix the number of leaves, so verify needs --leaves");
  // A call that is wrong throws now, and is not mistaken for a bad proof.
  if (!commitment.shape.empty()) check_tree_exists(commitment, arguments.has("shape") ? "--shape" : "--leaves");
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

Status run_verify(const Arguments& arguments, io::Output& output) {
  const Commitment commitment = parse_commitment(arguments);
  const std::string proof_path = arguments.only_operand();
  const std::optional<std::string> file = arguments.text("file");
  arguments.allow("matrix", !file, "takes the place of --file");
  std::optional<Reading> reading;
  if (file || arguments.has("matrix")) reading = parse_file_reading(arguments, commitment);
  for (const auto& [name, values] : arguments.values_in(reading_options()))
    arguments.allow(name, reading || name == "types" || name == "packed", "says how to read --file, and there is none");
  if (proof_path == "-" && reading &&
      (file == "-" || std::ranges::count(reading->matrices, "-", &MatrixFile::path) > 0)) {
    refuse("the proof and the file cannot both be standard input");
  }
  arguments.allow("types", !commitment.scheme.prehashed || reading, "has no values to show in prehashed leaves");

  const Expectation expected{commitment, parse_row_format(arguments), reading, file.value_or("")};
  if (has_bare_path(arguments)) return verify_bare_path(proof_path, expected, arguments, output);
  arguments.allow("index", false, "goes with a bare path, whose leaf comes from --leaf, --leaf-file or --values");
  return verify_proofs(proof_path, expected, output);
}

}  // namespace

Command verify_command() {
  const OptionGroup trusted = {
      "What you trust, which never comes from the proof",
      {{"root", "HEX", "the root, or the cap. Any digest may be hex, with or without 0x, or base64"},
       {"leaves", "N", "the number of leaves (plain, rfc6962)"},
       {"shape", "ROWSxROW_BYTES[,...]", "each matrix, in order (plonky3, winterfell, stwo)"},
       {"file", "FILE", "also check that the proved leaves are this file's, read as below"}}};
  return {
      "verify",
      "[OPTIONS] --root HEX [PROOF]",
      "Checks a proof, many proofs or a bare path, and says which leaves are proved. With --types, shows their values.",
      "  merklize verify --root \"$ROOT\" proof.json\n"
      "  merklize verify --root \"$ROOT\" --file data.bin proof.json\n"
      "  merklize verify --scheme plonky3 --shape 1024x256,512x16 --root \"$ROOT\" proof.json\n"
      "  merklize verify --scheme openzeppelin --types address,uint256 --root \"$ROOT\" proofs.jsonl\n"
      "  merklize verify --scheme openzeppelin --types address,uint256 --root \"$ROOT\" --values $WHO,500 path.json\n"
      "  merklize verify --scheme rfc6962 --root \"$ROOT\" --leaves 7 --index 2 --leaf-file entry path.txt\n",
      {trusted, bare_path_options(), rules_options(), reading_options()},
      run_verify};
}

}  // namespace merklize::cli
