// A scheme as the keys of a record. The order of its leaves stands among those of the reading.
#pragma once

#include "merklize/json.hpp"

namespace merklize::json {

/// Gives the rules, and adds the order to `reading`.
Settings put_scheme(const Scheme& scheme, Settings& reading);

/// Removes the order from `reading`. Throws InvalidArgument unless the rules are all known and go together.
Scheme take_scheme(Settings rules, Settings& reading);

}  // namespace merklize::json
