// JSON from a file or a pipe, a block at a time.
#pragma once

#include "merklize/stream.hpp"
#include "support/json_events.hpp"

namespace merklize::io {

/// Throws BadJson, also for a file of another kind. What the input or `visit` throws passes through.
void read_json_input(const Input& input, const std::function<void(const JsonEvent&)>& visit);

}  // namespace merklize::io
