// The options that give a tree's rules.
#pragma once

#include "cli/arguments.hpp"
#include "merklize/scheme.hpp"

namespace merklize::cli {

OptionGroup rules_options();
Option mask_option();

/// Each throws at options that do not go together.
HashFunction parse_hash(const Arguments& arguments, Hash otherwise, const std::optional<Key>& key);
/// It also takes the order of the leaves, from --sort-leaves and --keep-order.
Scheme parse_scheme(const Arguments& arguments, const std::optional<Key>& key);
/// Also reads --key-file.
Scheme parse_scheme(const Arguments& arguments);

}  // namespace merklize::cli
