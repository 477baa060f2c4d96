#include "merklize/verify.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory_resource>
#include <utility>

#include "core/agreement.hpp"
#include "core/batch_proof.hpp"
#include "core/checks.hpp"
#include "core/climb.hpp"
#include "core/digests.hpp"

namespace merklize {
namespace {

/// A node whose digest follows from the proof, and one of the proof's leaves that lies under it.
struct Known {
  u64 index;
  ByteView leaf;
  Digest digest;
};

/// Throws InvalidArgument at the first fault in a proof.
class Verifier {
 public:
  Verifier(const Commitment& commitment, const Proof& proof, std::span<const MatrixShape> shape,
           const Geometry& geometry)
      : scheme_(commitment.scheme),
        rules_(scheme_.rules()),
        root_(commitment.root),
        proof_(proof),
        shape_(shape),
        geometry_(geometry) {}

  Claim run() {
    check_fields();
    known_.reserve(proof_.indices.size());
    for (std::size_t i = 0; i < proof_.indices.size(); ++i) add_leaf(proof_.indices[i], proof_.leaves[i]);
    if (rules_.has_proof_flags) {
      follow_flags();
    } else {
      follow_geometry();
    }
    if (!scheme_.sorts_pairs()) return Claim::positions;
    const bool depths_may_differ = rules_.has_proof_flags || !std::has_single_bit(geometry_.leaves);
    return scheme_.prehashed && depths_may_differ ? Claim::leaf_or_inner_node : Claim::membership;
  }

 private:
  void check_fields() const {
    if (proof_.format != scheme_.format) {
      refuse("the proof is for the ", preset(proof_.format).name, " scheme, but the verifier's is ", rules_.name);
    }
    if (proof_.hash != scheme_.hash.id) {
      refuse("the proof is for the hash ", info(proof_.hash).name, ", but the verifier's is ",
             info(scheme_.hash.id).name);
    }
    if (proof_.leaf_count != geometry_.leaves) {
      refuse("the proof is for ", proof_.leaf_count, " leaves, but the tree has ", geometry_.leaves);
    }
    if (proof_.indices.empty()) refuse("the proof opens no leaf");
    if (proof_.leaves.size() != proof_.indices.size()) {
      refuse("the proof has ", proof_.indices.size(), " indices but ", proof_.leaves.size(), " leaves");
    }
    if (proof_.proof_flags && !rules_.has_proof_flags) refuse("a ", rules_.name, " proof has no proof_flags");
    if (proof_.batch_proof.has_value() != rules_.has_batch_proof) {
      refuse("a ", rules_.name, " proof ", rules_.has_batch_proof ? "needs a" : "has no", " batch_proof");
    }
  }

  [[nodiscard]] u64 expected_bytes(u64 index) const {
    if (scheme_.prehashed) return size_;
    if (shape_[0].row_bytes == any_length) return any_length;
    u64 bytes = 0;
    for (const MatrixShape& matrix : shape_) bytes += matrix.bytes_of(index);
    return bytes;
  }

  void add_leaf(u64 index, ByteView leaf) {
    check_position(index, geometry_.leaves);
    if (const u64 expected = expected_bytes(index); expected != any_length && leaf.size() != expected) {
      refuse("leaf ", index, " has ", leaf.size(), " bytes, not ", expected);
    }
    if (leaf.size() > max_leaf_bytes) refuse("leaf ", index, " has more than ", max_leaf_bytes, " bytes");
    check_leaf_length(scheme_, geometry_.leaves, leaf.size());
    known_.push_back({index, leaf, rows_digest(leaf, 0).value_or(Digest{})});
  }

