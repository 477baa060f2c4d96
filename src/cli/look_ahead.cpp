#include "cli/look_ahead.hpp"

#include <stdexcept>

#include "cli/progress.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

/// Not an InvalidArgument, to which a reader would add its own line.
struct FaultAhead : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace

std::optional<io::DumpedTree> LookAhead::read(const ListSink& sink) try {
  Progress progress(text_.first().counted([this](u64 bytes) { bytes_read_ += bytes; }));
  return read_list(progress.input(), scheme_, reading_, sink);
} catch (const FaultAhead& fault) {
  refuse(fault.what());
}

void LookAhead::find_fault(u64 taken) try {
  has_looked_ = true;
  check_list_of_leaves(text_.second(), scheme_, reading_, taken);
} catch (const io::Replay::OutOfReach&) {  // NOLINT(bugprone-empty-catch): `read` will find any later fault
} catch (const InvalidArgument& error) {
  throw FaultAhead(error.what());
}

}  // namespace merklize::cli
