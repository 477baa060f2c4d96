// The C API's handles, and its structs as the library's types.
#pragma once

#include <array>

#include "c/status.hpp"
#include "merklize/batches.hpp"

namespace merklize::c {
/// What the options add to each merklize_matrix.
struct RowForm {
  Joined joined = Joined::by_row;
  u64 stripes = 1;
  u32 missing_bytes = 0;
  bool is_ragged = false;
};
}  // namespace merklize::c

// NOLINTBEGIN(readability-identifier-naming): these are C's names
struct merklize_options {
  merklize::PlanOptions plan;
  std::optional<merklize::Mask> mask;
  merklize::LeafOrder order = merklize::LeafOrder::unstated;
  merklize::c::RowForm row_form;
  bool is_shard = false;
};

struct merklize_plan {
  merklize::Plan plan;
  merklize::c::RowForm row_form;
};

struct merklize_batches {
  merklize::ColumnBatches batches;
  merklize::c::RowForm row_form;
};

struct merklize_proof {
  std::array<merklize::Bytes, MERKLIZE_LEAF_LENGTHS + 1> parts;
};
// NOLINTEND(readability-identifier-naming)

namespace merklize::c {

const merklize_options& or_defaults(const merklize_options* options);

HashFunction to_function(const char* name, const u8* key, const merklize_options& options,
                         Hash otherwise = Hash::blake3);
Scheme to_scheme(const merklize_scheme* described, const merklize_options* options);
Shape to_shape(const merklize_shape* matrices, std::size_t count, const merklize_options* options);
Commitment to_commitment(const merklize_commitment* described, const merklize_options* options);
Sources to_sources(const merklize_matrix* matrices, std::size_t count, RowForm form);
/// None for a null pointer.
Sources to_sources(const merklize_matrix* matrices, const merklize_plan& plan);

inline Buffer to_buffer(merklize_buffer buffer) { return {static_cast<u8*>(buffer.data), buffer.bytes}; }
ByteView to_host_bytes(const void* data, u64 bytes, std::string_view what);
/// Throws unless `to` has room.
void copy_out(ByteView bytes, merklize_buffer to, std::string_view what);

/// The leaves that an opening in host memory asks for.
std::vector<u64> shifted_positions(const merklize_opening& opening);

/// Gives nothing unless the lengths add up to exactly the bytes that there are.
std::optional<std::vector<Bytes>> cut_leaves(ByteView joined, Span<const u64> lengths);

merklize_proof* to_handle(const Proof& proof);
/// Gives nothing, and says why, if the parts are malformed.
std::optional<Proof> to_proof(const merklize_proof& handle, const Scheme& scheme, std::string& why_not);

}  // namespace merklize::c
