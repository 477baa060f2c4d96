// Each format as a choice of rules. Builders and verifier read these, and never ask which format it is.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>

#include "merklize/detail/rules.hpp"
#include "merklize/scheme.hpp"

namespace merklize {

/// A set of enumerators whose values are under 32.
template <class Enum>
class Set {
 public:
  constexpr Set(std::initializer_list<Enum> members) {
    for (const Enum member : members) bits_ |= 1U << static_cast<unsigned>(member);
  }

  [[nodiscard]] constexpr bool has(Enum member) const {
    return static_cast<unsigned>(member) < 32 && (bits_ >> static_cast<unsigned>(member) & 1) != 0;
  }

 private:
  u32 bits_ = 0;
};

/// Which hashes a format takes besides those that it lists.
enum class OtherHashes : u8 { none, users, any_that_binds_length };

enum class Counts : u8 { any, at_least_one, power_of_two_from_two };

enum class LeafForm : u8 {
  whole,
  tagged,       ///< hashed after a byte 0
  twice,        ///< H(H(leaf))
  partitioned,  ///< whole, or in pieces if the scheme has a partition size
};

enum class RootForm : u8 {
  top,
  sealed,       ///< H("merklize" || count || top)
  exact_cap,    ///< the top or a cap, which may not be taller than the tree
  clamped_cap,  ///< the top or a cap; one that is too tall means the leaves
};

enum class ProofForm : u8 {
  siblings,
  flags,  ///< flags say how the nodes pair up, and indices and the count are only hints
  batch,  ///< the siblings come a second time, as Winterfell serialises them
};

/// The options that follow from none of the forms.
enum class Option : u8 { key, mask, prehashed, sorted_pairs, sorted_leaves };

struct Preset {
  Format format;
  std::string_view name;
  Set<Hash> hashes;
  OtherHashes other_hashes = OtherHashes::none;
  Needs needs;
  Matrices matrices = Matrices::one;
  Counts counts = Counts::at_least_one;
  OddNode odd_node = OddNode::promoted;
  LeafForm leaf = LeafForm::whole;
  detail::NodeRule node = detail::NodeRule::ordered;
  RootForm root = RootForm::top;
  ProofForm proof = ProofForm::siblings;
  Set<Option> options;
  /// Every row is a multiple of this.
  u8 element_bytes = 1;

  [[nodiscard]] constexpr bool allows(const HashInfo& hash) const {
    if (other_hashes == OtherHashes::any_that_binds_length) return hash.binds_length;
    return hashes.has(hash.hash) || (other_hashes == OtherHashes::users && hash.hash == Hash::user);
  }

