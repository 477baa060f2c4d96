#include "merklize/scheme.hpp"

#include <algorithm>
#include <bit>

#include "merklize/error.hpp"

namespace merklize {
namespace {

void check_key(const HashFunction& function) {
  if (function.key && !info(function.id).takes_key) refuse(info(function.id).name, " takes no key: only blake3 does");
}

std::string hash_names(const Preset& rules) {
  std::string names;
  for (const HashInfo& hash : all_hashes) {
    if (rules.allows(hash.hash)) names += concat(names.empty() ? "" : ", ", hash.name);
  }
  return names;
}

}  // namespace

std::optional<Hash> hash_named(std::string_view name) {
  const auto* found = std::ranges::find(all_hashes, name, &HashInfo::name);
  return found == all_hashes.end() ? std::nullopt : std::optional(found->hash);
}

std::optional<Format> format_named(std::string_view name) {
  const auto* found = std::ranges::find(all_presets, name, &Preset::name);
  return found == all_presets.end() ? std::nullopt : std::optional(found->format);
}

Hash default_hash(Format format) { return static_cast<Hash>(std::countr_zero(preset(format).hashes)); }

void check_hash(const HashFunction& function, u64 output_bytes) {
  const HashInfo& hash = info(function.id);
  if ((general_hashes & hash_set({function.id})) == 0) {
    refuse(hash.name, " does not bind the length of a message, so it serves only in a plonky3 tree");
  }
  check_key(function);
  if (output_bytes == 0) refuse("the output length must be at least 1 byte");
  if (output_bytes != hash.digest_bytes && !hash.extendable) {
    refuse(hash.name, " gives exactly ", hash.digest_bytes, " bytes, not ", output_bytes);
  }
}

Scheme Scheme::with_prehashed_leaves() const {
  Scheme scheme = *this;
  scheme.prehashed = true;
  return scheme;
}

Scheme Scheme::with_sorted_pairs() const {
  Scheme scheme = *this;
  scheme.sorted_pairs = true;
  return scheme;
}

Scheme Scheme::unsealed() const {
  Scheme scheme = *this;
  if (rules().seals_count) scheme.format = Format::plain;
  scheme.cap_height = 0;
  return scheme;
}

void check_scheme(const Scheme& scheme) {
  const Preset& rules = scheme.rules();
  const std::string_view hash_name = info(scheme.hash.id).name;
  if (!rules.allows(scheme.hash.id)) {
    refuse("the ", rules.name, " scheme does not take ", hash_name, ": it takes ", hash_names(rules));
  }
  const auto allow = [&](bool asked, bool allowed, std::string_view what) {
    if (asked && !allowed) refuse("the ", rules.name, " scheme does not take ", what);
  };
  allow(scheme.hash.key.has_value(), rules.takes_key, "a key");
  allow(scheme.prehashed, rules.takes_prehashed, "prehashed leaves");
  allow(scheme.cap_height > 0, rules.caps != Caps::none, "a cap");
  allow(scheme.sorted_pairs, rules.takes_sorted_pairs, "the option of sorted pairs");
  allow(scheme.partition_bytes > 0, rules.takes_partitions, "a partition size");
  allow(scheme.partition_bytes > 0, !scheme.prehashed, "a partition size with prehashed leaves");
  allow(scheme.lift.has_value(), rules.matrices == Matrices::lifted, "a lift");
  check_key(scheme.hash);
}

}  // namespace merklize
