#include "merklize/scheme.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "rules/hashes.hpp"
#include "rules/presets.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

constexpr auto format_infos = [] {
  std::array<FormatInfo, all_presets.size()> infos{};
  std::ranges::transform(all_presets, infos.begin(), [](const Preset& rules) {
    return FormatInfo{rules.format,
                      rules.name,
                      rules.needs,
                      rules.matrices,
                      rules.takes_cap(),
                      rules.streams(),
                      rules.proof == ProofForm::flags};
  });
  return infos;
}();

std::vector<HashInfo> hashes_under(const Preset& rules) {
  std::vector<HashInfo> hashes(all_hashes.begin(), all_hashes.end());
  std::erase_if(hashes, [&](const HashInfo& hash) { return !rules.allows(hash); });
  return hashes;
}

template <class Field>
Scheme with(Scheme scheme, Field Scheme::* field, Field value) {
  scheme.*field = value;
  return scheme;
}

}  // namespace

constexpr Span<const FormatInfo> all_formats = format_infos;

const Preset& preset(Format format) {
  if (static_cast<std::size_t>(format) >= all_presets.size())
    refuse("there is no scheme number ", static_cast<unsigned>(format));
  return all_presets[static_cast<std::size_t>(format)];
}

const FormatInfo& info(Format format) { return format_infos[static_cast<std::size_t>(preset(format).format)]; }

std::optional<Format> format_named(std::string_view name) {
  const auto* found = std::ranges::find(all_presets, name, &Preset::name);
  return found == all_presets.end() ? std::nullopt : std::optional(found->format);
}

Hash default_hash(Format format) { return hashes_under(preset(format)).front().hash; }

Scheme Scheme::with_prehashed_leaves() const { return with(*this, &Scheme::prehashed, true); }
Scheme Scheme::with_sorted_pairs() const { return with(*this, &Scheme::sorted_pairs, true); }
Scheme Scheme::with_leaves(LeafOrder order) const { return with(*this, &Scheme::leaf_order, order); }

Scheme Scheme::unsealed() const {
  Scheme scheme = *this;
  if (preset(format).root == RootForm::sealed) scheme.format = Format::plain;
  scheme.cap_height = 0;
  scheme.lift.reset();
  scheme.is_subtree = sorted_pairs;
  return scheme;
}

bool Scheme::sorts_pairs() const { return sorted_pairs || preset(format).node == detail::NodeRule::sorted; }

bool operator==(const Scheme& a, const Scheme& b) {
  const auto fields = [](const Scheme& scheme) {
    const auto& [format, hash, prehashed, cap, sorted_pairs, partition, lift, order, is_subtree] = scheme;
    return std::tuple_cat(std::tie(format, hash, prehashed, cap, sorted_pairs, partition, lift, is_subtree),
                          std::tuple(order == LeafOrder::by_digest));
  };
  return fields(a) == fields(b);
}

void check_scheme(const Scheme& scheme) {
  const Preset& rules = preset(scheme.format);
  if (!rules.allows(scheme.hash.info())) {
    refuse("the ", rules.name, " scheme does not take ", scheme.hash.info().name, ": it takes ",
           names_in(hashes_under(rules)));
  }
  const auto allow = [&](bool asked, bool allowed, std::string_view what) {
    if (asked && !allowed) refuse("the ", rules.name, " scheme does not take ", what);
  };
  allow(scheme.hash.key.has_value(), rules.options.has(Option::key), "a key");
  allow(scheme.hash.mask.has_value(), rules.options.has(Option::mask), "a mask");
  allow(scheme.hash.mask.has_value(), !scheme.sorted_pairs,
        "a mask with sorted pairs, where only its zeros tell a leaf from a pair of digests");
  allow(scheme.prehashed, rules.options.has(Option::prehashed), "prehashed leaves");
  allow(scheme.cap_height > 0, rules.takes_cap(), "a cap");
  allow(scheme.sorted_pairs, rules.options.has(Option::sorted_pairs), "the option of sorted pairs");
  allow(scheme.leaf_order == LeafOrder::by_digest, rules.options.has(Option::sorted_leaves), "sorted leaves");
  allow(scheme.partition_bytes > 0, rules.leaf == LeafForm::partitioned, "a partition size");
  allow(scheme.partition_bytes > 0, !scheme.prehashed, "a partition size with prehashed leaves");
  allow(scheme.lift.has_value(), rules.matrices == Matrices::lifted, "a lift");
  check_parameters(scheme.hash);
}

}  // namespace merklize
