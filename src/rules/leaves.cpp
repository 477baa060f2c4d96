#include "rules/leaves.hpp"

#include <bit>

#include "rules/digests.hpp"
#include "rules/presets.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

constexpr u64 telling_zeros = 12;

}  // namespace

void check_position(u64 position, u64 leaves) {
  if (position >= leaves) refuse("there is no leaf ", position, " in a tree of ", leaves);
}

void check_row_length(const Scheme& scheme, u64 bytes) {
  const Preset& rules = preset(scheme.format);
  const HashInfo& hash = scheme.hash.info();
  if (scheme.prehashed && bytes != hash.digest_bytes)
    refuse("a prehashed leaf is one digest of ", hash.digest_bytes, " bytes, but one has ", bytes);
  if (bytes > max_leaf_bytes) refuse("a leaf may have at most ", max_leaf_bytes, " bytes");
  const u32 element_bytes = std::max<u32>(rules.element_bytes, hash.element_bytes);
  if ((bytes & (element_bytes - 1)) != 0) {
    refuse("under ", rules.element_bytes > hash.element_bytes ? rules.name : hash.name, " a row is whole elements of ",
           element_bytes, " bytes, but one has ", bytes);
  }
  if (scheme.partition_bytes > 0 && detail::ceil_div(bytes, scheme.partition_bytes) > max_partitions) {
    refuse("a partition size of ", scheme.partition_bytes, " cuts a row of ", bytes, " bytes into more than ",
           max_partitions, " pieces");
  }
}

void check_leaf(const Scheme& scheme, ByteView leaf) {
  check_row_length(scheme, leaf.size());
  const HostHasher hasher(scheme);
  if (scheme.prehashed && !hasher.are_digests(leaf))
    refuse("a prehashed leaf is no digest of ", scheme.hash.info().name, scheme.hash.mask ? " under this mask" : "");
  if (!hasher.is_row(leaf)) refuse("a leaf has a word that is no element of the field of ", scheme.hash.info().name);
}

bool may_confuse_pairs(const Scheme& scheme, u64 leaves) {
  return scheme.sorted_pairs && (scheme.is_subtree || !std::has_single_bit(leaves));
}

bool has_length_of_pair(const Scheme& scheme, u64 leaf_bytes) { return leaf_bytes == u64{2} * scheme.digest_bytes(); }

bool resembles_pair(const Scheme& scheme, ByteView leaf) {
  const auto begins_with_zeros = [](ByteView half) {
    return std::ranges::all_of(half.first(telling_zeros), [](u8 byte) { return byte == 0; });
  };
  return has_length_of_pair(scheme, leaf.size()) &&
         !(begins_with_zeros(leaf) && begins_with_zeros(leaf.last(leaf.size() / 2)));
}

void refuse_leaf_like_pair(const Scheme& scheme, u64 index) {
  refuse(
      "leaf ", index, " is two digests long (", 2 * scheme.digest_bytes(),
      " bytes) and could pass for an inner node, since pairs are sorted and the count is unknown or no power of two. "
      "Each half must begin with ",
      telling_zeros, " zero bytes, or else use the openzeppelin scheme, which hashes leaves twice");
}

}  // namespace merklize
