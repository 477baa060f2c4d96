// The proof files and the records of roots that the command writes, as docs/formats.md defines them. They name a
// built-in hash, so writing either for a user's own hash throws.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "merklize/error.hpp"
#include "merklize/proof.hpp"

namespace merklize::json {

inline constexpr u64 max_proof_bytes = u64{128} << 20;
inline constexpr u64 max_proof_leaves = u64{1} << 20;
inline constexpr u64 max_record_bytes = u64{16} << 20;
/// The most text in a record besides its root.
inline constexpr u64 max_name_bytes = u64{2} << 20;

/// The text is not what its reader takes. Any text may be given to a reader, which needs a few times its size at most.
struct Malformed : InvalidArgument {
  using InvalidArgument::InvalidArgument;
};

/// Throws InvalidArgument if that many leaves, or that many bytes of text, are more than a proof file holds.
void check_proof_size(u64 leaves, u64 text_bytes);

/// One line, with its line end. Throws InvalidArgument if it is more than `read_proof` takes.
std::string write_proof(const Proof& proof);
/// Throws Malformed. A proof that it gives is still to be verified.
Proof read_proof(std::string_view text);

/// Values by their keys. A flag has one empty value, and only `matrix` may have several.
using Settings = std::map<std::string, std::vector<std::string>, std::less<>>;

/// What `merklize root --json` says of one input: enough to compute its root again, but for any key.
struct RootRecord {
  std::string name;
  /// Its hash's key is neither written nor read.
  Scheme scheme;
  bool is_keyed = false;
  Bytes root = {};
  u64 leaves = 0;
  /// Empty if the leaves differ in size.
  Shape shape = {};
  /// How `merklize root --check` makes leaves of the file, such as {"leaf-size", {"64"}}.
  Settings reading = {};
};

/// The commitment needs at least a count.
RootRecord record_of(std::string name, const Commitment& commitment);
/// What to verify proofs against, if the record is trusted. Throws unless there is a key just where it is keyed.
Commitment commitment_of(const RootRecord& record, const std::optional<Key>& key = {});

/// One line, with its line end. Throws InvalidArgument if it is more than `read_record` takes.
std::string write_record(const RootRecord& record);
/// Throws Malformed.
RootRecord read_record(std::string_view text);

}  // namespace merklize::json
