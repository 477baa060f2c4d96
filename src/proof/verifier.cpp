#include "proof/verifier.hpp"

#include <bit>

#include "proof/climb.hpp"
#include "rules/leaves.hpp"
#include "rules/shape.hpp"

namespace merklize {
namespace {

/// The rows of a shorter matrix, which hashing alone does not see to: an injected row is hashed once for all its
/// leaves, and a dishonest builder can give each lifted leaf its own. The leaves ascend, and fit the shape.
void check_shared_rows(Matrices kind, u64 leaves, Span<const MatrixShape> shape, Span<const Known> opened) {
  u64 offset = 0;
  for (const MatrixShape& matrix : shape) {
    const u64 start = std::exchange(offset, offset + matrix.row_bytes);
    if (matrix.rows == leaves) continue;
    const auto row_of = [&](const Known& one) { return opened_row(kind, leaves, matrix.rows, one.index); };
    const auto bytes_of = [&](const Known& one) { return one.leaf.subspan(start, matrix.row_bytes); };
    // In order, a leaf's row is that of the last leaf that took an even row, or an odd one, or it is new.
    std::array<const Known*, 2> last{};
    for (const Known& one : opened) {
      const Known* other = std::exchange(last[row_of(one) % 2], &one);
      if (other != nullptr && row_of(*other) == row_of(one) && !std::ranges::equal(bytes_of(*other), bytes_of(one)))
        refuse("leaves ", other->index, " and ", one.index, " disagree on a row that they share");
    }
  }
}

}  // namespace

Verifier::Verifier(const Commitment& commitment, Span<const MatrixShape> shape, const Geometry& geometry,
                   std::size_t leaves)
    : scheme_(commitment.scheme), root_(commitment.root), shape_(shape), geometry_(geometry) {
  if (leaves == 0) refuse("the proof opens no leaf");
  if (!hasher_.are_digests(root_)) refuse("the root is no digest that this hash can give");
  known_.reserve(leaves);
}

void Verifier::check_digests(ByteView siblings) const {
  if (!hasher_.are_digests(siblings)) refuse("a sibling is no digest that this hash can give");
}

void Verifier::add_leaf(u64 index, ByteView leaf, ByteView path) {
  check_position(index, geometry_.leaves);
  const u64 expected = scheme_.prehashed ? size_ : leaf_length(shape_, index);
  if (expected != any_length && leaf.size() != expected)
    refuse("leaf ", index, " has ", leaf.size(), " bytes, not ", expected);
  check_leaf(scheme_, leaf);
  if (may_confuse_pairs(scheme_, geometry_.leaves) && resembles_pair(scheme_, leaf))
    refuse_leaf_like_pair(scheme_, index);
  known_.push_back({index, leaf, path, rows_digest(leaf, 0).value_or(Digest{})});
}

std::optional<Digest> Verifier::rows_digest(ByteView leaf, unsigned layer) const {
  if (shape_.size() == 1)
    return layer == 0 ? std::optional(hasher_.leaf(leaf_rule(scheme_, leaf.size()), leaf)) : std::nullopt;
  std::vector<std::pair<u64, ByteView>> rows;
  ByteView rest = leaf;
  for (const MatrixShape& matrix : shape_) {
    if (matrices_ != Matrices::injected || matrix.rows == geometry_.nodes(layer))
      rows.emplace_back(matrix.rows, rest.first(matrix.row_bytes));
    rest = rest.subspan(matrix.row_bytes);
  }
  if (rows.empty()) return std::nullopt;
  std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(row.first, row.second.data()); });
  Bytes joined;
  for (const auto& [height, row] : rows) joined.insert(joined.end(), row.begin(), row.end());
  return hasher_.leaf(leaf_rule(scheme_, joined.size()), joined);
}

Span<const Known> Verifier::put_in_order() {
  std::ranges::sort(known_, {}, &Known::index);
  for (std::size_t i = 1; i < known_.size(); ++i) {
    const Known& before = known_[i - 1];
    const Known& one = known_[i];
    if (one.index == before.index &&
        !(std::ranges::equal(one.leaf, before.leaf) && std::ranges::equal(one.path, before.path)))
      refuse("leaf ", one.index, " is given twice, with different values");
  }
  known_.erase(std::ranges::unique(known_, {}, &Known::index).begin(), known_.end());
  check_shared_rows(matrices_, geometry_.leaves, shape_, known_);
  return known_;
}

