// With one of these macros defined, this must not compile. CMakeLists.txt has the message that each must give.
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "merklize/cpu.hpp"
#include "merklize/hash/keccak.hpp"
#if __cplusplus >= 202002L
#include "merklize/make_hash.hpp"
#endif
#ifdef UNTYPED_BUFFER
#include "merklize/gpu.hpp"
#endif

using namespace merklize;

namespace {

/// All that the contract asks for, with no base.
struct Bare {
  using Scalar = u32;
  static constexpr unsigned block_bytes = 32;
  static constexpr unsigned digest_bytes = 32;
  static constexpr unsigned element_bytes = 4;
#ifndef HASH_WITH_NO_COST
  static constexpr unsigned cost = 1;
#endif
#ifndef HASH_WITH_NO_BINDS_LENGTH
  static constexpr bool binds_length = false;
#endif

  template <class Word, class Reader>
  Array<Word, 8> leaf(Reader& read, u32 length) const {
    Array<Word, 8> block;
    read(block, hash::smaller(length, block_bytes));
    return block;
  }

#ifndef HASH_WITH_NO_NODE
  template <class Word>
  [[nodiscard]] Array<Word, 8> node(const Array<Word, 8>& left, const Array<Word, 8>& /*right*/) const {
    return left;
  }
#endif

  template <class Word>
  [[nodiscard]] Array<Word, 8> finish(const Array<Word, 8>& digest) const {
    return digest;
  }

  static bool is_canonical(const u8* /*bytes*/, std::size_t /*size*/) { return true; }
};

#ifdef HASH_THAT_HIDES_A_STEP
struct OtherStart : hash::Keccak256 {
  template <class Word>
  [[nodiscard]] State<Word> start() const {
    return {1};
  }
};
const HashFunction other_start = make_hash<OtherStart>("other-start");
#endif

}  // namespace

int main() {
  const std::vector<u32> words(8);
  Matrix view = Matrix::row_major(Span<const u32>(words), 2, 4);
#if __cplusplus >= 202002L
  static_cast<void>(make_hash<Bare>("bare"));
#endif

#ifdef WRONG_WORDS
  hash::output_of(hash::Keccak256(), Array<u32, 4>{});
#elif defined(TEMPORARY_VECTOR)
  view = Matrix::row_major(std::vector<u32>(8), 2, 4);
#elif defined(TEMPORARY_ARRAY)
  view = Matrix::column_major(std::array<u32, 8>{}, 2, 4);
#elif defined(TEMPORARY_CHUNKS)
  view = Matrix::chunks(Bytes(8), 4);
#elif defined(TEMPORARY_OFFSETS)
  view = Matrix::ragged(words, std::vector<u64>{0, 4});
#elif defined(TEMPORARY_TABLE)
  view = Matrix::column_table(std::vector{words.data()}, 8);
#elif defined(TEMPORARY_POSITIONS)
  const Queries queries{std::vector<u64>{1}};
#elif defined(STRINGS)
  const std::vector<std::string> strings(2);
  view = Matrix::chunks(strings, 32);
#elif defined(STRING_VIEWS)
  const std::vector<std::string_view> strings(2);
  view = Matrix::row_major(strings, 2, 1);
#elif defined(POINTERS)
  const std::vector<const u32*> pointers(2);
  view = Matrix::column_major(pointers, 2, 1);
#elif defined(PADDING)
  struct Padded {
    u8 tag;
    u32 value;
  };
  const std::vector<Padded> padded(2);
  view = Matrix::chunks(padded, 8);
#elif defined(UNTYPED_BUFFER)
  const gpu::DeviceBuffer buffer;
  view = Matrix::column_major(buffer, 2, 4);
#elif defined(UNNAMED_ORDER)
  Scheme::openzeppelin();
#elif defined(ENGINE)
  cpu::device().make_engine();
#endif
  return view.rows == 2 ? 0 : 1;
}
