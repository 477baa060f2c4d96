// A list in JSON, read into leaves. docs/lists.md has its forms.
#pragma once

#include "io/json_dump.hpp"
#include "merklize/stream.hpp"

namespace merklize::io {

/// Gives the tree of a list that is a dump. Throws with the line, the JSON path and the cause.
std::optional<DumpedTree> read_json_list(const Input& input, const TableOptions& options, const RowSink& sink);

}  // namespace merklize::io
