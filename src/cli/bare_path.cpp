#include "cli/bare_path.hpp"

#include <algorithm>
#include <array>

#include "cli/files.hpp"
#include "io/csv.hpp"
#include "io/path_file.hpp"
#include "support/message.hpp"
#include "support/spelling.hpp"

namespace merklize::cli {
namespace {

int count_leaf_options(const Arguments& arguments) {
  return static_cast<int>(std::ranges::count_if(std::array{"leaf", "leaf-file", "values"},
                                                [&](const char* name) { return arguments.has(name); }));
}

Bytes encode_values(const io::RowFormat& format, std::string_view text) try {
  if (format.types.empty()) refuse("they need --types");
  return io::encode_csv_row(format, text);
} catch (const InvalidArgument& error) {
  refuse("--values: ", error.what());
}

Bytes parse_leaf(const Arguments& arguments, const Expectation& expected) {
  if (count_leaf_options(arguments) > 1)
    refuse("a path has one leaf, so give only one of --leaf, --leaf-file and --values");
  const Scheme& scheme = expected.commitment.scheme;
  if (const auto values = arguments.text("values")) return encode_values(expected.rows, *values);
  if (auto given = arguments.bytes("leaf", scheme.prehashed ? scheme.digest_bytes() : 0)) return std::move(*given);
  Bytes leaf;
  with_file(arguments.texts("leaf-file")[0], [&](const io::InputFile& file) {
    leaf = io::read_all(file.input(), max_stream_leaf_bytes);
    if (leaf.size() > max_stream_leaf_bytes) refuse("a leaf may have at most ", max_stream_leaf_bytes, " bytes");
  });
  return leaf;
}

/// The library would refuse these too, but not by their options' names, nor before the path is read.
void check_place(const Commitment& commitment, std::optional<u64> index) {
  if (commitment.scheme.sorts_pairs() && commitment.scheme.cap_height == 0) return;
  if (commitment.shape.empty()) refuse("a bare path does not give the number of leaves, so verify needs --leaves");
  if (!index) refuse("a bare path does not say which leaf it is for, so verify needs --index");
}

Outcome judge_path(const Expectation& expected, std::optional<u64> index, const Bytes& leaf, std::string_view text) {
  const Commitment& commitment = expected.commitment;
  Bytes siblings;
  try {
    siblings = io::parse_path(text, commitment.scheme.digest_bytes());
  } catch (const InvalidArgument& error) {
    return {Outcome::Kind::malformed, concat("malformed path: ", error.what())};
  }
  Verdict verdict = verify_path(commitment, index, leaf, siblings);
  if (!verdict && siblings.empty()) verdict.reason += ": the path is empty";
  if (!verdict && text_of(leaf).ends_with('\n')) {
    const std::size_t line_end = text_of(leaf).ends_with("\r\n") ? 2 : 1;
    if (verify_path(commitment, index, ByteView(leaf).first(leaf.size() - line_end), siblings))
      verdict.reason += ", but they would if the leaf did not end with a line end";
  }
  const u64 leaves = verdict && !commitment.shape.empty() ? geometry_of(commitment.scheme, commitment.shape).leaves : 0;
  return conclude(expected, {.leaf_count = leaves, .indices = {index.value_or(0)}, .leaves = {leaf}}, verdict);
}

}  // namespace

OptionGroup bare_path_options() {
  return {"If PROOF is a bare path: digests from the leaf up, as a JSON array or one a line",
          {{"leaf", "HEX", "the leaf's bytes"},
           {"leaf-file", "FILE", "holds the leaf's bytes, and nothing else"},
           {"values", "V,...", "the leaf's values, of --types, as a row of a CSV"},
           {"index", "I", "the leaf's position, from 0. Sorted pairs need neither it nor --leaves"}}};
}

bool has_bare_path(const Arguments& arguments) { return count_leaf_options(arguments) > 0; }

Status verify_bare_path(const std::string& path, const Expectation& expected, const Arguments& arguments,
                        io::Output& output) {
  const std::optional<u64> index = arguments.number("index");
  check_place(expected.commitment, index);
  const Bytes leaf = parse_leaf(arguments, expected);
  Bytes text;
  with_file(path, [&](const io::InputFile& file) { text = io::read_all(file.input(), io::max_path_file_bytes); });
  const Outcome outcome = judge_path(expected, index, leaf, text_of(text));
  if (outcome.kind != Outcome::Kind::valid) {
    tell(outcome.text);
    return Status::wrong;
  }
  output << outcome.text;
  return Status::done;
}

}  // namespace merklize::cli
