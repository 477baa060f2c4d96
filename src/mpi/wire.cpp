#include "mpi/wire.hpp"

#include <cstring>

namespace merklize::mpi {
namespace {

u64 take_number(ByteView& from) {
  u64 number = 0;
  std::memcpy(&number, from.data(), sizeof number);
  from = from.subspan(sizeof number);
  return number;
}

Bytes take_bytes(ByteView& from) {
  const u64 size = take_number(from);
  Bytes bytes(from.data(), from.data() + size);
  from = from.subspan(size);
  return bytes;
}

}  // namespace

void put(Bytes& to, u64 number) {
  to.resize(to.size() + sizeof number);
  std::memcpy(&to[to.size() - sizeof number], &number, sizeof number);
}

void put(Bytes& to, ByteView bytes) {
  put(to, bytes.size());
  to.insert(to.end(), bytes.begin(), bytes.end());
}

void put(Bytes& to, const Failure& failure) {
  put(to, Bytes(failure.message.begin(), failure.message.end()));
  put(to, failure.is_bad_argument ? 1 : 0);
}

// The bindings name every field, so that a new one does not compile until it is put here too.
void put(Bytes& to, const Scheme& scheme) {
  const auto& [format, hash, prehashed, cap_height, sorted_pairs, partition_bytes, lift, order, is_subtree] = scheme;
  const auto& [id, key, mask, arithmetic, user] = hash;
  const std::string_view name = user ? hash.info().name : "";
  const auto put_numbers = [&](auto... numbers) { (put(to, static_cast<u64>(numbers)), ...); };
  put_numbers(format, id, prehashed, cap_height, sorted_pairs, partition_bytes, order == LeafOrder::by_digest,
              is_subtree, lift.has_value(), lift.value_or(0), mask.has_value());
  if (mask) put_numbers(mask->end, mask->kept_bytes);
  put(to, key ? ByteView(*key) : ByteView());
  put(to, Bytes(name.begin(), name.end()));
}

void put(Bytes& to, const Shard& shard) {
  put(to, shard.range.first);
  put(to, shard.range.count);
  put(to, shard.top);
  put(to, shard.ends_short ? 1 : 0);
  put(to, shard.opening ? shard.opening->indices.size() : 0);
  if (!shard.opening || shard.opening->indices.empty()) return;
  for (std::size_t i = 0; i < shard.opening->indices.size(); ++i) {
    put(to, shard.opening->indices[i]);
    put(to, shard.opening->leaves.at(i));
  }
  put(to, shard.opening->siblings);
}

Failure take_failure(ByteView& from) {
  const Bytes message = take_bytes(from);
  return {{message.begin(), message.end()}, take_number(from) != 0};
}

Shard take_shard(ByteView& from, const Scheme& scheme) {
  Shard shard{scheme, {take_number(from), take_number(from)}, take_bytes(from)};
  shard.ends_short = take_number(from) != 0;
  const u64 opened = take_number(from);
  if (opened == 0) return shard;
  Proof& opening = shard.opening.emplace(
      Proof{.format = scheme.unsealed().format, .hash = scheme.hash.id, .leaf_count = shard.range.count});
  for (u64 i = 0; i < opened; ++i) {
    opening.indices.push_back(take_number(from));
    opening.leaves.push_back(take_bytes(from));
  }
  opening.siblings = take_bytes(from);
  return shard;
}

}  // namespace merklize::mpi
