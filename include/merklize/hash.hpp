// The hashes, as values to choose among at run time.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "merklize/bytes.hpp"
#include "merklize/hash/blake2.hpp"
#include "merklize/hash/blake3.hpp"
#include "merklize/hash/hasher.hpp"
#include "merklize/hash/keccak.hpp"
#include "merklize/hash/sha256.hpp"

// Every hash: its enumerator, its name in files and on the command line, and its type in merklize::hash.
#define MERKLIZE_FOR_EACH_HASH(X)         \
  X(blake3, "blake3", Blake3)             \
  X(keccak256, "keccak256", Keccak256)    \
  X(sha3_256, "sha3-256", Sha3_256)       \
  X(shake128, "shake128", Shake128)       \
  X(blake2b_256, "blake2b-256", Blake2b)  \
  X(blake2s_256, "blake2s-256", Blake2s)  \
  X(sha256, "sha256", Sha256)             \
  X(blake3_192, "blake3-192", Blake3_192) \
  X(keccak_u64, "keccak-u64", KeccakU64)

namespace merklize {

#define MERKLIZE_ENUMERATOR(id, name, type) id,
enum class Hash : u8 { MERKLIZE_FOR_EACH_HASH(MERKLIZE_ENUMERATOR) };
#undef MERKLIZE_ENUMERATOR

struct HashInfo {
  Hash hash;
  std::string_view name;
  unsigned digest_bytes;
  unsigned block_bytes;
  unsigned chunk_bytes;
  bool pads;
  bool extendable;
  bool takes_key;
};

#define MERKLIZE_INFO(id, name, type) \
  HashInfo{Hash::id,                  \
           name,                      \
           hash::type::digest_bytes,  \
           hash::type::block_bytes,   \
           hash::type::chunk_bytes,   \
           hash::type::pads,          \
           hash::type::extendable,    \
           hash::type::takes_key},
inline constexpr std::array all_hashes = {MERKLIZE_FOR_EACH_HASH(MERKLIZE_INFO)};
#undef MERKLIZE_INFO

inline constexpr unsigned max_digest_bytes = 32;

constexpr const HashInfo& info(Hash hash) { return all_hashes.at(static_cast<std::size_t>(hash)); }
std::optional<Hash> hash_named(std::string_view name);

using Key = std::array<u8, 32>;

/// A hash, with its key if it is keyed.
struct HashFunction {
  HashFunction(Hash hash = Hash::blake3) : id(hash) {}  // NOLINT(*-explicit-constructor)
  HashFunction(Hash hash, const Key& secret) : id(hash), key(secret) {}

  Hash id;
  std::optional<Key> key;

  [[nodiscard]] unsigned digest_bytes() const { return info(id).digest_bytes; }
  bool operator==(const HashFunction&) const = default;
};

/// Throws unless `function` can hash messages of any length into `output_bytes` bytes.
void check_hash(const HashFunction& function, u64 output_bytes);

/// The digest of one message, on this thread.
Bytes digest_of(const HashFunction& function, ByteView message);

}  // namespace merklize
