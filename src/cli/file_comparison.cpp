#include "cli/file_comparison.hpp"

#include <algorithm>
#include <set>

#include "cli/files.hpp"
#include "cli/leaves.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

/// The leaves, or rows, that are yet to be found.
class Wanted {
 public:
  explicit Wanted(bool is_anywhere) : is_anywhere_(is_anywhere) {}

  void add(u64 index, ByteView bytes) { missing_.emplace(is_anywhere_ ? 0 : index, text_of(bytes)); }
  void meet(u64 index, ByteView bytes) { missing_.erase({is_anywhere_ ? 0 : index, text_of(bytes)}); }

  void search_chunks(const io::InputFile& file, u64 chunk_bytes) {
    if (const std::optional<u64> size = file.size(); size && !is_anywhere_) {
      for (const auto& [index, bytes] : std::set(missing_)) {
        Bytes chunk(index > (*size - 1) / chunk_bytes ? 0 : std::min(chunk_bytes, *size - index * chunk_bytes));
        if (!chunk.empty() && file.input().read(index * chunk_bytes, chunk) > 0) meet(index, chunk);
      }
      return;
    }
    io::Reader reader(file.input());
    Bytes block(chunk_bytes * ((u64{1} << 16) / chunk_bytes + 1));
    u64 index = 0;
    for (u64 count = reader.read(block); count > 0; count = reader.read(block)) {
      for (u64 at = 0; at < count; at += chunk_bytes)
        meet(index++, ByteView(block).subspan(at, std::min(chunk_bytes, count - at)));
    }
  }

  [[nodiscard]] std::optional<std::string> difference(const std::string& path) const {
    if (missing_.empty()) return std::nullopt;
    return is_anywhere_ ? concat("a proved leaf is not in ", path)
                        : concat("the proved leaf is not leaf ", missing_.begin()->first, " of ", path);
  }

 private:
  bool is_anywhere_;
  std::set<std::pair<u64, std::string_view>> missing_;
};

std::optional<std::string> compare_with_matrices(const Commitment& commitment, const Proof& proof,
                                                 const std::vector<MatrixFile>& files) {
  const bool has_shape = !commitment.shape.empty() && commitment.shape[0].is_rectangular();
  if (has_shape && !std::ranges::equal(files, commitment.shape, {}, &MatrixFile::row_bytes, &MatrixShape::row_bytes)) {
    refuse("the rows of the files are not the sizes that --shape gives");
  }
  u64 leaf_bytes = 0;
  for (const MatrixFile& file : files) leaf_bytes += file.row_bytes;
  if (std::ranges::any_of(proof.leaves, [&](const Bytes& leaf) { return leaf.size() != leaf_bytes; }))
    return "a proved leaf is not the size of the matrices' rows";

  u64 offset = 0;
  for (std::size_t m = 0; m < files.size(); offset += files[m++].row_bytes) {
    const u64 rows = has_shape ? commitment.shape[m].rows : proof.leaf_count;
    Wanted wanted(false);
    for (std::size_t i = 0; i < proof.indices.size(); ++i) {
      wanted.add(opened_row(commitment.scheme.rules().matrices, proof.leaf_count, rows, proof.indices[i]),
                 ByteView(proof.leaves[i]).subspan(offset, files[m].row_bytes));
    }
    with_file(files[m].path, [&](const io::InputFile& file) { wanted.search_chunks(file, files[m].row_bytes); });
    if (auto difference = wanted.difference(files[m].path)) return difference;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> compare_with_file(const Commitment& commitment, const Proof& proof, const std::string& path,
                                             const Reading& reading) {
  const Scheme& scheme = commitment.scheme;
  const bool is_anywhere = scheme.leaf_order == LeafOrder::by_digest || scheme.sorts_pairs();
  if (!reading.matrices.empty() && !is_anywhere) return compare_with_matrices(commitment, proof, reading.matrices);

  Wanted wanted(is_anywhere);
  const u64 rows = commitment.shape.empty() ? proof.leaf_count : commitment.shape[0].rows;
  for (std::size_t i = 0; i < proof.indices.size(); ++i)
    wanted.add(opened_row(scheme.rules().matrices, proof.leaf_count, rows, proof.indices[i]), proof.leaves[i]);
  if (!reading.matrices.empty()) {
    const Leaves leaves(path, scheme, reading);
    const u64 count = geometry_of(scheme, shape_of(leaves.matrices())).leaves;
    for (u64 index = 0; index < count; ++index) wanted.meet(index, leaves.leaf(index));
    return wanted.difference("the matrices");
  }
  with_file(path, [&](const io::InputFile& file) {
    if (reading.input == InputKind::chunks) {
      check_raw_digests(file, reading);
      wanted.search_chunks(file, reading.leaf_bytes);
    } else {
      read_list(file.input(), scheme, reading,
                {[&wanted, index = u64{0}](ByteView leaf) mutable { wanted.meet(index++, leaf); }});
    }
  });
  const bool has_chunks = reading.input == InputKind::chunks;
  return wanted.difference(has_chunks ? concat(path, ", read in chunks of ", reading.leaf_bytes, " bytes") : path);
}

}  // namespace merklize::cli
