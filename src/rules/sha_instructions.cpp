#include "rules/sha_instructions.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

#include <algorithm>
#include <cstring>

#include "hashes/sha256.hpp"
#include "merklize/detail/host_table.hpp"
#include "rules/presets.hpp"

#define MERKLIZE_SHA gnu::target("sha,sse4.1")

namespace merklize {
namespace {

bool has_sha_instructions() {
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  const bool has_sse = __get_cpuid(1, &a, &b, &c, &d) != 0 && (c & bit_SSE4_1) != 0;
  return has_sse && __get_cpuid_count(7, 0, &a, &b, &c, &d) != 0 && (b & bit_SHA) != 0;
}

constexpr auto round_constants = [] {
  Array<u32, 64> constants{};
  for (unsigned round = 0; round < decltype(constants)::size; ++round)
    constants[round] = hash::Sha256Rounds::constant(round);
  return constants;
}();

MERKLIZE_INLINE __m128i four_words(const void* words) { return _mm_loadu_si128(static_cast<const __m128i*>(words)); }

/// One message in registers. The names list the working variables from the highest word down.
struct ShaRegisters {
  __m128i abef, cdgh;
  /// The last 16 words of the schedule.
  __m128i words[4];

  MERKLIZE_INLINE explicit ShaRegisters(const Array<u32, 8>& chain) {
    const __m128i abcd = _mm_shuffle_epi32(four_words(&chain[0]), 0x1b);
    const __m128i efgh = _mm_shuffle_epi32(four_words(&chain[4]), 0x1b);
    abef = _mm_unpackhi_epi64(efgh, abcd);
    cdgh = _mm_unpacklo_epi64(efgh, abcd);
  }

  MERKLIZE_INLINE void load(const void* block) {
    MERKLIZE_UNROLL
    for (unsigned i = 0; i < 4; ++i) words[i] = four_words(static_cast<const u8*>(block) + i * sizeof(__m128i));
  }

  MERKLIZE_INLINE void save(Array<u32, 8>& chain) const {
    const __m128i halves[2] = {_mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), 0x1b),
                               _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), 0x1b)};
    std::memcpy(&chain, halves, sizeof chain);
  }

  /// Rounds `4 * step` to `4 * step + 3`.
  [[MERKLIZE_SHA]] MERKLIZE_INLINE void four_rounds(unsigned step) {
    __m128i& next = words[step % 4];
    if (step >= 4) {
      const __m128i last = words[(step + 3) % 4];
      const __m128i seven_back = _mm_alignr_epi8(last, words[(step + 2) % 4], 4);
      next = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(next, words[(step + 1) % 4]), seven_back), last);
    }
    const __m128i sums = _mm_add_epi32(next, four_words(&round_constants[4 * step]));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_shuffle_epi32(sums, 0x0e));
  }

  MERKLIZE_INLINE void add_chain_of(const ShaRegisters& before) {
    abef = _mm_add_epi32(abef, before.abef);
    cdgh = _mm_add_epi32(cdgh, before.cdgh);
  }
};

template <class... Messages>
[[MERKLIZE_SHA]] MERKLIZE_INLINE void compress_interleaved(Messages&... messages) {
  const ShaRegisters before[] = {messages...};
  MERKLIZE_UNROLL
  for (unsigned step = 0; step < 16; ++step) (messages.four_rounds(step), ...);
  const ShaRegisters* next = before;
  (messages.add_chain_of(*next++), ...);
}

/// Takes whole blocks of a message as it lies.
[[MERKLIZE_SHA]] void compress_blocks(Array<u32, 8>& chain, ByteView blocks) {
  const __m128i big_endian = _mm_set_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203);
  ShaRegisters message(chain);
  for (u64 at = 0; at < blocks.size(); at += sizeof message.words) {
    message.load(&blocks[at]);
    MERKLIZE_UNROLL
    for (__m128i& words : message.words) words = _mm_shuffle_epi8(words, big_endian);
    compress_interleaved(message);
  }
  message.save(chain);
}

[[MERKLIZE_SHA]] void compress_two(Array<u32, 8>* chains, const Array<u32, 16>* blocks) {
  ShaRegisters first(chains[0]);
  ShaRegisters second(chains[1]);
  first.load(&blocks[0]);
  second.load(&blocks[1]);
  compress_interleaved(first, second);
  first.save(chains[0]);
  second.save(chains[1]);
}

struct OneCompression {
  [[MERKLIZE_SHA]] static void compress(Array<u32, 8>& chain, const Array<u32, 16>& block) {
    ShaRegisters message(chain);
    message.load(&block);
    compress_interleaved(message);
    message.save(chain);
  }
};

using Sha256OnInstructions = hash::BasicSha256<OneCompression>;
constexpr detail::Features sha256_features = features_of(Hash::sha256);

/// Unlike the hasher of any ordinary hash, it keeps the chain in registers from block to block.
class LongSha256 final : public detail::MessageHasher {
 public:
  explicit LongSha256(const HashFunction& function) : roles_(function) {}

  void update(ByteView bytes) override {
    while (!bytes.empty()) {
      u64 taken = bytes.size() / sizeof block_ * sizeof block_;
      if (held_ == 0 && taken > 0) {
        absorb(bytes.first(taken));
      } else {
        taken = std::min<u64>(bytes.size(), sizeof block_ - held_);
        std::memcpy(block_bytes().data() + held_, bytes.data(), taken);
        held_ = (held_ + taken) % sizeof block_;
        if (held_ == 0) absorb(block_bytes());
      }
      bytes = bytes.subspan(taken);
    }
  }

  void add_subtree(const detail::Chain& /*chain*/, u64 /*chunks*/) override {}

  void write_output(Span<u8> part) override {
    std::ranges::fill(block_bytes().subspan(held_), 0);
    const auto digest = roles_.finish(roles_.ordinary().absorb_last(state_, block_, held_).digest());
    std::memcpy(part.data(), &digest, sizeof digest);
  }

 private:
  Span<u8> block_bytes() { return {reinterpret_cast<u8*>(&block_), sizeof block_}; }

  void absorb(ByteView blocks) {
    compress_blocks(state_.chain, blocks);
    state_.bytes += blocks.size();
  }

  detail::Roles<Sha256OnInstructions, sha256_features> roles_;
  Sha256OnInstructions::State<u32> state_ = roles_.ordinary().start<u32>();
  Array<u32, 16> block_{};
  u32 held_ = 0;
};

}  // namespace

bool uses_sha_instructions(const HashFunction& function) {
  static const bool has_them = has_sha_instructions();
  return has_them && function.id == Hash::sha256 && function.arithmetic != Arithmetic::integers;
}

const detail::HostTable& host_table_on_sha_instructions() {
  static constexpr detail::HostTable table = [] {
    detail::HostTable usual = detail::host_table<Sha256OnInstructions, sha256_features>;
    usual.start_message = [](const HashFunction& function) -> std::unique_ptr<detail::MessageHasher> {
      return std::make_unique<LongSha256>(function);
    };
    return usual;
  }();
  return table;
}

// Two messages at a time hide the latency of a round, and more would not fit in the registers.
void compress_on_sha_instructions(Array<Array<u32, 8>, 4>& chains, const Array<Array<u32, 16>, 4>& blocks) {
  for (unsigned i = 0; i < std::size(chains.items); i += 2) compress_two(&chains[i], &blocks[i]);
}

}  // namespace merklize
#else
bool merklize::uses_sha_instructions(const HashFunction& /*function*/) { return false; }
#endif
