#include "cli/indices.hpp"

#include "io/text.hpp"
#include "merklize/json.hpp"
#include "support/message.hpp"

namespace merklize::cli {

Option index_option() {
  return {"index", "I[,J-K...]", "these leaves in one proof, counted from 0 in the input. A range has both its ends",
          true};
}

std::vector<u64> parse_indices(const Arguments& arguments) {
  std::vector<u64> indices;
  for (const std::string& list : arguments.texts("index")) {
    for (const std::string& text : io::split(list, ',')) {
      const std::vector<std::string> ends = io::split(text, '-');
      const std::optional<u64> first = parse_u64(ends.front());
      const std::optional<u64> last = parse_u64(ends.back());
      if (ends.size() > 2 || !first || !last || *last < *first)
        refuse("--index takes whole numbers from 0, or ascending ranges such as 10-20, joined by commas, not ",
               io::quote(text));
      const u64 count = std::min(*last - *first, json::max_proof_leaves) + 1;
      json::check_proof_size(indices.size() + count, 0);
      for (u64 i = 0; i < count; ++i) indices.push_back(*first + i);
    }
  }
  return indices;
}

}  // namespace merklize::cli
