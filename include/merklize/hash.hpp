// The hashes, as values to choose among at run time. Their code is in hash/, which this header does not include.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "merklize/bytes.hpp"

namespace merklize {

enum class Hash : u8 {  // NOLINT(readability-enum-initial-value)
  blake3,
  keccak256,
  sha3_256,
  shake128,
  blake2b_256,
  blake2s_256,
  sha256,
  blake3_192,
  keccak_u64,
  blake2s_7r,
  poseidon2_babybear,
  poseidon2_babybear_24,
  poseidon2_koalabear,
  poseidon2_koalabear_24,
  poseidon2_sp1,
  poseidon2_risc0,
  /// Any hash from a `make_hash`.
  user = 0xff,
};

/// hash/contract.hpp and hash/ordinary.hpp define these facts.
struct HashInfo {
  Hash hash;
  /// In files and on the command line.
  std::string_view name;
  unsigned digest_bytes;
  unsigned block_bytes;
  unsigned chunk_bytes;
  unsigned element_bytes;
  unsigned cost;
  /// Zero unless the hash is over a field of 32-bit words.
  u32 modulus;
  bool binds_length;
  bool pads;
  bool extendable;
  bool takes_key;
};

/// The built-in hashes, in the order of their enumerators.
extern const Span<const HashInfo> all_hashes;

inline constexpr unsigned max_digest_bytes = 32;

/// Throws unless the hash is built in.
const HashInfo& info(Hash hash);
std::optional<Hash> hash_named(std::string_view name);

using Key = std::array<u8, 32>;

/// Keeps 16 or more bytes at one end of every digest, and zeroes the rest, as Stone does. A digest keeps its length.
struct Mask {
  enum class End : u8 { first, last };

  End end = End::first;
  unsigned kept_bytes = max_digest_bytes;

  static Mask first(unsigned bytes) { return {End::first, bytes}; }
  static Mask last(unsigned bytes) { return {End::last, bytes}; }

  friend bool operator==(const Mask& a, const Mask& b) { return a.end == b.end && a.kept_bytes == b.kept_bytes; }
  friend bool operator!=(const Mask& a, const Mask& b) { return !(a == b); }
};

/// How a GPU reduces the products of a hash that has two ways, as Poseidon2 does. Both give the same digests.
/// `integers` also keeps SHA-256 off a CPU's SHA instructions.
enum class Arithmetic : u8 {
  automatic,  ///< doubles on a card whose FP64 unit is fast, and integers on any other
  integers,
  doubles,
};

namespace detail {
struct UserHash;
}

/// A hash, with its key if it is keyed, and its mask if it is masked.
struct HashFunction {
  HashFunction(Hash hash = Hash::blake3) : id(hash) {}  // NOLINT(*-explicit-constructor)
  HashFunction(Hash hash, const Key& secret) : id(hash), key(secret) {}

  Hash id;
  std::optional<Key> key;
  std::optional<Mask> mask;
  /// For tests and benchmarks. It is no part of what the hash is, and takes no part in comparisons.
  Arithmetic arithmetic = Arithmetic::automatic;
  /// The name and the compiled code of a user's hash, which `make_hash` sets.
  std::shared_ptr<const detail::UserHash> user;

  [[nodiscard]] HashFunction masked(const Mask& by) const;

  [[nodiscard]] const HashInfo& info() const;
  [[nodiscard]] unsigned digest_bytes() const { return info().digest_bytes; }

  /// Users' hashes are equal if their names are, whichever `make_hash` made each.
  friend bool operator==(const HashFunction& a, const HashFunction& b);
  friend bool operator!=(const HashFunction& a, const HashFunction& b) { return !(a == b); }
};

/// Throws unless `function` can hash messages of any length into `output_bytes` bytes.
void check_hash(const HashFunction& function, u64 output_bytes);

/// The digest of one message, on this thread.
Bytes digest_of(const HashFunction& function, ByteView message);

}  // namespace merklize
