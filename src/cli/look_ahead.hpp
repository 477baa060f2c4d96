// Finds a fault late in a list before the rows ahead of it have cost much more memory or time than their text.
#pragma once

#include "cli/lists.hpp"
#include "io/input.hpp"

namespace merklize::cli {

/// Reads a list once for its leaves, and at most once more for its faults. For that it keeps what a pipe has given.
class LookAhead {
 public:
  /// The scheme and the reading must outlive this. It looks no further into a pipe than `reach` bytes.
  LookAhead(const Input& input, const Scheme& scheme, const Reading& reading, u64 reach = ~u64{0})
      : text_(input, reach), scheme_(scheme), reading_(reading) {}

  /// As `read_list`, with a progress bar.
  std::optional<io::DumpedTree> read(const ListSink& sink);

  /// These two are for the sink. The count is of the text that `read` has taken so far.
  [[nodiscard]] u64 bytes_read() const { return bytes_read_; }
  /// Makes `read` throw now what it would throw later for a fault of the text.
  void check_leaves_after(u64 taken) {
    if (!has_looked_) find_fault(taken);
  }

 private:
  void find_fault(u64 taken);

  io::Replay text_;
  const Scheme& scheme_;
  const Reading& reading_;
  u64 bytes_read_ = 0;
  bool has_looked_ = false;
};

}  // namespace merklize::cli
