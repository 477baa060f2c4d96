// From a hash chosen at run time to code compiled for it.
#pragma once

#include <cstring>

#include "merklize/error.hpp"
#include "merklize/hash.hpp"
#include "merklize/scheme.hpp"

namespace merklize {

template <class H>
inline constexpr Hash id_of = Hash{0xff};

#define MERKLIZE_ID(id, name, type) \
  template <>                       \
  inline constexpr Hash id_of<hash::type> = Hash::id;
MERKLIZE_FOR_EACH_HASH(MERKLIZE_ID)
#undef MERKLIZE_ID

/// Whether any format that allows H has the property, so that code for the property is compiled for no other hash.
template <class H, class Property>
constexpr bool is_used_where(Property property) {
  bool used = false;
  for (const Preset& rules : all_presets) used = used || (rules.allows(id_of<H>) && property(rules));
  return used;
}

template <class H>
inline constexpr bool may_tag = is_used_where<H>([](const Preset& rules) { return rules.tags; });
template <class H>
inline constexpr bool may_lift =
    is_used_where<H>([](const Preset& rules) { return rules.matrices == Matrices::lifted; });
template <class H>
inline constexpr bool may_inject =
    is_used_where<H>([](const Preset& rules) { return rules.matrices == Matrices::injected; });
template <class H>
inline constexpr bool may_partition =
    is_used_where<H>([](const Preset& rules) { return rules.takes_partitions || rules.rehashes_leaves; });

template <class H>
H make_hash(const HashFunction& function) {
  if constexpr (H::takes_key) {
    if (function.key) {
      Array<u32, 8> words{};
      std::memcpy(&words, function.key->data(), sizeof words);
      return H(words);
    }
  }
  return H();
}

/// Calls `visit` with the object of merklize::hash that `function` stands for.
template <class Visit>
decltype(auto) with_hash(const HashFunction& function, const Visit& visit) {
  switch (function.id) {
#define MERKLIZE_CASE(id, name, type) \
  case Hash::id:                      \
    return visit(make_hash<hash::type>(function));
    MERKLIZE_FOR_EACH_HASH(MERKLIZE_CASE)
#undef MERKLIZE_CASE
  }
  refuse("there is no hash number ", static_cast<unsigned>(function.id));
}

}  // namespace merklize
