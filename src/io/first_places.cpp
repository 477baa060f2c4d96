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

std::optional<RowPlace> FirstPlaces::add(ByteView key, RowPlace place) {
  // The last byte tells a short key's length, or that this is a digest.
  std::array<u8, sizeof(Fingerprint)> bytes{};
  if (key.size() < bytes.size()) {
    std::ranges::copy(key, bytes.begin());
  } else {
    std::copy_n(digest_of(Hash::blake3, key).begin(), bytes.size(), bytes.begin());
  }
  bytes.back() = static_cast<u8>(std::min(key.size(), bytes.size()));
  const auto fingerprint = std::bit_cast<Fingerprint>(bytes);
  u64 sum = 0;
  for (std::size_t i = 0; i < fingerprint.size(); ++i) sum += multipliers_[i] * fingerprint[i];
  // Keys that count up would otherwise fill runs of slots.
  const auto hash = static_cast<u32>((sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32);

  std::size_t at = home_of(hash);
  for (; slots_[at].entry != 0; at = (at + 1) & (slots_.size() - 1)) {
    if (slots_[at].hash == hash && entries_[slots_[at].entry - 1].key == fingerprint)
      return entries_[slots_[at].entry - 1].place;
  }
  entries_.push_back({fingerprint, place});
  slots_[at] = {hash, static_cast<u32>(entries_.size())};
  if (entries_.size() > slots_.size() / 4 * 3) grow();
  return std::nullopt;
}

void FirstPlaces::grow() {
  if (slots_.size() > ~u32{0}) throw std::bad_alloc();
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.entry == 0) continue;
    std::size_t at = home_of(slot.hash);
    while (slots_[at].entry != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace merklize::io
