#include "cli/rules.hpp"

#include "cli/key_file.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

LeafOrder parse_leaf_order(const Arguments& arguments, Format format) {
  arguments.allow("sort-leaves", format == Format::plain, "goes only with --scheme plain");
  arguments.allow("keep-order", format == Format::openzeppelin, "goes only with --scheme openzeppelin");
  const bool sorts = format == Format::openzeppelin ? !arguments.has("keep-order") : arguments.has("sort-leaves");
  return sorts ? LeafOrder::by_digest : LeafOrder::as_given;
}

}  // namespace

Option mask_option() {
  return {"mask", "END:N", "keep the first:N or last:N bytes of every digest, and zero the rest"};
}

OptionGroup rules_options() {
  return {"Rules, on which builder and verifier must agree",
          {{"scheme", "NAME", names_in(all_formats) + ". By default counted"},
           {"hash", "NAME", names_in(all_hashes) + ". By default blake3, or the scheme's only one"},
           key_file_option(),
           mask_option(),
           {"prehashed", nullptr, "the leaves are digests already"},
           {"cap-height", "N", "commit to the layer N below the root (plain, plonky3)"},
           {"sort-pairs", nullptr, "hash the smaller child first (plain)"},
           {"partition-size", "BYTES", "hash rows in pieces of this size (winterfell)"},
           {"lift", "LOG_HEIGHT", "make the tree this tall (stwo)"}}};
}

HashFunction parse_hash(const Arguments& arguments, Hash otherwise, const std::optional<Key>& key) {
  HashFunction function = otherwise;
  if (const auto name = arguments.text("hash")) {
    const std::optional<Hash> hash = hash_named(*name);
    if (!hash) refuse("there is no hash ", io::quote(*name), ": there are ", names_in(all_hashes));
    function.id = *hash;
  }
  function.key = key;
  if (const auto mask = arguments.text("mask")) {
    function.mask = parse_mask(*mask);
    if (!function.mask)
      refuse("--mask takes first:N or last:N, where N is how many bytes of a digest to keep, not ", io::quote(*mask));
  }
  return function;
}

Scheme parse_scheme(const Arguments& arguments) { return parse_scheme(arguments, read_key(arguments)); }

Scheme parse_scheme(const Arguments& arguments, const std::optional<Key>& key) {
  const std::string name = arguments.text("scheme").value_or("counted");
  const std::optional<Format> format = format_named(name);
  if (!format) refuse("there is no scheme ", io::quote(name), ": there are ", names_in(all_formats));
  arguments.allow("cap-height", info(*format).takes_cap,
                  concat("does not go with the ", name, " scheme, which has no caps"));
  Scheme scheme{.format = *format,
                .hash = parse_hash(arguments, default_hash(*format), key),
                .prehashed = arguments.has("prehashed"),
                .cap_height = static_cast<unsigned>(arguments.number("cap-height", 0, 64).value_or(0)),
                .sorted_pairs = arguments.has("sort-pairs"),
                .partition_bytes = arguments.number("partition-size", 1).value_or(0),
                .leaf_order = parse_leaf_order(arguments, *format)};
  if (const auto lift = arguments.number("lift", 1, 63)) scheme.lift = static_cast<unsigned>(*lift);
  check_scheme(scheme);
  return scheme;
}

}  // namespace merklize::cli
