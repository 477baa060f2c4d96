#include "proof/batch_proof.hpp"

#include <vector>

#include "proof/climb.hpp"

namespace merklize {
namespace {

/// The count of bytes shows as the lowest set bit. No list is long enough for the nine-byte form.
void append_varint(Bytes& to, u64 value) {
  unsigned bytes = 1;
  while (value >> (7 * bytes) != 0) ++bytes;
  const u64 encoded = (2 * value + 1) << (bytes - 1);
  for (unsigned i = 0; i < bytes; ++i) to.push_back(static_cast<u8>(encoded >> (8 * i)));
}

}  // namespace

Bytes serialise_batch_proof(const Geometry& geometry, Span<const u64> indices, ByteView siblings,
                            unsigned digest_bytes) {
  std::vector<Place> known;
  for (const u64 index : indices) known.push_back({index});
  std::vector<Bytes> lists(known.size());
  for (unsigned layer = 0; layer < geometry.top; ++layer) {
    climb(geometry, layer, known, [&](const Place&, const Meeting& meeting) {
      if (meeting.partner != Partner::sibling) return;
      Bytes& list = lists[layer == 0 ? meeting.parent_at : meeting.at];
      list.insert(list.end(), siblings.begin(), siblings.begin() + digest_bytes);
      siblings = siblings.subspan(digest_bytes);
    });
    if (layer == 0) lists.resize(known.size());
  }

  Bytes serialised{static_cast<u8>(geometry.top)};
  append_varint(serialised, lists.size());
  for (const Bytes& list : lists) {
    append_varint(serialised, list.size() / digest_bytes);
    serialised.insert(serialised.end(), list.begin(), list.end());
  }
  return serialised;
}

}  // namespace merklize
