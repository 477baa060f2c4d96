#include "cli/search.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {

RowSearch::RowSearch(std::span<const io::AbiType> types, std::vector<std::string> values)
    : values_(std::move(values)), is_found_(values_.size()) {
  for (std::size_t value = 0; value < values_.size(); ++value) {
    const std::string_view text = io::trim(values_[value]);
    // A mistyped address is still a number in hex, but its author should hear of the mistake.
    const bool is_address_sized = text.size() == 2 + 2 * io::address_bytes && io::lower_case(text).starts_with("0x");
    std::string complaint;
    for (std::size_t field = 0; field < types.size(); ++field) {
      try {
        targets_.push_back(
            {value, field, io::encode_field(types[field], types[field].is_string() ? values_[value] : text)});
      } catch (const io::BadValue& error) {
        if (is_address_sized && types[field].kind == io::AbiType::Kind::address) refuse("--find: ", error.what());
        if (complaint.empty()) complaint = error.what();
      }
    }
    if (targets_.empty() || targets_.back().value != value)
      refuse("--find takes a value of one of --types, but ", complaint);
  }
}

void RowSearch::add(const io::Row& row) {
  for (const Target& target : targets_) {
    if (!std::ranges::equal(row.fields[target.field], target.bytes)) continue;
    is_found_[target.value] = true;
    if (found_.empty() || found_.back() != rows_) found_.push_back(rows_);
  }
  ++rows_;
}

const std::vector<u64>& RowSearch::rows() const {
  for (std::size_t value = 0; value < values_.size(); ++value) {
    if (!is_found_[value]) refuse("no row has ", io::quote(values_[value]));
  }
  return found_;
}

}  // namespace merklize::cli
