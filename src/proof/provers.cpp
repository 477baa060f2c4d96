#include "merklize/provers.hpp"

#include <bit>

#include "lanes/pairs.hpp"
#include "merklize/verify.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

Bytes fold_cap(const Scheme& scheme, Bytes layer) {
  const u64 size = scheme.digest_bytes();
  const cpu::PairHasher hash_pairs(scheme.hash, node_rule(scheme));
  for (; layer.size() > size; layer.resize(layer.size() / 2))
    hash_pairs(layer.data(), &layer[size], 2 * size, layer.size() / size / 2, layer.data());
  return layer;
}

void append_montgomery_word(Bytes& row, u64 value, u32 modulus) {
  const u64 word = (value % modulus << 32) % modulus;
  for (unsigned shift = 0; shift < 32; shift += 8) row.push_back(static_cast<u8>(word >> shift));
}

}  // namespace

Bytes root_of_cap(const Commitment& commitment) {
  check_commitment(commitment);
  const u64 digest_bytes = commitment.scheme.digest_bytes();
  const u64 size = commitment.root.size();
  if (size % digest_bytes != 0 || !std::has_single_bit(size / digest_bytes))
    refuse("a cap is a power of two of digests, not ", size, " bytes");
  return fold_cap(commitment.scheme, commitment.root);
}

Bytes sp1_commitment(const Commitment& commitment) {
  const Scheme& scheme = commitment.scheme;
  const HashInfo& facts = scheme.hash.info();
  if (facts.modulus == 0) refuse("SP1's commitment needs a hash over a field, not ", facts.name);
  if (scheme.cap_height > 0) refuse("SP1's commitment takes a root, not a cap");
  check_commitment(commitment);
  const Geometry geometry = geometry_of(scheme, commitment.shape);
  if (!std::has_single_bit(geometry.leaves)) refuse("SP1 commits to a power of two of rows, not ", geometry.leaves);

  u64 columns = 0;
  for (const MatrixShape& matrix : commitment.shape) {
    if (matrix.rows != geometry.leaves)
      refuse("SP1's matrices are equally tall, but one has ", geometry.leaves, " rows and another ", matrix.rows);
    columns += matrix.row_bytes / facts.element_bytes;
  }
  Bytes row;
  append_montgomery_word(row, geometry.top, facts.modulus);
  append_montgomery_word(row, columns, facts.modulus);
  return node_digest(scheme, commitment.root, leaf_digest(scheme, row));
}

}  // namespace merklize