  /// The digest of the rows in `leaf` that enter the tree at `layer`, if any do.
  [[nodiscard]] std::optional<Digest> rows_digest(ByteView leaf, unsigned layer) const {
    if (shape_.size() == 1) return layer == 0 ? std::optional(leaf_digest(scheme_, leaf)) : std::nullopt;
    std::vector<std::pair<u64, ByteView>> rows;
    ByteView rest = leaf;
    for (const MatrixShape& matrix : shape_) {
      if (rules_.matrices != Matrices::injected || matrix.rows == geometry_.nodes(layer)) {
        rows.emplace_back(matrix.rows, rest.first(matrix.row_bytes));
      }
      rest = rest.subspan(matrix.row_bytes);
    }
    if (rows.empty()) return std::nullopt;
    std::ranges::sort(rows, {}, [](const auto& row) { return std::pair(row.first, row.second.data()); });
    Bytes joined;
    for (const auto& [height, row] : rows) joined.insert(joined.end(), row.begin(), row.end());
    return leaf_digest(scheme_, joined);
  }

  /// Sorts the leaves and drops repeats, which must agree.
  void put_in_order() {
    std::ranges::sort(known_, {}, &Known::index);
    check_repeats<Known>(known_);
    known_.erase(std::ranges::unique(known_, {}, &Known::index).begin(), known_.end());
  }

  const u8* next_sibling() {
    if (proof_.siblings.size() - siblings_used_ < size_) refuse("the proof has too few siblings");
    return &proof_.siblings[std::exchange(siblings_used_, siblings_used_ + size_)];
  }

  void check_no_sibling_left() const {
    if (siblings_used_ != proof_.siblings.size()) refuse("the proof has too many siblings");
  }

  [[nodiscard]] bool matches(const Digest& digest, u64 cap_index) const {
    return std::ranges::equal(ByteView(digest).first(size_), root_.subspan(cap_index * size_, size_));
  }

  void meet(Known& node, const Meeting& meeting, unsigned layer) {
    if (meeting.partner == Partner::none) return;
    const u8* other = meeting.partner == Partner::known ? known_[meeting.at + 1].digest.data() : next_sibling();
    if ((node.index ^ 1) == geometry_.nodes(layer) && to_digest({other, size_}) != Digest{}) {
      refuse("the padding of layer ", layer, " is not zero");
    }
    const bool is_left = node.index % 2 == 0;
    node.digest = node_digest(scheme_, is_left ? node.digest.data() : other, is_left ? other : node.digest.data());
    if (rules_.matrices != Matrices::injected) return;
    if (const auto rows = rows_digest(node.leaf, layer + 1))
      node.digest = node_digest(scheme_, node.digest.data(), rows->data());
  }

  void follow_geometry() {
    put_in_order();
    check_shared_rows<Known>(rules_.matrices, geometry_.leaves, shape_, known_);
    std::vector<u64> indices;
    if (rules_.has_batch_proof) std::ranges::transform(known_, std::back_inserter(indices), &Known::index);

    for (unsigned layer = 0; layer < geometry_.top; ++layer) {
      climb(geometry_, layer, known_, [&](Known& node, const Meeting& meeting) { meet(node, meeting, layer); });
    }
    check_no_sibling_left();
    for (const Known& node : known_) {
      if (!matches(rules_.seals_count ? sealed_root(scheme_, geometry_.leaves, node.digest.data()) : node.digest,
                   node.index))
        refuse("the leaves and siblings do not lead to the root");
    }
    if (rules_.has_batch_proof &&
        proof_.batch_proof != serialise_batch_proof(geometry_, indices, proof_.siblings, scheme_.digest_bytes())) {
      refuse("batch_proof is not the serialisation of the siblings");
    }
  }

