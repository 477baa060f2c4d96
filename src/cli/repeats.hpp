// The warning that rows of a list repeat an address, which a contract may pay twice or only once.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "io/abi.hpp"
#include "io/first_places.hpp"

namespace merklize::cli {

/// Rows with several addresses repeat each other only if all of those agree.
class RepeatedAddresses {
 public:
  /// Rows past the first `most_rows` are not compared.
  RepeatedAddresses(std::span<const io::AbiType> types, u64 most_rows);

  void add(const io::Row& row);
  /// On standard error, if there is anything to say.
  void warn();

 private:
  void compare_waiting_row();

  std::vector<std::size_t> address_fields_;
  u64 most_rows_;
  io::FirstPlaces seen_;
  Bytes addresses_;
  /// The latest row, whose slot is being prefetched.
  std::optional<std::pair<io::FirstPlaces::Fingerprint, io::RowPlace>> waiting_;
  u64 rows_ = 0;
  u64 repeats_ = 0;
  u64 last_line_ = 0;
  /// Lines name rows only if no two share one, as they do in JSON that has no line ends.
  bool rows_share_lines_ = false;
  /// The first few repeats, and the rows that they repeat.
  std::vector<io::RowPlace> later_;
  std::vector<io::RowPlace> earlier_;
};

}  // namespace merklize::cli
