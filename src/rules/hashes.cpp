#include "rules/hashes.hpp"

#include <algorithm>

#include "merklize/shape.hpp"
#include "support/message.hpp"

namespace merklize {
namespace {

constexpr unsigned least_kept_bytes = 16;

}  // namespace

const HashInfo& info(Hash hash) {
  if (hash == Hash::user) refuse("a user's hash is the HashFunction that make_hash gave, and not Hash::user alone");
  if (static_cast<std::size_t>(hash) >= all_hashes.size())
    refuse("there is no hash number ", static_cast<unsigned>(hash));
  return all_hashes[static_cast<std::size_t>(hash)];
}

std::optional<Hash> hash_named(std::string_view name) {
  const auto* found = std::ranges::find(all_hashes, name, &HashInfo::name);
  return found == all_hashes.end() ? std::nullopt : std::optional(found->hash);
}

HashFunction HashFunction::masked(const Mask& by) const {
  HashFunction function = *this;
  function.mask = by;
  return function;
}

const HashInfo& HashFunction::info() const { return id == Hash::user && user ? user->info : merklize::info(id); }

bool operator==(const HashFunction& a, const HashFunction& b) {
  return a.id == b.id && a.key == b.key && a.mask == b.mask && (a.id != Hash::user || a.info().name == b.info().name);
}

HashFunction detail::register_hash(unsigned version, const HashInfo& info, const HostTable& host,
                                   const LaneTables* lanes, const KernelTable* kernels) {
  if (version != table_version) refuse("the hash was compiled with the headers of another release of merklize");
  if (info.name.empty() || hash_named(info.name)) refuse("a user's hash needs a name that no built-in hash has");
  const auto user = std::make_shared<UserHash>(UserHash{std::string(info.name), info, &host, lanes, kernels});
  user->info.name = user->name;
  HashFunction function = Hash::user;
  function.user = user;
  return function;
}

void check_parameters(const HashFunction& function) {
  const HashInfo& hash = function.info();
  if (function.key && !hash.takes_key) refuse(hash.name, " takes no key: only blake3 does");
  if (!function.mask) return;
  if (!hash.binds_length) refuse(hash.name, " takes no mask");
  if (function.mask->kept_bytes < least_kept_bytes || function.mask->kept_bytes > hash.digest_bytes) {
    refuse("a mask keeps from ", least_kept_bytes, " to ", hash.digest_bytes, " bytes of ", hash.name, ", not ",
           function.mask->kept_bytes);
  }
}

void check_output(const HashFunction& function, u64 output_bytes) {
  check_parameters(function);
  const HashInfo& hash = function.info();
  if (output_bytes == 0) refuse("the output length must be at least 1 byte");
  if (output_bytes != hash.digest_bytes && (!hash.extendable || function.mask)) {
    refuse(hash.name, function.mask ? " with a mask" : "", " gives exactly ", hash.digest_bytes, " bytes, not ",
           output_bytes);
  }
}

void check_hash(const HashFunction& function, u64 output_bytes) {
  if (!function.info().binds_length)
    refuse(function.info().name, " does not bind the length of a message, so it serves only in a plonky3 tree");
  check_output(function, output_bytes);
}

Bytes digest_of(const HashFunction& function, ByteView message) {
  Bytes digest(function.digest_bytes());
  check_hash(function, digest.size());
  const detail::HostTable& table = host_table_of(function);
  if (message.size() % function.info().element_bytes != 0)
    refuse(function.info().name, " takes whole elements of ", function.info().element_bytes, " bytes");
  if (message.size() <= max_leaf_bytes) {
    table.leaf(function, {}, message, digest.data());
    return digest;
  }
  if (table.start_message == nullptr) refuse(function.info().name, " takes at most ", max_leaf_bytes, " bytes");
  const auto hasher = table.start_message(function);
  hasher->update(message);
  hasher->write_output(digest);
  return digest;
}

}  // namespace merklize
