// Trees and digests of more input than fits in memory, on either device. Reading, copying and hashing overlap.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "merklize/device.hpp"
#include "merklize/shard.hpp"

namespace merklize {

/// The longest leaf of a stream, which holds several at once.
inline constexpr u64 max_stream_leaf_bytes = u64{16} << 20;

/// Bytes that a stream reads for itself, straight into the memory where it needs them.
struct Input {
  /// Fills `into` from `offset`, and gives the count, which is less only where the input ends. What it throws
  /// reaches the stream's caller.
  std::function<u64(u64 offset, Span<u8> into)> read;
  /// With a size, `read` is called on several threads at once, in any order, and must give all that is asked.
  /// Without, calls come one at a time and in order, until one falls short.
  std::optional<u64> size = {};
  /// Optional, with a size: lends `use` a range where it lies, such as in a mapping, which saves a copy. It gives
  /// false, without calling `use`, to have the range read.
  std::function<bool(u64 offset, u64 bytes, const std::function<void(ByteView)>& use)> lend = {};

  /// The same input, which tells `count` of the bytes that it has given, on any thread.
  [[nodiscard]] Input counted(std::function<void(u64 bytes)> count) const;
};

struct StreamOptions {
  /// Where `write` cuts its bytes into leaves. The last may be shorter.
  u64 leaf_bytes = 1024;
  /// The leaves whose proof to collect on the way.
  std::vector<u64> positions = {};
};

/// Takes leaves in pieces, keeps only the roots of finished subtrees, and ends with the commitment that a whole
/// build gives. For `counted`, `plain` and `rfc6962`. Its memory does not grow with the input, and is under 200 MiB
/// besides the cap and the proof. After an exception or a finish, every call throws.
class Stream {
 public:
  /// The device must outlive the stream.
  Stream(const Scheme& scheme, Device& device, StreamOptions options = {});
  Stream(Stream&&) noexcept;
  Stream& operator=(Stream&&) noexcept;
  ~Stream();

  /// Adds bytes, which need not end where a leaf does. They may be reused once the call returns.
  void write(ByteView bytes);
  void write(const Input& input);
  /// Adds one leaf of any length. A stream takes leaves or bytes, not both.
  void add_leaf(ByteView leaf);

  /// The leaves so far. It has their width if they all have one, but for a last chunk that falls short.
  [[nodiscard]] MatrixShape shape() const;

  /// Throws if a position is past the last leaf. The commitment's shape is a `count_of_leaves`.
  Committed finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Builds the shard of `range` from `input`, which holds just its leaves. `options.positions` count in the whole
/// tree, and those outside the range are left to other shards. Under sorted pairs a shard refuses leaves that resemble
/// a pair of digests, unless `tree_leaves` says that the whole tree's count is a power of two.
Shard build_shard(const Scheme& scheme, Device& device, LeafRange range, const Input& input,
                  const StreamOptions& options = {}, std::optional<u64> tree_leaves = {});

/// Hashes all of `input` as one message, in bounded memory. The `output_bytes` go to `sink` in pieces, in order. Only
/// BLAKE3 can share a long message among threads or with a GPU; other hashes take it on this thread.
void hash_message(const HashFunction& function, Device& device, const Input& input, u64 output_bytes,
                  const std::function<void(ByteView)>& sink);

}  // namespace merklize