  [[nodiscard]] constexpr bool takes_cap() const {
    return root == RootForm::exact_cap || root == RootForm::clamped_cap;
  }
  [[nodiscard]] constexpr bool has_shards() const { return odd_node != OddNode::none_above_leaves; }
  [[nodiscard]] constexpr bool streams() const { return has_shards() && needs != Needs::shape; }
  [[nodiscard]] constexpr u64 least_leaves() const {
    return counts == Counts::any ? 0 : counts == Counts::at_least_one ? 1 : 2;
  }
};

// clang-format off
inline constexpr std::array all_presets = {
    Preset{.format = Format::counted, .name = "counted", .hashes = {},
           .other_hashes = OtherHashes::any_that_binds_length, .needs = Needs::nothing,
           .matrices = Matrices::equally_tall, .counts = Counts::any, .root = RootForm::sealed,
           .options = {Option::key, Option::prehashed}},
    Preset{.format = Format::plain, .name = "plain", .hashes = {},
           .other_hashes = OtherHashes::any_that_binds_length, .needs = Needs::count,
           .matrices = Matrices::equally_tall, .root = RootForm::exact_cap,
           .options = {Option::key, Option::mask, Option::prehashed, Option::sorted_pairs, Option::sorted_leaves}},
    Preset{.format = Format::plonky3, .name = "plonky3",
           .hashes = {Hash::blake3, Hash::keccak256, Hash::keccak_u64, Hash::poseidon2_babybear,
                      Hash::poseidon2_babybear_24, Hash::poseidon2_koalabear, Hash::poseidon2_koalabear_24,
                      Hash::poseidon2_sp1, Hash::poseidon2_risc0},
           .other_hashes = OtherHashes::users, .needs = Needs::shape, .matrices = Matrices::injected,
           .odd_node = OddNode::padded, .root = RootForm::clamped_cap, .options = {}},
    Preset{.format = Format::winterfell, .name = "winterfell",
           .hashes = {Hash::blake3, Hash::blake3_192, Hash::sha3_256}, .needs = Needs::shape,
           .counts = Counts::power_of_two_from_two, .leaf = LeafForm::partitioned, .proof = ProofForm::batch,
           .options = {Option::prehashed}},
    Preset{.format = Format::stwo, .name = "stwo", .hashes = {Hash::blake2s_256}, .needs = Needs::shape,
           .matrices = Matrices::lifted, .counts = Counts::power_of_two_from_two, .options = {}, .element_bytes = 4},
    Preset{.format = Format::openzeppelin, .name = "openzeppelin", .hashes = {Hash::keccak256},
           .needs = Needs::nothing, .odd_node = OddNode::none_above_leaves, .leaf = LeafForm::twice,
           .node = detail::NodeRule::sorted, .proof = ProofForm::flags,
           .options = {Option::prehashed, Option::sorted_leaves}},
    Preset{.format = Format::rfc6962, .name = "rfc6962", .hashes = {Hash::sha256}, .needs = Needs::count,
           .counts = Counts::any, .leaf = LeafForm::tagged, .node = detail::NodeRule::tagged,
           .options = {Option::prehashed}},
};
// clang-format on

/// Whether builders and verifier implement this combination of rules, and it is sound. detail::Roles asserts what the
/// forms need of a hash.
constexpr bool composes(const Preset& rules) {
  const auto implies = [](bool a, bool b) { return !a || b; };
  const bool heights_differ = rules.matrices == Matrices::injected || rules.matrices == Matrices::lifted;
  const bool is_sorted = rules.node == detail::NodeRule::sorted;
  const bool has_plain_roles = rules.leaf == LeafForm::whole && rules.node == detail::NodeRule::ordered;
  return implies(heights_differ,
                 has_plain_roles && rules.needs == Needs::shape && !rules.options.has(Option::prehashed)) &&
         implies(rules.matrices == Matrices::lifted, rules.counts == Counts::power_of_two_from_two) &&
         implies(rules.matrices == Matrices::injected, rules.odd_node == OddNode::padded) &&
         implies(rules.other_hashes != OtherHashes::none, has_plain_roles && rules.matrices != Matrices::lifted) &&
         implies(rules.other_hashes == OtherHashes::users, rules.needs == Needs::shape) &&
         implies(rules.leaf == LeafForm::partitioned, rules.matrices == Matrices::one && rules.needs == Needs::shape) &&
         implies(rules.leaf != LeafForm::whole, !rules.options.has(Option::mask)) &&
         implies(rules.needs == Needs::nothing, rules.root == RootForm::sealed || rules.leaf == LeafForm::twice) &&
         implies(rules.counts == Counts::any, !rules.takes_cap() && rules.needs != Needs::shape) &&
         implies(rules.proof == ProofForm::flags, is_sorted && rules.root == RootForm::top) &&
         implies(rules.proof == ProofForm::batch, rules.counts == Counts::power_of_two_from_two) &&
         implies(rules.odd_node == OddNode::none_above_leaves, rules.proof == ProofForm::flags) &&
         implies(rules.options.has(Option::sorted_pairs), has_plain_roles && rules.odd_node == OddNode::promoted);
}

static_assert(std::ranges::all_of(all_presets, composes), "a format combines rules that do not go together");
static_assert(std::ranges::all_of(all_presets, [](const Preset& rules) {
  return &rules == &all_presets[static_cast<std::size_t>(rules.format)];
}));

/// Throws if there is no such format.
const Preset& preset(Format format);

/// What the formats that list a built-in hash ask of it. Those that take any hash ask nothing special.
constexpr detail::Features features_of(Hash hash) {
  detail::Features features;
  for (const Preset& rules : all_presets) {
    if (!rules.hashes.has(hash)) continue;
    features.tags |= rules.leaf == LeafForm::tagged || rules.node == detail::NodeRule::tagged;
    features.lifts |= rules.matrices == Matrices::lifted;
    features.injects |= rules.matrices == Matrices::injected;
    features.pieces |= rules.leaf == LeafForm::twice || rules.leaf == LeafForm::partitioned;
  }
  return features;
}

}  // namespace merklize
