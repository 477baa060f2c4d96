#include "hashes/sha256.hpp"

#include "lanes/hashes/compile.hpp"
#include "rules/sha_instructions.hpp"

namespace merklize::cpu {

template const detail::LaneTables& built_in_lanes<Hash::sha256>();

#ifdef __x86_64__
namespace {

/// Takes the lanes apart for the SHA instructions, which hold one message in a vector.
struct LanesOnShaInstructions {
  using Word = detail::Lanes<u32, detail::PortableVectors::bytes>;
  template <unsigned Size>
  using Apart = Array<Array<u32, Size>, Word::count>;

  static void compress(Array<Word, 8>& chain, const Array<Word, 16>& block) {
    Apart<8> chains = apart(chain);
    compress_on_sha_instructions(chains, apart(block));
    Array<const u8*, Word::count> from;
    for (unsigned lane = 0; lane < Word::count; ++lane) from[lane] = reinterpret_cast<const u8*>(&chains[lane]);
    detail::load_lanes(chain, &from[0], 0, sizeof chains[0]);
  }

  template <unsigned Size>
  MERKLIZE_INLINE static Apart<Size> apart(const Array<Word, Size>& words) {
    Apart<Size> messages;
    MERKLIZE_UNROLL
    for (unsigned first = 0; first < Size; first += Word::count) {
      Array<Word, Word::count> square = {words[first], words[first + 1], words[first + 2], words[first + 3]};
      detail::transpose(square);
      MERKLIZE_UNROLL
      for (unsigned lane = 0; lane < Word::count; ++lane)
        std::memcpy(&messages[lane][first], &square[lane], sizeof(Word));
    }
    return messages;
  }
};

}  // namespace

const detail::LaneTable& lanes_on_sha_instructions() {
  using Roles = detail::Roles<hash::BasicSha256<LanesOnShaInstructions>, features_of(Hash::sha256)>;
  static constexpr detail::LaneTable table = detail::lane_table<Roles, detail::PortableVectors>();
  return table;
}
#endif

}  // namespace merklize::cpu
