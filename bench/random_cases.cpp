#include <algorithm>
#include <bit>
#include <random>

#include "cases.hpp"
#include "support/message.hpp"

namespace merklize::bench {
namespace {

constexpr unsigned cases_for_each_hash = 24;

class Draw {
 public:
  explicit Draw(u64 seed) : engine_(seed) {}

  u64 between(u64 least, u64 most) { return least + engine_() % (most - least + 1); }
  bool one_in(u64 odds) { return engine_() % odds == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[engine_() % choices.size()];
  }

 private:
  std::mt19937_64 engine_;
};

/// How one prover keeps all its matrices.
struct Habits {
  explicit Habits(Draw& draw)
      : layout(draw.pick({&rows_of, &columns_of, &columns_of, &table_of})),
        element_bytes(draw.pick({4U, 4U, 4U, 8U, 8U, 16U})),
        rows_per_leaf(draw.pick({1U, 1U, 1U, 1U, 2U, 4U, 16U})),
        is_reversed(draw.one_in(3)) {
    if (draw.one_in(3))
      encoding = element_bytes == 4 ? Encoding::mersenne31
                                    : draw.pick({Encoding::goldilocks, Encoding::goldilocks_montgomery});
  }

  /// Each leaf gets about this many bytes.
  [[nodiscard]] Matrix matrix(u64 leaves, u64 bytes) const {
    const u64 columns = std::max<u64>(bytes / element_bytes / rows_per_leaf, 1);
    Matrix view = layout(leaves * rows_per_leaf, columns * element_bytes, element_bytes).encoded_as(encoding);
    view.is_bit_reversed = is_reversed;
    return view.rows_per_leaf(rows_per_leaf);
  }

  [[nodiscard]] std::string name() const {
    constexpr std::array encodings = {"", ",m31", ",goldilocks", ",montgomery"};
    return concat(layout == rows_of    ? "rows"
                  : layout == table_of ? "table"
                                       : "columns",
                  "-of-", element_bytes, encodings.at(static_cast<std::size_t>(encoding)),
                  is_reversed ? ",reversed" : "", rows_per_leaf > 1 ? concat(",", rows_per_leaf, "-a-leaf") : "");
  }

  Matrix (*layout)(u64, u64, u32);
  u32 element_bytes;
  u32 rows_per_leaf;
  bool is_reversed;
  Encoding encoding = Encoding::raw;
};

Case random_case(Draw& draw, Hash hash, u64 bytes) {
  const Habits habits(draw);
  const u64 width = draw.one_in(5) ? draw.between(2000, 12'000) : draw.between(64, 1200);
  const u64 leaves = std::bit_ceil(bytes / width) * draw.pick({1U, 2U});
  const u64 kind = draw.between(0, 9);
  if (kind == 0 && width < 2000)
    return ragged_case(Scheme::plain(hash), concat("ragged/2^", ceil_log2(leaves), "x", width), leaves, width / 10,
                       2 * width - width / 10);

  std::vector<Matrix> matrices;
  const u64 joined = kind <= 3 ? draw.between(2, 8) : 1;
  matrices.reserve(joined);
  for (u64 i = 0; i < joined; ++i)
    matrices.push_back(habits.matrix(leaves, draw.between(width / joined, 3 * width / joined / 2)));
  const bool has_mixed_heights = kind == 4 || kind == 5;
  for (u64 rows = leaves; has_mixed_heights && (rows >>= draw.between(1, 3)) >= 16;)
    matrices.push_back(habits.matrix(rows, std::min(draw.between(32, 4000), bytes / 2 / rows)));
  Scheme scheme = Scheme::plonky3(hash);
  if (kind == 6 && hash == Hash::blake3)
    scheme = Scheme::winterfell(hash, detail::round_up(width / 4, habits.element_bytes));
  const unsigned dropped = draw.one_in(6) ? static_cast<unsigned>(draw.between(1, max_dropped_layers)) : 0;
  return make_case(scheme,
                   concat(scheme.rules().name, "/", habits.name(), "/2^", ceil_log2(leaves), "x", width,
                          joined > 1 ? concat("/joined", joined) : "", has_mixed_heights ? "/mixed" : "",
                          dropped > 0 ? concat("/drop", dropped) : ""),
                   matrices, {.dropped_layers = dropped});
}

}  // namespace

std::vector<Case> random_cases(u64 seed, u64 bytes) {
  Draw draw(seed);
  std::vector<Case> cases;
  for (const Hash hash : {Hash::blake3, Hash::keccak256}) {
    for (unsigned i = 0; i < cases_for_each_hash; ++i) cases.push_back(random_case(draw, hash, bytes));
  }
  return cases;
}

}  // namespace merklize::bench