  /// Hashes the front of a queue of nodes onto its back, as OpenZeppelin's contract does.
  bool flags_lead_to_root() {
    const std::size_t siblings = proof_.siblings.size() / size_;
    const std::size_t hashings = proof_.proof_flags ? proof_.proof_flags->size() : siblings;
    if (known_.size() + siblings != hashings + 1) return false;
    std::pmr::vector<Known> queue(known_, &pool_);
    std::size_t front = 0;
    siblings_used_ = 0;
    for (std::size_t i = 0; i < hashings; ++i) {
      const bool both_queued = proof_.proof_flags && (*proof_.proof_flags)[i];
      // The queue is a ring: it only shrinks, and by the count above it ends with one node.
      const std::size_t waiting = queue.size() + i - front;
      if (both_queued ? waiting < 2 : siblings_used_ == siblings * size_) return false;
      const u8* first = queue[front++ % queue.size()].digest.data();
      const u8* second = both_queued ? queue[front++ % queue.size()].digest.data() : next_sibling();
      queue[i % queue.size()].digest = node_digest(scheme_, first, second);
    }
    check_no_sibling_left();
    return matches(queue[front % queue.size()].digest, 0);
  }

  /// Indices are only hints here, so the leaves count in the order listed, or else in the order hinted.
  void follow_flags() {
    if (flags_lead_to_root()) return;
    put_in_order();
    if (!flags_lead_to_root()) refuse("the leaves, siblings and proof_flags do not lead to the root");
  }

  const Scheme& scheme_;
  const Preset& rules_;
  ByteView root_;
  const Proof& proof_;
  std::span<const MatrixShape> shape_;
  Geometry geometry_;
  u64 size_ = scheme_.digest_bytes();
  u64 siblings_used_ = 0;
  alignas(Known) std::array<std::byte, 32 * sizeof(Known)> stack_memory_;
  std::pmr::monotonic_buffer_resource pool_{stack_memory_.data(), stack_memory_.size()};
  std::pmr::vector<Known> known_{&pool_};
};

void check_commitment(const Commitment& commitment) {
  check_scheme(commitment.scheme);
  const Preset& rules = commitment.scheme.rules();
  const Shape& shape = commitment.shape;
  if (rules.needs == Needs::count && shape.empty()) {
    refuse("a ", rules.name, " root does not fix the number of leaves, so the verifier must be given it");
  }
  if (rules.needs == Needs::shape && (shape.empty() || shape[0].row_bytes == any_length)) {
    refuse("a ", rules.name,
           " root does not fix the shape, so the verifier must be given each matrix's rows and row size");
  }
}

void check_root(const Commitment& commitment, u64 digests) {
  const u64 size = commitment.scheme.digest_bytes();
  if (commitment.root.size() % size != 0 || commitment.root.size() / size != digests) {
    refuse("the root must be ", digests, digests == 1 ? " digest" : " digests", " of ", size, " bytes, but it has ",
           commitment.root.size(), " bytes");
  }
}

}  // namespace

Verdict verify(const Commitment& commitment, const Proof& proof) {
  check_commitment(commitment);
  if (commitment.scheme.cap_height == 0) check_root(commitment, 1);
  // Where the scheme needs no count, the proof's stands in: it is sealed in the root, or is only a hint.
  const MatrixShape claimed{proof.leaf_count};
  const auto shape = commitment.shape.empty() ? std::span(&claimed, 1) : std::span(commitment.shape);
  Geometry geometry;
  try {
    geometry = geometry_of(commitment.scheme, shape);
  } catch (const InvalidArgument& error) {
    return {Claim::nothing, concat("no tree has this shape: ", error.what())};
  }
  if (geometry.leaves == 0) return {Claim::nothing, "a tree of no leaves proves nothing"};
  check_root(commitment, geometry.padded_nodes(geometry.top));
  if (static_cast<std::size_t>(proof.format) >= all_presets.size() ||
      static_cast<std::size_t>(proof.hash) >= all_hashes.size()) {
    return {Claim::nothing, "the proof is for an unknown scheme or hash"};
  }
  try {
    return {Verifier(commitment, proof, shape, geometry).run(), {}};
  } catch (const InvalidArgument& fault) {
    return {Claim::nothing, fault.what()};
  }
}

}  // namespace merklize
