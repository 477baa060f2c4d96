#include "rules/digests.hpp"

#include "merklize/shape.hpp"
#include "rules/hashes.hpp"
#include "rules/presets.hpp"
#include "support/message.hpp"

namespace merklize {

detail::LeafRule leaf_rule(const Scheme& scheme, u64 row_bytes) {
  using enum detail::LeafRule::Kind;
  const LeafForm form = preset(scheme.format).leaf;
  if (scheme.prehashed) return {prehashed};
  if (form == LeafForm::tagged) return {tagged};
  if (form == LeafForm::twice || scheme.partition_bytes > row_bytes) return {twice};
  if (scheme.partition_bytes == 0 || scheme.partition_bytes == row_bytes) return {whole};
  return {in_pieces, static_cast<u32>(scheme.partition_bytes)};
}

detail::NodeRule node_rule(const Scheme& scheme) {
  return scheme.sorted_pairs ? detail::NodeRule::sorted : preset(scheme.format).node;
}

bool seals_count(const Scheme& scheme) { return preset(scheme.format).root == RootForm::sealed; }

HostHasher::HostHasher(const HashFunction& function, detail::NodeRule rule)
    : function_(function), table_(host_table_of(function)), rule_(rule) {}

Digest HostHasher::leaf(const detail::LeafRule& rule, ByteView leaf) const {
  if (rule.kind == detail::LeafRule::Kind::prehashed) return to_digest(leaf);
  Digest digest{};
  table_.leaf(function_, rule, leaf, digest.data());
  return digest;
}

Digest HostHasher::seal(bool with_count, u64 leaves, const u8* top) const {
  const detail::Seal seal = detail::make_seal(with_count, leaves, top, function_.digest_bytes());
  return leaf({}, {&seal.message[0], seal.bytes});
}

bool HostHasher::is_row(ByteView row) const {
  return table_.is_canonical == nullptr || table_.is_canonical(row.data(), row.size());
}

bool HostHasher::are_digests(ByteView digests) const {
  if (table_.is_canonical == nullptr && !function_.mask) return true;
  const u64 size = function_.digest_bytes();
  const Mask mask = function_.mask.value_or(Mask::first(size));
  for (u64 at = 0; at + size <= digests.size(); at += size) {
    const ByteView digest = digests.subspan(at, size);
    const ByteView masked = digest.subspan(mask.end == Mask::End::first ? mask.kept_bytes : 0, size - mask.kept_bytes);
    if (!is_row(digest) || std::ranges::any_of(masked, [](u8 byte) { return byte != 0; })) return false;
  }
  return true;
}

Bytes leaf_digest(const Scheme& scheme, ByteView leaf) {
  check_scheme(scheme);
  check_leaf(scheme, leaf);
  const Digest digest = HostHasher(scheme).leaf(leaf_rule(scheme, leaf.size()), leaf);
  return {digest.begin(), digest.begin() + scheme.digest_bytes()};
}

Bytes node_digest(const Scheme& scheme, ByteView left, ByteView right) {
  check_scheme(scheme);
  const unsigned size = scheme.digest_bytes();
  if (left.size() != size || right.size() != size)
    refuse("a child is one digest of ", size, " bytes, but these have ", left.size(), " and ", right.size());
  const Digest digest = HostHasher(scheme).node(left.data(), right.data());
  return {digest.begin(), digest.begin() + size};
}

}  // namespace merklize
