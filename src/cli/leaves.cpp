#include "cli/leaves.hpp"

#include <algorithm>

#include "cli/field_words.hpp"
#include "cli/files.hpp"
#include "cli/look_ahead.hpp"
#include "io/file_kind.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

/// What a list's leaves may take, besides a share of the text so far, before the whole text is known to be valid.
constexpr u64 spare_list_bytes = u64{32} << 20;

void keep_values(std::span<const io::AbiType> types, const io::Row& row, Values& values) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].places == 0) {
      values.emplace_back(row.values[i]);
    } else {
      values.push_back(io::spell_field({types[i].name, types[i].kind, types[i].bytes}, row.fields[i]));
    }
  }
}

}  // namespace

void check_raw_digests(const io::InputFile& file, const Reading& reading) {
  if (!reading.presumes_raw_digests || !io::is_hex_text(file.peek())) return;
  refuse("it is hex text, which would be read as raw digests: pass --input hex, or --input chunks if it is raw",
         reading.matrices.empty() ? "" : ", and name it as FILE in place of --matrix");
}

Leaves::Leaves(const std::string& path, const Scheme& scheme, const Reading& reading, const RowWatch& watch) {
  if (!reading.matrices.empty()) {
    for (const MatrixFile& file : reading.matrices) add_matrix(file, scheme, reading);
  } else if (reading.input == InputKind::chunks) {
    add_matrix({path, reading.leaf_bytes}, scheme, reading);
  } else {
    with_file(path, [&](const io::InputFile& file) { add_list(file.input(), scheme, reading, watch); });
  }
}

void Leaves::add_matrix(const MatrixFile& file, const Scheme& scheme, const Reading& reading) {
  const bool may_end_short = reading.matrices.empty() && scheme.rules().needs != Needs::shape && !scheme.prehashed;
  with_file(file.path, [&](const io::InputFile& opened) {
    check_raw_digests(opened, reading);
    const Bytes& bytes = contents_.emplace_back(io::read_all(opened.input()));
    if (!may_end_short && bytes.size() % file.row_bytes != 0)
      refuse(bytes.size(), " bytes are not a whole number of rows of ", file.row_bytes);
    if (!reading.matrices.empty() && bytes.empty()) refuse("the matrix has no rows");
    check_field_words(scheme.hash.info(), bytes, file.row_bytes);
    matrices_.push_back(Matrix::chunks(bytes, file.row_bytes));
  });
}

void Leaves::add_list(const Input& input, const Scheme& scheme, const Reading& reading, const RowWatch& watch) {
  Bytes& bytes = contents_.emplace_back();
  bool lengths_differ = false;
  LookAhead list(input, scheme, reading);
  const auto add = [&](ByteView leaf) {
    // Short rows take many times their text, so a fault at the end must be found before they fill the memory.
    const u64 held = bytes.size() + leaf.size() + offsets_.size() * sizeof(u64) +
                     (watch.values == nullptr ? 0 : watch.values->size() * sizeof(std::string));
    if (held > list.bytes_read() + list.bytes_read() / 4 + spare_list_bytes)
      list.check_leaves_after(offsets_.size() - 1);
    lengths_differ = lengths_differ || (offsets_.size() > 1 && leaf.size() != offsets_[1]);
    bytes.insert(bytes.end(), leaf.begin(), leaf.end());
    offsets_.push_back(bytes.size());
  };
  const auto add_row = [&](const io::Row& row) {
    if (watch.values != nullptr) keep_values(reading.table.types, row, *watch.values);
    if (watch.row) watch.row(row);
  };
  dumped_tree_ = list.read({.leaf = add, .row = add_row, .holds_all = true});
  const u64 count = offsets_.size() - 1;
  matrices_.push_back(lengths_differ
                          ? Matrix::ragged(bytes, offsets_)
                          : Matrix::row_major(bytes, count, count == 0 ? scheme.digest_bytes() : offsets_[1]));
}

u64 Leaves::bytes() const {
  u64 total = 0;
  for (const Bytes& content : contents_) total += content.size();
  return total;
}

Bytes Leaves::leaf(u64 index) const {
  Bytes joined;
  for (const Matrix& matrix : matrices_) {
    const bool is_ragged = matrix.layout == Layout::ragged;
    const u64 start = is_ragged ? offsets_[index] : index * matrix.shape().row_bytes;
    const u64 bytes = is_ragged ? offsets_[index + 1] - start : matrix.shape().bytes_of(index);
    std::copy_n(static_cast<const u8*>(matrix.data) + start, bytes, std::back_inserter(joined));
  }
  return joined;
}

}  // namespace merklize::cli
