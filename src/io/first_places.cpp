#include "io/first_places.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>
#include <random>
#include <utility>

#include "merklize/hash.hpp"

namespace merklize::io {
namespace {

constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;
// While a table is filled again, the slots of so many entries are being prefetched.
constexpr std::size_t entries_ahead = 16;

/// With small pages, nearly every look at a large table would miss the TLB. The system may ignore the advice.
std::vector<u32> empty_slots(std::size_t count) {
  std::vector<u32> slots;
  slots.reserve(count);
  void* start = slots.data();
  std::size_t bytes = count * sizeof(u32);
  if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) != nullptr)
    madvise(start, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
  slots.resize(count);
  return slots;
}

}  // namespace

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
  prefetch_slot(fingerprint);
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
  slots_ = empty_slots(size);
  for (u32 number = 0; const Entry& entry : entries_) {
    if (number + entries_ahead < entries_.size()) prefetch_slot(entries_[number + entries_ahead].key);
    const u32 hash = hash_of(entry.key);
    u32 at = hash & low_bits();
    while (slots_[at] != 0) at = (at + 1) & low_bits();
    slots_[at] = (hash & ~low_bits()) | ++number;
  }
}

}  // namespace merklize::io
