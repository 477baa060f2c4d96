#include "io/first_places.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <random>
#include <utility>

#include "merklize/hash.hpp"

namespace merklize::io {

FirstPlaces::FirstPlaces() : slots_(16) {
  std::random_device random;
  for (u64& multiplier : multipliers_) multiplier = std::uniform_int_distribution<u64>()(random);
}

FirstPlaces::Fingerprint FirstPlaces::fingerprint_of(ByteView key) const {
  // The last byte tells a short key's length, or that this is a digest.
  std::array<u8, sizeof(Fingerprint)> bytes{};
  if (key.size() < bytes.size()) {
    std::ranges::copy(key, bytes.begin());
  } else {
    std::copy_n(digest_of(Hash::blake3, key).begin(), bytes.size(), bytes.begin());
  }
  bytes.back() = static_cast<u8>(std::min(key.size(), bytes.size()));
  const auto fingerprint = std::bit_cast<Fingerprint>(bytes);
  __builtin_prefetch(&slots_[hash_of(fingerprint) & low_bits()]);
  return fingerprint;
}

std::optional<RowPlace> FirstPlaces::add(const Fingerprint& key, RowPlace place) {
  const u32 hash = hash_of(key);
  u32 at = hash & low_bits();
  for (; slots_[at] != 0; at = (at + 1) & low_bits()) {
    if ((slots_[at] ^ hash) > low_bits()) continue;
    const Entry& entry = entries_[(slots_[at] & low_bits()) - 1];
    if (entry.key == key) return entry.place;
  }
  entries_.push_back({key, place});
  slots_[at] = (hash & ~low_bits()) | static_cast<u32>(entries_.size());
  if (entries_.size() > slots_.size() / 4 * 3) grow();
  return std::nullopt;
}

u32 FirstPlaces::hash_of(const Fingerprint& key) const {
  u64 sum = 0;
  for (std::size_t i = 0; i < key.size(); ++i) sum += multipliers_[i] * key[i];
  // Without this mixing, keys that count up could fill runs of slots.
  return static_cast<u32>((sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

void FirstPlaces::grow() {
  if (low_bits() == ~u32{0}) throw std::bad_alloc();
  // The old slots go first, since the entries say all that they do.
  const std::size_t size = 2 * std::exchange(slots_, {}).size();
  slots_.resize(size);
  for (u32 number = 0; const Entry& entry : entries_) {
    const u32 hash = hash_of(entry.key);
    u32 at = hash & low_bits();
    while (slots_[at] != 0) at = (at + 1) & low_bits();
    slots_[at] = (hash & ~low_bits()) | ++number;
  }
}

}  // namespace merklize::io
