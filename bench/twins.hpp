// Calls other than a build, each timed through C++ and through C.
#pragma once

#include "measure.hpp"
#include "through_c.hpp"

namespace merklize::bench {

/// A case, and the same through C, whose name ends in "/c" and whose baseline is the first's time.
class Twins {
 public:
  /// Gives bytes that depend on all its work, such as a root.
  using Call = std::function<Bytes()>;

  Twins(const Run& run, std::string name) : run_(run), name_(std::move(name)) {}

  [[nodiscard]] bool are_wanted() const { return run_.wants(name_) || run_.wants(name_ + "/c"); }
  /// Throws unless the calls agree. `plainly` is another way to the same bytes, and the baseline of C++.
  void time(const Call& in_cpp, const Call& in_c, const Call& plainly = {}) const;

 private:
  const Run& run_;
  std::string name_;
};

void time_proof_twins(const Run& run);
void time_stream_twins(const Run& run);
void time_digest_twins(const Run& run);

}  // namespace merklize::bench
