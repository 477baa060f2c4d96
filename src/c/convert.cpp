#include "c/convert.hpp"

#include <algorithm>
#include <functional>

#include "plan/checks.hpp"

namespace merklize::c {
namespace {

// Bindings copy these layouts, so they can never change.
static_assert(sizeof(merklize_scheme) == 48 && sizeof(merklize_shape) == 16 && sizeof(merklize_matrix) == 72 &&
              sizeof(merklize_place) == 16 && sizeof(merklize_buffer) == 16 && sizeof(merklize_sizes) == 72 &&
              sizeof(merklize_opening) == 72 && sizeof(merklize_commitment) == 80 && sizeof(merklize_range) == 24 &&
              sizeof(merklize_shard) == 40 && sizeof(merklize_ragged) == 24 && sizeof(merklize_input) == 24);
static_assert(static_cast<int>(Encoding::big_endian) == MERKLIZE_BIG_ENDIAN);

template <class T>
T named(std::optional<T> found, std::string_view what, const char* name) {
  if (!found) refuse("there is no ", what, " named ", name);
  return *found;
}

Bytes bytes_of_numbers(Span<const u64> numbers) {
  const auto* first = reinterpret_cast<const u8*>(numbers.data());
  return {first, first + numbers.size_bytes()};
}

std::vector<u64> numbers_of(ByteView bytes) {
  std::vector<u64> numbers(bytes.size() / sizeof(u64));
  std::copy_n(bytes.data(), numbers.size() * sizeof(u64), reinterpret_cast<u8*>(numbers.data()));
  return numbers;
}

Matrix to_cells(const merklize_matrix& from) {
  if (from.encoding > MERKLIZE_BIG_ENDIAN) refuse("there is no encoding ", from.encoding);
  return {.data = from.data,
          .rows = from.rows,
          .columns = from.columns,
          .row_stride = from.row_stride,
          .column_stride = from.column_stride,
          .tree_stride = from.tree_stride,
          .element_bytes = from.element_bytes,
          .layout = from.is_column_table != 0 ? Layout::column_table : Layout::strided,
          .encoding = static_cast<Encoding>(from.encoding),
          .is_bit_reversed = from.is_bit_reversed != 0};
}

Matrix to_ragged_rows(const merklize_matrix& from) {
  // Any matrix of cells has an element's size, so its cells are never read as addresses.
  if (from.columns != 0 || (from.row_stride | from.column_stride | from.tree_stride) != 0 ||
      (from.element_bytes | from.encoding | from.rows_per_leaf | from.is_bit_reversed | from.is_column_table) != 0)
    refuse("under MERKLIZE_RAGGED a matrix has only its rows, and the address of a merklize_ragged as its data");
  const merklize_ragged& rows = given(static_cast<const merklize_ragged*>(from.data), "the data of a ragged matrix");
  return Matrix::ragged({static_cast<const u8*>(rows.data), rows.bytes}, {rows.offsets, from.rows + 1});
}

/// Keeps to the views that Matrix::chunks makes, but for their row stride.
void shorten_last_row(Matrix& matrix, u32 missing_bytes) {
  if (matrix.layout != Layout::strided || matrix.element_bytes != 1 || matrix.column_stride != 1)
    refuse("a matrix with a short last row has elements of one byte, and a column_stride of 1");
  matrix.missing_bytes = missing_bytes;
}

}  // namespace

const merklize_options& or_defaults(const merklize_options* options) {
  static const merklize_options defaults;
  return options == nullptr ? defaults : *options;
}

HashFunction to_function(const char* name, const u8* key, const merklize_options& options, Hash otherwise) {
  HashFunction function = name == nullptr ? otherwise : named(hash_named(name), "hash", name);
  if (key != nullptr) std::copy_n(key, sizeof(Key), function.key.emplace().begin());
  function.mask = options.mask;
  return function;
}

Scheme to_scheme(const merklize_scheme* described, const merklize_options* options) {
  const merklize_scheme& scheme = given(described, "the scheme");
  const merklize_options& set = or_defaults(options);
  const Format format =
      scheme.name == nullptr ? Format::counted : named(format_named(scheme.name), "scheme", scheme.name);
  const Scheme whole{.format = format,
                     .hash = to_function(scheme.hash, scheme.key, set, default_hash(format)),
                     .prehashed = scheme.prehashed != 0,
                     .cap_height = scheme.cap_height,
                     .sorted_pairs = scheme.sorted_pairs != 0,
                     .partition_bytes = scheme.partition_bytes,
                     .lift = scheme.lift > 0 ? std::optional(scheme.lift) : std::nullopt,
                     .leaf_order = set.order};
  return set.is_shard ? whole.unsealed() : whole;
}

Shape to_shape(const merklize_shape* matrices, std::size_t count, const merklize_options* options) {
  const RowForm& form = or_defaults(options).row_form;
  Shape shape;
  for (const merklize_shape& matrix : given(matrices, count, "the shape")) {
    if (form.is_ragged && matrix.row_bytes != any_length)
      refuse("the width of ragged rows is MERKLIZE_ANY_LENGTH, not ", matrix.row_bytes);
    if (form.missing_bytes > 0 && matrix.row_bytes == any_length)
      refuse("a short last row needs the width of the other rows");
    shape.push_back({matrix.rows, matrix.row_bytes, form.missing_bytes});
  }
  return shape;
}

Commitment to_commitment(const merklize_commitment* described, const merklize_options* options) {
  const merklize_commitment& trusted = given(described, "the commitment");
  const ByteView root = given(trusted.root, trusted.root_bytes, "the root");
  return {to_scheme(&trusted.scheme, options),
          to_shape(trusted.shape, trusted.matrices, options),
          {root.begin(), root.end()}};
}

Sources to_sources(const merklize_matrix* matrices, std::size_t count, RowForm form) {
  std::vector<Matrix> views;
  for (const merklize_matrix& from : given(matrices, count, "the list of sources")) {
    Matrix matrix = form.is_ragged ? to_ragged_rows(from) : to_cells(from);
    if (form.missing_bytes > 0) shorten_last_row(matrix, form.missing_bytes);
    views.push_back(matrix.interleaved(form.stripes).rows_per_leaf(std::max(from.rows_per_leaf, 1U), form.joined));
  }
  return views;
}

Sources to_sources(const merklize_matrix* matrices, const merklize_plan& plan) {
  return to_sources(matrices, matrices == nullptr ? 0 : plan.plan.shape().size(), plan.row_form);
}

ByteView to_host_bytes(const void* data, u64 bytes, std::string_view what) {
  return given(static_cast<const u8*>(data), bytes, what);
}

void copy_out(ByteView bytes, merklize_buffer to, std::string_view what) {
  check_buffer(what, to_buffer(to), 1, bytes.size());
  std::ranges::copy(bytes, to_buffer(to).data());
}

std::vector<u64> shifted_positions(const merklize_opening& opening) {
  if (opening.shift > 63) refuse("a position can be shifted by at most 63 bits, not ", opening.shift);
  std::vector<u64> positions;
  for (const u64 position : given(opening.positions, opening.count, "the list of positions"))
    positions.push_back(position >> opening.shift);
  return positions;
}

std::optional<std::vector<Bytes>> cut_leaves(ByteView joined, Span<const u64> lengths) {
  std::vector<Bytes> leaves;
  leaves.reserve(lengths.size());
  for (const u64 length : lengths) {
    if (length > joined.size()) return std::nullopt;
    leaves.emplace_back(joined.begin(), joined.begin() + length);
    joined = joined.subspan(length);
  }
  if (!joined.empty()) return std::nullopt;
  return leaves;
}

merklize_proof* to_handle(const Proof& proof) {
  auto handle = std::make_unique<merklize_proof>();
  auto& [count, indices, leaves, siblings, flags, batch, lengths] = handle->parts;
  count = bytes_of_numbers({&proof.leaf_count, 1});
  indices = bytes_of_numbers(proof.indices);
  std::vector<u64> sizes;
  for (const Bytes& leaf : proof.leaves) {
    leaves.insert(leaves.end(), leaf.begin(), leaf.end());
    sizes.push_back(leaf.size());
  }
  if (std::ranges::adjacent_find(sizes, std::not_equal_to()) != sizes.end()) lengths = bytes_of_numbers(sizes);
  siblings = proof.siblings;
  if (proof.proof_flags) flags.assign(proof.proof_flags->begin(), proof.proof_flags->end());
  batch = proof.batch_proof.value_or(Bytes());
  return handle.release();
}

std::optional<Proof> to_proof(const merklize_proof& handle, const Scheme& scheme, std::string& why_not) {
  const auto& [count, indices, leaves, siblings, flags, batch, lengths] = handle.parts;
  Proof proof{.format = scheme.format, .hash = scheme.hash.id, .indices = numbers_of(indices), .siblings = siblings};
  const std::size_t opened = proof.indices.size();
  const std::vector<u64> sizes =
      lengths.empty() && opened > 0 ? std::vector<u64>(opened, leaves.size() / opened) : numbers_of(lengths);
  std::optional<std::vector<Bytes>> cut = cut_leaves(leaves, sizes);
  if (count.size() != sizeof(u64)) why_not = "the proof's leaf count is not one 64-bit number";
  if (indices.size() % sizeof(u64) != 0) why_not = "the proof's indices are not 64-bit numbers";
  if (opened > 0 && !cut) {
    why_not = lengths.empty() ? "the proof's leaves are not all equally long, and it has no lengths"
                              : "the proof's lengths do not add up to the bytes of its leaves";
  }
  if (!lengths.empty() && lengths.size() != opened * sizeof(u64))
    why_not = "the proof's lengths are not a 64-bit number for each index";
  if (std::ranges::any_of(flags, [](u8 flag) { return flag > 1; }))
    why_not = "one of the proof's flags is neither 0 nor 1";
  if (!why_not.empty()) return std::nullopt;
  proof.leaf_count = numbers_of(count)[0];
  if (cut) proof.leaves = std::move(*cut);
  if (!flags.empty()) proof.proof_flags.emplace(flags.begin(), flags.end());
  if (!batch.empty()) proof.batch_proof = batch;
  return proof;
}

}  // namespace merklize::c
