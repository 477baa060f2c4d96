// The rules of a tree, on which builder and verifier must agree. docs/schemes.md defines each byte for byte.
#pragma once

#include <optional>
#include <string_view>

#include "merklize/geometry.hpp"
#include "merklize/hash.hpp"

namespace merklize {

enum class Format : u8 { counted, plain, plonky3, winterfell, stwo, openzeppelin, rfc6962 };

/// What one tree may hold.
enum class Matrices : u8 {
  one,
  equally_tall,
  injected,  ///< a shorter matrix joins the layer that has as many nodes as it has rows
  lifted,    ///< a shorter matrix repeats its rows in pairs, to reach every leaf
};

/// What a verifier needs from a trusted source, besides the root.
enum class Needs : u8 { nothing, count, shape };

/// What a caller may want to know of a format.
struct FormatInfo {
  Format format;
  /// In files and on the command line.
  std::string_view name;
  Needs needs;
  Matrices matrices;
  bool takes_cap;
  /// Whether a Stream can build it.
  bool streams;
  /// Whether a proof's indices and count are only hints.
  bool has_hints;
};

/// In the order of their enumerators.
extern const Span<const FormatInfo> all_formats;

const FormatInfo& info(Format format);
std::optional<Format> format_named(std::string_view name);

/// BLAKE3 where the format allows it, and otherwise its only hash.
Hash default_hash(Format format);

/// The order of a tree's leaves. It matters to a builder, and not to a verifier.
enum class LeafOrder : u8 {
  unstated,   ///< as given, except that a builder refuses it under `openzeppelin`, where either order is in use
  as_given,   ///< as OpenZeppelin's library does with `sortLeaves: false`
  by_digest,  ///< as its `StandardMerkleTree.of` does by default. cpu::Tree sorts, and `cpu::sort_leaves` serves
              ///< others.
};

struct Scheme {
  Format format = Format::counted;
  HashFunction hash = {};
  /// The leaves are digests already, and are layer 0 as they stand.
  bool prehashed = false;
  /// Commit to the layer this far below the root, in place of the root.
  unsigned cap_height = 0;
  /// Hash the smaller child first. Proofs then show membership, but no position.
  bool sorted_pairs = false;
  /// Winterfell's partition size. Zero, or the row's own size, hashes a row whole.
  u64 partition_bytes = 0;
  /// Stwo's height: the tree has 2^lift leaves. By default, as many as the tallest matrix has rows.
  std::optional<unsigned> lift = {};
  LeafOrder leaf_order = LeafOrder::unstated;
  /// Set by `unsealed()` where pairs are sorted: the whole tree's count is unknown, so no leaf may resemble a pair.
  bool is_subtree = false;

  static Scheme counted(const HashFunction& hash = {}) { return {Format::counted, hash}; }
  static Scheme plain(const HashFunction& hash = {}, unsigned cap_height = 0) {
    return {Format::plain, hash, false, cap_height};
  }
  static Scheme plonky3(const HashFunction& hash = {}, unsigned cap_height = 0) {
    return {Format::plonky3, hash, false, cap_height};
  }
  static Scheme winterfell(Hash hash = Hash::blake3, u64 partition_bytes = 0) {
    return {Format::winterfell, hash, false, 0, false, partition_bytes};
  }
  static Scheme stwo(std::optional<unsigned> lift = {}) {
    return {Format::stwo, Hash::blake2s_256, false, 0, false, 0, lift};
  }
  static Scheme openzeppelin(LeafOrder order) {
    return Scheme{Format::openzeppelin, Hash::keccak256}.with_leaves(order);
  }
  static Scheme rfc6962() { return {Format::rfc6962, Hash::sha256}; }

  [[nodiscard]] Scheme with_prehashed_leaves() const;
  [[nodiscard]] Scheme with_sorted_pairs() const;
  [[nodiscard]] Scheme with_leaves(LeafOrder order) const;
  /// The rules for a subtree: the same leaves and nodes, with no seal and no cap.
  [[nodiscard]] Scheme unsealed() const;

  [[nodiscard]] const FormatInfo& rules() const { return info(format); }
  [[nodiscard]] unsigned digest_bytes() const { return hash.digest_bytes(); }
  /// By the option, or by the format itself.
  [[nodiscard]] bool sorts_pairs() const;

  friend bool operator==(const Scheme& a, const Scheme& b);
  friend bool operator!=(const Scheme& a, const Scheme& b) { return !(a == b); }
};

/// Throws unless the format takes this hash and these options.
void check_scheme(const Scheme& scheme);

/// The digest that a leaf has in layer 0, and the parent of two digests, on this thread.
Bytes leaf_digest(const Scheme& scheme, ByteView leaf);
Bytes node_digest(const Scheme& scheme, ByteView left, ByteView right);

}  // namespace merklize
