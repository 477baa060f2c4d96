#include "cli/leaves.hpp"

#include <algorithm>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "core/checks.hpp"
#include "rows/row.hpp"

namespace merklize::cli {

void with_file(const std::string& path, const std::function<void(const io::InputFile&)>& work) try {
  work(io::InputFile(path));
} catch (const InvalidArgument& error) {
  refuse(path == "-" ? "standard input" : path, ": ", error.what());
}

void read_list(const Input& input, const Scheme& scheme, const Reading& reading, const io::LeafSink& sink,
               Values* values) {
  const io::LeafSink checked = [&](ByteView leaf) {
    check_prehashed_leaf(scheme, leaf.size());
    sink(leaf);
  };
  if (reading.input != InputKind::csv) {
    (reading.input == InputKind::lines ? io::read_text_leaves : io::read_hex_leaves)(input, checked);
    return;
  }
  const auto take_row = [&](ByteView leaf, std::span<const std::string_view> row) {
    checked(leaf);
    if (values != nullptr) values->insert(values->end(), row.begin(), row.end());
  };
  io::read_csv(input, reading.csv, {take_row, [](u64 line, const std::string& names) {
                                      tell(concat("skipped line ", line, " as a header: ", names));
                                    }});
}

Leaves::Leaves(const std::string& path, const Scheme& scheme, const Reading& reading, Values* values) {
  if (!reading.matrices.empty()) {
    for (const MatrixFile& file : reading.matrices) {
      add_matrix(file, false);
      if (matrices_.back().rows == 0) refuse(file.path, ": the matrix has no rows");
    }
  } else if (reading.input == InputKind::chunks) {
    add_matrix({path, reading.leaf_bytes}, scheme.rules().needs != Needs::shape && !scheme.prehashed);
  } else {
    with_file(path,
              [&](const io::InputFile& file) { add_list(Progress(file.input()).input(), scheme, reading, values); });
  }
}

void Leaves::add_matrix(const MatrixFile& file, bool may_end_short) {
  with_file(file.path, [&](const io::InputFile& opened) {
    const Bytes& bytes = contents_.emplace_back(io::read_all(opened.input()));
    if (!may_end_short && bytes.size() % file.row_bytes != 0)
      refuse(bytes.size(), " bytes are not a whole number of rows of ", file.row_bytes);
    matrices_.push_back(Matrix::chunks(bytes, file.row_bytes));
  });
}

void Leaves::add_list(const Input& input, const Scheme& scheme, const Reading& reading, Values* values) {
  Bytes& bytes = contents_.emplace_back();
  bool lengths_differ = false;
  const auto add = [&](ByteView leaf) {
    lengths_differ = lengths_differ || (offsets_.size() > 1 && leaf.size() != offsets_[1]);
    bytes.insert(bytes.end(), leaf.begin(), leaf.end());
    offsets_.push_back(bytes.size());
  };
  read_list(input, scheme, reading, add, values);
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
    const Row row = locate_row(matrix, 0, index);
    std::copy_n(cell(matrix, row.offset, 0), row.bytes, std::back_inserter(joined));
  }
  return joined;
}

}  // namespace merklize::cli
