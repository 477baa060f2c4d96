#include "cli/indices.hpp"

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {

Option index_option() { return {"index", "I[,J...]", "these leaves in one proof, counted from 0 in the input", true}; }

std::vector<u64> parse_indices(const Arguments& arguments) {
  std::vector<u64> indices;
  for (const std::string& list : arguments.texts("index")) {
    for (const std::string& text : io::split(list, ',')) {
      const std::optional<u64> index = parse_u64(text);
      if (!index) refuse("--index takes whole numbers from 0, joined by commas, not ", io::quote(text));
      indices.push_back(*index);
    }
  }
  return indices;
}

}  // namespace merklize::cli
