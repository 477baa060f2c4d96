#include "cli/repeats.hpp"

#include "cli/command.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr std::size_t most_repeats_named = 10;

/// Such as "lines 2, 3 and 5".
std::string name_places(std::span<const io::RowPlace> places, bool by_row) {
  std::string text = concat(by_row ? "row" : "line", places.size() > 1 ? "s" : "");
  for (std::size_t i = 0; i < places.size(); ++i)
    text += concat(i == 0 ? " " : i + 1 < places.size() ? ", " : " and ", by_row ? places[i].row : places[i].line);
  return text;
}

}  // namespace

RepeatedAddresses::RepeatedAddresses(std::span<const io::AbiType> types, u64 most_rows) : most_rows_(most_rows) {
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].kind == io::AbiType::Kind::address) address_fields_.push_back(i);
  }
}

void RepeatedAddresses::add(const io::Row& row) {
  if (address_fields_.empty() || ++rows_ > most_rows_) return;
  rows_share_lines_ = std::exchange(last_line_, row.line) == row.line || rows_share_lines_;
  addresses_.clear();
  for (const std::size_t field : address_fields_)
    addresses_.insert(addresses_.end(), row.fields[field].begin(), row.fields[field].end());
  const io::FirstPlaces::Fingerprint fingerprint = seen_.fingerprint_of(addresses_);
  compare_waiting_row();
  waiting_.emplace(fingerprint, io::RowPlace(row.line, rows_ - 1));
}

void RepeatedAddresses::compare_waiting_row() {
  if (!waiting_) return;
  const auto [fingerprint, place] = *waiting_;
  waiting_.reset();
  const std::optional<io::RowPlace> first = seen_.add(fingerprint, place);
  if (!first || ++repeats_ > most_repeats_named) return;
  later_.push_back(place);
  earlier_.push_back(*first);
}

void RepeatedAddresses::warn() {
  compare_waiting_row();
  if (repeats_ > 0) {
    tell(concat("warning: ", name_places(later_, rows_share_lines_),
                repeats_ == 1 ? " repeats the address of " : " repeat the addresses of ",
                name_places(earlier_, rows_share_lines_), rows_share_lines_ ? ", counted from 0" : "",
                repeats_ > later_.size() ? concat(", and there are ", repeats_ - later_.size(), " more repeats") : "",
                ". Every row is in the tree"));
  }
  if (rows_ > most_rows_) tell(concat("only the first ", most_rows_, " rows were compared for repeated addresses"));
}

}  // namespace merklize::cli
