// At run time a hash is three tables of operations: the host's, the CPU lanes' and the GPU's. Built-in hashes and
// users' fill them from the same templates. An operation that a hash lacks is a null pointer.
#pragma once

#include <memory>
#include <string>

#include "merklize/detail/rules.hpp"
#include "merklize/hash.hpp"

namespace merklize::detail {

/// The tables, and the jobs that their entries take, pass between the library and code that a user has compiled.
/// Raise this whenever one changes.
inline constexpr unsigned table_version = 2;

/// Eight words that stand for a subtree of a chunked hash.
using Chain = Array<u32, 8>;

/// One long message of an ordinary hash, under way.
class MessageHasher {
 public:
  virtual ~MessageHasher() = default;
  virtual void update(ByteView bytes) = 0;
  /// As hash::Hasher::add_subtree.
  virtual void add_subtree(const Chain& chain, u64 chunks) = 0;
  /// Gives the output in order. All parts but the last are whole blocks.
  virtual void write_output(Span<u8> part) = 0;
};

/// One digest at a time. It is all that a verifier needs.
struct HostTable {
  void (*leaf)(const HashFunction& function, const LeafRule& rule, ByteView leaf, u8* digest);
  void (*node)(const HashFunction& function, NodeRule rule, const u8* left, const u8* right, u8* digest);
  /// Null if all bytes are.
  bool (*is_canonical)(const u8* bytes, std::size_t size);
  u32 (*saved_bytes)(u32 leaf_bytes);
  std::unique_ptr<MessageHasher> (*start_message)(const HashFunction& function);
};

struct LaneTables;
struct KernelTable;

struct UserHash {
  std::string name;
  /// Its name is a view of the one above.
  HashInfo info;
  const HostTable* host = nullptr;
  const LaneTables* lanes = nullptr;
  const KernelTable* kernels = nullptr;
};

/// Throws if `version` is not the library's, or the name is empty or a built-in hash's.
HashFunction register_hash(unsigned version, const HashInfo& info, const HostTable& host, const LaneTables* lanes,
                           const KernelTable* kernels);

}  // namespace merklize::detail
