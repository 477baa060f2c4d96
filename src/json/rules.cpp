#include "json/rules.hpp"

#include "support/json_events.hpp"
#include "support/message.hpp"
#include "support/spelling.hpp"

namespace merklize::json {
namespace {

constexpr u64 max_height = 64;

/// Removes a key, and gives what `parse` makes of its one value.
template <class Parse>
auto take(Settings& settings, const char* key, const Parse& parse) -> decltype(parse(std::string_view())) {
  const auto entry = settings.extract(key);
  if (!entry) return std::nullopt;
  const auto value = parse(entry.mapped()[0]);
  if (!value || entry.mapped().size() > 1) refuse("its ", key, " cannot be ", json_excerpt(entry.mapped().back()));
  return value;
}

bool take_flag(Settings& settings, const char* key) {
  return take(settings, key, [](std::string_view text) { return text.empty() ? std::optional(true) : std::nullopt; })
      .has_value();
}

std::optional<unsigned> parse_height(std::string_view text) {
  const std::optional<u64> height = parse_u64(text);
  return height && *height <= max_height ? std::optional(static_cast<unsigned>(*height)) : std::nullopt;
}

}  // namespace

Settings put_scheme(const Scheme& scheme, Settings& reading) {
  Settings rules{{"scheme", {std::string(scheme.rules().name)}}, {"hash", {std::string(info(scheme.hash.id).name)}}};
  if (scheme.hash.mask) rules["mask"] = {spell(*scheme.hash.mask)};
  if (scheme.prehashed) rules["prehashed"] = {""};
  if (scheme.cap_height > 0) rules["cap-height"] = {std::to_string(scheme.cap_height)};
  if (scheme.sorted_pairs) rules["sort-pairs"] = {""};
  if (scheme.partition_bytes > 0) rules["partition-size"] = {std::to_string(scheme.partition_bytes)};
  if (scheme.lift) rules["lift"] = {std::to_string(*scheme.lift)};
  const bool sorts_by_default = scheme.format == Format::openzeppelin;
  if (scheme.leaf_order == (sorts_by_default ? LeafOrder::as_given : LeafOrder::by_digest))
    reading[sorts_by_default ? "keep-order" : "sort-leaves"] = {""};
  return rules;
}

Scheme take_scheme(Settings rules, Settings& reading) {
  const Format format = take(rules, "scheme", format_named).value_or(Format::counted);
  Scheme scheme{.format = format,
                .hash = take(rules, "hash", hash_named).value_or(default_hash(format)),
                .prehashed = take_flag(rules, "prehashed"),
                .cap_height = take(rules, "cap-height", parse_height).value_or(0),
                .sorted_pairs = take_flag(rules, "sort-pairs"),
                .partition_bytes = take(rules, "partition-size", parse_u64).value_or(0),
                .lift = take(rules, "lift", parse_height)};
  scheme.hash.mask = take(rules, "mask", parse_mask);
  if (!rules.empty()) refuse("the rule ", json_excerpt(rules.begin()->first), " does not belong in a record");
  const bool sorts =
      format == Format::openzeppelin ? !take_flag(reading, "keep-order") : take_flag(reading, "sort-leaves");
  if (sorts || format == Format::openzeppelin) scheme.leaf_order = sorts ? LeafOrder::by_digest : LeafOrder::as_given;
  check_scheme(scheme);
  return scheme;
}

}  // namespace merklize::json
