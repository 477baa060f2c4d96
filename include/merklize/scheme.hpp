// The rules of a tree, on which builder and verifier must agree. docs/schemes.md defines each byte for byte.
#pragma once

#include <array>
#include <initializer_list>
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

/// How a cap that is taller than the tree is taken.
enum class Caps : u8 { none, exact, clamped };

/// A format as a choice of rules. Builders and verifier read these, and never ask which format it is.
struct Preset {
  Format format;
  std::string_view name;
  u32 hashes;  ///< bit i is set if Hash i is allowed
  Needs needs;
  Matrices matrices = Matrices::one;
  OddNode odd_node = OddNode::promoted;
  Caps caps = Caps::none;
  u8 min_leaves = 1;
  u8 element_bytes = 1;  ///< every row is a multiple of this
  bool power_of_two = false;
  bool takes_key = false;
  bool takes_prehashed = true;
  bool takes_sorted_pairs = false;
  bool takes_partitions = false;
  bool seals_count = false;      ///< the root is H("merklize" || count || top)
  bool tags = false;             ///< leaves are hashed after a byte 0, and pairs after a byte 1
  bool rehashes_leaves = false;  ///< a leaf's digest is H(H(leaf))
  bool has_proof_flags = false;  ///< pairs are always sorted, and a proof says how to pair its nodes
  bool has_batch_proof = false;

  [[nodiscard]] constexpr bool allows(Hash hash) const { return (hashes >> static_cast<unsigned>(hash) & 1) != 0; }

  /// Whether a tree can be built a range of leaves at a time: in a stream, or in shards.
  [[nodiscard]] constexpr bool splits() const { return odd_node == OddNode::promoted && !power_of_two; }
};

constexpr u32 hash_set(std::initializer_list<Hash> hashes) {
  u32 bits = 0;
  for (const Hash hash : hashes) bits |= 1U << static_cast<unsigned>(hash);
  return bits;
}

/// The hashes that bind the length of a message.
inline constexpr u32 general_hashes = ~hash_set({Hash::keccak_u64});

// clang-format off
inline constexpr std::array all_presets = {
    Preset{.format = Format::counted, .name = "counted", .hashes = general_hashes, .needs = Needs::nothing,
           .matrices = Matrices::equally_tall, .min_leaves = 0, .takes_key = true, .seals_count = true},
    Preset{.format = Format::plain, .name = "plain", .hashes = general_hashes, .needs = Needs::count,
           .matrices = Matrices::equally_tall, .caps = Caps::exact, .takes_key = true, .takes_sorted_pairs = true},
    Preset{.format = Format::plonky3, .name = "plonky3",
           .hashes = hash_set({Hash::blake3, Hash::keccak256, Hash::keccak_u64}), .needs = Needs::shape,
           .matrices = Matrices::injected, .odd_node = OddNode::padded, .caps = Caps::clamped,
           .takes_prehashed = false},
    Preset{.format = Format::winterfell, .name = "winterfell",
           .hashes = hash_set({Hash::blake3, Hash::blake3_192, Hash::sha3_256}), .needs = Needs::shape,
           .min_leaves = 2, .power_of_two = true, .takes_partitions = true, .has_batch_proof = true},
    Preset{.format = Format::stwo, .name = "stwo", .hashes = hash_set({Hash::blake2s_256}), .needs = Needs::shape,
           .matrices = Matrices::lifted, .min_leaves = 2, .element_bytes = 4, .power_of_two = true,
           .takes_prehashed = false},
    Preset{.format = Format::openzeppelin, .name = "openzeppelin", .hashes = hash_set({Hash::keccak256}),
           .needs = Needs::nothing, .odd_node = OddNode::none_above_leaves, .rehashes_leaves = true,
           .has_proof_flags = true},
    Preset{.format = Format::rfc6962, .name = "rfc6962", .hashes = hash_set({Hash::sha256}), .needs = Needs::count,
           .min_leaves = 0, .tags = true},
};
// clang-format on

constexpr const Preset& preset(Format format) { return all_presets.at(static_cast<std::size_t>(format)); }
std::optional<Format> format_named(std::string_view name);

/// BLAKE3 where the format allows it, and otherwise its only hash.
Hash default_hash(Format format);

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

  static Scheme counted(const HashFunction& hash = {}) { return {.format = Format::counted, .hash = hash}; }
  static Scheme plain(const HashFunction& hash = {}, unsigned cap_height = 0) {
    return {.format = Format::plain, .hash = hash, .cap_height = cap_height};
  }
  static Scheme plonky3(Hash hash = Hash::blake3, unsigned cap_height = 0) {
    return {.format = Format::plonky3, .hash = hash, .cap_height = cap_height};
  }
  static Scheme winterfell(Hash hash = Hash::blake3, u64 partition_bytes = 0) {
    return {.format = Format::winterfell, .hash = hash, .partition_bytes = partition_bytes};
  }
  static Scheme stwo(std::optional<unsigned> lift = {}) {
    return {.format = Format::stwo, .hash = Hash::blake2s_256, .lift = lift};
  }
  /// Takes the leaves in the order given. OpenZeppelin's library sorts them by digest first, unless told not to.
  static Scheme openzeppelin() { return {.format = Format::openzeppelin, .hash = Hash::keccak256}; }
  static Scheme rfc6962() { return {.format = Format::rfc6962, .hash = Hash::sha256}; }

  [[nodiscard]] Scheme with_prehashed_leaves() const;
  [[nodiscard]] Scheme with_sorted_pairs() const;
  /// The rules for a subtree: the same leaves and nodes, with no seal and no cap.
  [[nodiscard]] Scheme unsealed() const;

  [[nodiscard]] const Preset& rules() const { return preset(format); }
  [[nodiscard]] unsigned digest_bytes() const { return hash.digest_bytes(); }
  [[nodiscard]] bool sorts_pairs() const { return sorted_pairs || rules().has_proof_flags; }

  bool operator==(const Scheme&) const = default;
};

/// Throws unless the format takes this hash and these options.
void check_scheme(const Scheme& scheme);

}  // namespace merklize