void Verifier::pair_with(Known& node, const u8* partner, unsigned layer) {
  if (geometry_.odd_node == OddNode::padded && (node.index ^ 1) == geometry_.nodes(layer) &&
      to_digest({partner, size_}) != Digest{}) {
    refuse("the padding of layer ", layer, " is not zero");
  }
  const bool is_left = node.index % 2 == 0;
  const u8* left = is_left ? node.digest.data() : partner;
  const u8* right = is_left ? partner : node.digest.data();
  if (known_.size() == 1) {
    node.digest = hasher_.node(left, right);
    inject_rows(node, layer + 1);
    return;
  }
  node.pair = pair_count_++;
  copy_digest(left, size_, &pairs_[2 * *node.pair * size_]);
  copy_digest(right, size_, &pairs_[(2 * *node.pair + 1) * size_]);
}

void Verifier::hash_pairs(unsigned layer) {
  if (pair_count_ == 0) return;
  u8* parents = pairs_.data();
  pair_hasher_(parents, parents + size_, 2 * size_, std::exchange(pair_count_, 0), parents);
  for (Known& node : known_) {
    if (!node.pair) continue;
    copy_digest(parents + *node.pair * size_, size_, node.digest.data());
    node.pair.reset();
    inject_rows(node, layer);
  }
}

void Verifier::inject_rows(Known& node, unsigned layer) const {
  if (matrices_ != Matrices::injected) return;
  if (const auto rows = rows_digest(node.leaf, layer)) node.digest = hasher_.node(node.digest.data(), rows->data());
}

bool Verifier::matches(const Digest& digest, u64 cap_index) const {
  return std::ranges::equal(ByteView(digest).first(size_), root_.subspan(cap_index * size_, size_));
}

template <class Siblings>
void Verifier::climb_to_root(Siblings siblings) {
  pairs_.resize(known_.size() * 2 * size_);
  for (unsigned layer = 0; layer < geometry_.top; ++layer) {
    climb(geometry_, layer, known_, [&](Known& node, const Meeting& meeting) {
      if (meeting.partner == Partner::none) {
        siblings.pass_alone(node, layer);
      } else if (meeting.partner == Partner::known) {
        siblings.pass_together(node, known_[meeting.at + 1], layer);
        pair_with(node, known_[meeting.at + 1].digest.data(), layer);
      } else {
        pair_with(node, siblings.take(node, layer), layer);
      }
    });
    hash_pairs(layer + 1);
  }
  siblings.check_none_left();
  for (const Known& node : known_) {
    if (!matches(seals_count(scheme_) ? hasher_.seal(true, geometry_.leaves, node.digest.data()) : node.digest,
                 node.index))
      refuse("the leaves and siblings do not lead to the root");
  }
}

template void Verifier::climb_to_root(PackedSiblings);
template void Verifier::climb_to_root(WholePaths);

bool Verifier::flags_lead_to_root(ByteView siblings, const std::optional<std::vector<bool>>& flags) {
  std::size_t siblings_left = siblings.size() / size_;
  const std::size_t hashings = flags ? flags->size() : siblings_left;
  if (known_.size() + siblings_left != hashings + 1) return false;
  PackedSiblings packed(siblings, size_);
  std::pmr::vector<Known> queue(known_, &pool_);
  std::size_t front = 0;
  for (std::size_t i = 0; i < hashings; ++i) {
    const bool both_queued = flags && (*flags)[i];
    // The queue is a ring: it only shrinks, and by the count above it ends with one node.
    const std::size_t waiting = queue.size() + i - front;
    if (both_queued ? waiting < 2 : siblings_left-- == 0) return false;
    const Known& first = queue[front++ % queue.size()];
    const u8* second = both_queued ? queue[front++ % queue.size()].digest.data() : packed.take(first, 0);
    queue[i % queue.size()].digest = hasher_.node(first.digest.data(), second);
  }
  packed.check_none_left();
  return matches(queue[front % queue.size()].digest, 0);
}

Claim Verifier::claim() const {
  if (!scheme_.sorts_pairs()) return Claim::positions;
  const bool depths_may_differ = scheme_.rules().has_hints || may_confuse_pairs(scheme_, geometry_.leaves);
  return scheme_.prehashed && depths_may_differ ? Claim::leaf_or_inner_node : Claim::membership;
}

}  // namespace merklize
