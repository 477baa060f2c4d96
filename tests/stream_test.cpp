// Streams and shards against whole builds.
#include "merklize/stream.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

#include "merklize/cpu.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

Input input_of(ByteView bytes, bool is_sized) {
  const auto read = [bytes](u64 offset, Span<u8> into) {
    const u64 count = std::min<u64>(into.size(), bytes.size() - offset);
    std::copy_n(bytes.data() + offset, count, into.data());
    return count;
  };
  return {read, is_sized ? std::optional(bytes.size()) : std::nullopt};
}

void expect_like_whole_build(const Committed& done, const Scheme& scheme, const Matrix& leaves,
                             const std::vector<u64>& positions) {
  const cpu::Tree whole(scheme, leaves);
  EXPECT_EQ(to_hex(done.commitment.root), to_hex(whole.commitment().root));
  EXPECT_EQ(done.commitment.shape, count_of_leaves(leaves.rows));
  EXPECT_TRUE(done.proof == (positions.empty() ? std::nullopt : std::optional(whole.open(positions))));
}

class Streams : public OnEveryBackend {
 protected:
  std::vector<u64> some_positions(u64 leaves) {
    if (leaves == 0) return {};
    return {leaves - 1, random_.below(leaves), random_.below(leaves), leaves / 2, leaves / 2};
  }

  /// One that the count allows.
  Scheme some_scheme(u64 leaves) {
    const Scheme scheme =
        random_.pick({Scheme::counted(), Scheme::rfc6962(), Scheme::plain(Hash::blake3_192).with_sorted_pairs(),
                      Scheme::plain(Hash::blake3, static_cast<unsigned>(1 + random_.below(8)))});
    return is_refused([&] { return geometry_of(scheme, count_of_leaves(leaves)); }) ? some_scheme(leaves) : scheme;
  }

  Random random_{4};
};

TEST_P(Streams, BytesInPiecesOfAnySize) {
  Device device = backend().device();
  const u64 piece = device.piece_bytes();
  const Bytes all = random_.bytes(5 * piece);
  for (const u64 size : {u64{0}, u64{1}, u64{4096}, piece - 1, piece, piece + 1, 2 * piece, 4 * piece - 1000, 4 * piece,
                         5 * piece - 7}) {
    for (const u64 leaf_bytes : {u64{100}, u64{1024}, piece / 4 + 1}) {
      const Matrix leaves = Matrix::chunks(ByteView(all).first(size), leaf_bytes);
      const Scheme scheme = some_scheme(leaves.rows);
      const std::vector<u64> positions = some_positions(leaves.rows);
      SCOPED_TRACE(concat(scheme.rules().name, " cap ", scheme.cap_height, ", ", size, " by ", leaf_bytes));
      Stream stream(scheme, device, {leaf_bytes, positions});
      for (ByteView rest = ByteView(all).first(size); !rest.empty();) {
        const ByteView next =
            rest.first(std::min<u64>(rest.size(), random_.below(random_.pick<u64>({100, piece, 8 * piece}))));
        if (random_.one_in(3)) {
          stream.write(next);
        } else {
          stream.write(input_of(next, random_.one_in(2)));
        }
        rest = rest.subspan(next.size());
      }
      expect_like_whole_build(stream.finish(), scheme, leaves, positions);
    }
  }
}

TEST_P(Streams, SingleLeavesOfAnyLength) {
  Device device = backend().device();
  for (const auto& [count, most_bytes] : {std::pair<u64, u64>{1, 0}, {7, 3}, {250, 70'000}, {270'000, 3}}) {
    const Stored rows = ragged_rows(random_, count, most_bytes);
    Scheme scheme = some_scheme(count);
    scheme.sorted_pairs = scheme.sorted_pairs && most_bytes < scheme.digest_bytes();
    const std::vector<u64> positions = some_positions(count);
    Stream stream(scheme, device, {.positions = positions});
    for (const Bytes& row : rows.rows[0]) stream.add_leaf(row);
    expect_like_whole_build(stream.finish(), scheme, Matrix::ragged(rows.memory, rows.offsets), positions);
  }
}

TEST_P(Streams, AFailureEndsTheStream) {
  Device device = backend().device();
  const u64 piece = device.piece_bytes();
  for (const bool is_sized : {true, false}) {
    Stream stream(Scheme::counted(), device);
    const auto read = [&](u64 offset, Span<u8> into) {
      if (offset >= 5 * piece) refuse("the disk broke");
      std::ranges::fill(into, 0);
      return u64{into.size()};
    };
    EXPECT_REFUSED(stream.write({read, is_sized ? std::optional(9 * piece) : std::nullopt}), "the disk broke");
    EXPECT_REFUSED(stream.finish(), "finished or failed");
  }
  const Bytes bytes(100);
  EXPECT_REFUSED(Stream(Scheme::counted(), device).write({input_of(bytes, true).read, 101}),
                 "ended after 100 of its 101 bytes");
  EXPECT_REFUSED(Stream(Scheme::counted(), device, {.positions = {0}}).finish(), "no leaf 0 in a tree of 0");
  EXPECT_REFUSED(Stream(Scheme::plain(), device).finish(), "at least 1 leaf");
  EXPECT_REFUSED(Stream(Scheme::plonky3(), device), "not in a stream");
  EXPECT_REFUSED(Stream(Scheme::counted(), device, {max_stream_leaf_bytes + 1}), "leaf size");
  EXPECT_REFUSED(Stream(Scheme::counted().with_prehashed_leaves(), device).write(Bytes(32)), "one has 1024");
  EXPECT_REFUSED(Stream(Scheme::counted(), device).write(Input{[](u64, Span<u8>) { return ~u64{0}; }}), "room for");
  Stream mixed(Scheme::counted(), device);
  mixed.add_leaf({});
  EXPECT_REFUSED(mixed.write(bytes), "cannot take bytes");
}

TEST_P(Streams, ShardsMergeIntoTheWholeTree) {
  Device device = backend().device();
  for (const u64 count : {0, 1, 2, 3, 8, 61, 64, 1000}) {
    for (const unsigned parts : {1, 2, 3, 5}) {
      const Bytes bytes = random_.bytes(count == 0 ? 0 : 10 * count - 3);
      const Scheme scheme = some_scheme(count);
      const std::vector<u64> positions = some_positions(count);
      std::vector<Shard> shards;
      for (const auto& ranges : split(scheme, count, parts)) {
        for (const LeafRange& range : ranges) {
          const ByteView part =
              ByteView(bytes).subspan(10 * range.first, std::min(10 * range.count, bytes.size() - 10 * range.first));
          shards.insert(shards.begin(), build_shard(scheme, device, range, input_of(part, true), {10, positions}));
        }
      }
      expect_like_whole_build(merge(scheme, count, shards), scheme, Matrix::chunks(bytes, 10), positions);
    }
  }
}

TEST_P(Streams, ShardsOfAProversTreeMergeIntoIt) {
  for (int round = 0; round < 60 && !HasFailure(); ++round) {
    const auto cap_height = static_cast<unsigned>(random_.below(3));
    const Scheme scheme = random_.pick({Scheme::plonky3(Hash::blake3, cap_height), Scheme::plonky3(Hash::keccak_u64),
                                        Scheme::winterfell(Hash::blake3_192, 8), Scheme::stwo()});
    const u64 count =
        scheme.format == Format::plonky3 && random_.one_in(2) ? 1 + random_.below(200) : u64{2} << random_.below(7);
    Sample whole{scheme, {packed_rows(random_, count, 24)}};
    if (scheme.format != Format::winterfell) whole.matrices.push_back(packed_rows(random_, count, 8));
    SCOPED_TRACE(whole.describe());
    const Built built(backend(), whole);
    const std::vector<u64> positions = some_positions(count);
    std::vector<Shard> shards;
    for (const auto& ranges : split(scheme, count, static_cast<unsigned>(1 + random_.below(4)))) {
      for (const LeafRange& range : ranges) {
        std::vector<Matrix> own = built.sources;
        for (Matrix& matrix : own)
          matrix = Matrix::row_major(static_cast<const u8*>(matrix.data) + range.first * matrix.columns, range.count,
                                     matrix.columns);
        const Built part(backend(), scheme.unsealed(), own);
        std::vector<u64> asked;
        for (const u64 position : positions) {
          if (position - range.first < range.count) asked.push_back(position - range.first);
        }
        shards.push_back(
            {scheme, range, part.commitment().root, asked.empty() ? std::nullopt : std::optional(part.prove(asked))});
      }
    }
    const Committed merged = merge(scheme, built.plan.shape(), shards);
    EXPECT_EQ(merged.commitment, built.commitment());
    EXPECT_TRUE(merged.proof == built.prove(positions));
  }
  EXPECT_REFUSED(merge(Scheme::plonky3(), 8, {}), "has a shape");
  EXPECT_REFUSED(merge(Scheme::stwo(), Shape{{8, 4}, {2, 4}}, {}), "a row of every matrix");
}

MERKLIZE_ON_EVERY_BACKEND(Streams);

TEST(StalledStreams, ReadOnlyAWindowAhead) {
  Device device = cpu::device({.threads = 2});
  const u64 piece = device.piece_bytes();
  constexpr u64 pieces = 6000;
  std::atomic<u64> others = 0;
  // The first read stalls until the other thread has stopped reading, and then fails.
  const auto read = [&](u64 offset, Span<u8> into) {
    for (u64 seen = ~u64{0}; offset == 0 && (others == 0 || std::exchange(seen, others) != others);)
      std::this_thread::sleep_for(std::chrono::milliseconds(200));
    if (offset == 0) refuse("the disk broke");
    ++others;
    std::ranges::fill(into, 0);
    return u64{into.size()};
  };
  EXPECT_REFUSED(Stream(Scheme::counted(), device).write({read, pieces * piece}), "the disk broke");
  EXPECT_LT(others, pieces / 2);
}

TEST(Shards, MergingRefusesWhatIsNotOneTree) {
  const Scheme scheme = Scheme::counted();
  const auto merged = [&](u64 leaves, std::initializer_list<LeafRange> ranges,
                          const Scheme& rules = Scheme::counted()) {
    std::vector<Shard> shards;
    for (const LeafRange& range : ranges) shards.push_back({rules, range, Bytes(32)});
    return merge(rules.cap_height > 0 ? rules : scheme, leaves, shards);
  };
  EXPECT_EQ(merged(11, {{8, 3}, {0, 4}, {4, 4}}).commitment.root.size(), 32);
  EXPECT_REFUSED(merged(12, {{0, 4}, {8, 4}}), "no shard holds leaves 4 to 7");
  EXPECT_REFUSED(merged(12, {{0, 8}}), "no shard holds leaves 8 to 11");
  EXPECT_REFUSED(merged(8, {{0, 8}, {4, 4}}), "two shards hold leaf 4");
  EXPECT_REFUSED(merged(6, {{0, 2}, {2, 4}}), "misaligned");
  EXPECT_REFUSED(merged(4, {{0, 3}, {3, 1}}), "misaligned");
  EXPECT_REFUSED(merged(3, {{0, 4}}), "does not fit");
  EXPECT_REFUSED(merged(4, {{0, 4}}, Scheme::counted(Hash::sha256)), "other rules");
  EXPECT_REFUSED(merged(4, {{0, 4}}, Scheme::plain(Hash::blake3, 1)), "above the cap");
  EXPECT_REFUSED(merge(Scheme::openzeppelin(LeafOrder::as_given), 0, {}), "built whole");
}

TEST(Shards, MergingRefusesAShardThatWasBuiltAmiss) {
  const Scheme scheme = Scheme::counted();
  const Bytes bytes(80);
  const auto as_eight = [&](const Scheme& rules, u64 leaves) {
    const cpu::Tree part(rules, Matrix::row_major(bytes, leaves, 10));
    return merge(scheme, 8, std::vector<Shard>{{scheme, {0, 8}, part.commitment().root, part.open({0})}});
  };
  EXPECT_EQ(as_eight(scheme.unsealed(), 8).commitment.root,
            cpu::Tree(scheme, Matrix::chunks(bytes, 10)).commitment().root);
  EXPECT_REFUSED(as_eight(scheme, 8), "not built under scheme.unsealed()");
  EXPECT_REFUSED(as_eight(scheme.unsealed(), 7), "its opening is of 7");

  Device device = cpu::device();
  const auto shard = [&](u64 first, u64 size) {
    return build_shard(scheme, device, {first, 4}, input_of(ByteView(bytes).first(size), true), {10});
  };
  EXPECT_REFUSED(merge(scheme, 8, std::vector{shard(0, 39), shard(4, 40)}), "ends within a leaf");
}

TEST(Shards, MergingRefusesOpenedLeavesOfAnotherWidth) {
  const Bytes bytes(128);
  // The second of two shards, whose first and last leaves are opened.
  const auto merged = [&](const Scheme& scheme, const Shape& whole, const Sources& own) {
    const cpu::Tree part(scheme.unsealed(), own);
    const Bytes top = part.commitment().root;
    return merge(scheme, whole, std::vector<Shard>{{scheme, {0, 4}, top}, {scheme, {4, 4}, top, part.open({0, 3})}});
  };
  const Matrix narrow = Matrix::row_major(bytes, 4, 8);
  const Matrix wide = Matrix::row_major(bytes, 4, 24);
  EXPECT_TRUE(merged(Scheme::plonky3(), {{8, 8}, {8, 24}}, {narrow, wide}).proof);
  EXPECT_REFUSED(merged(Scheme::plonky3(), {{8, 8}, {8, 24}}, wide), "leaf 4 has 24 bytes in its shard's opening");
  EXPECT_REFUSED(merged(Scheme::plonky3(), {{8, 8}}, wide), "but the tree's shape gives it 8");

  const Matrix ends_short = Matrix::chunks(ByteView(bytes).first(29), 8);
  EXPECT_TRUE(merged(Scheme::counted(), {{8, 8, 3}}, ends_short).proof);
  EXPECT_TRUE(merged(Scheme::counted(), count_of_leaves(8), ends_short).proof);
  EXPECT_REFUSED(merged(Scheme::counted(), {{8, 8}}, ends_short), "leaf 7 has 5 bytes");
  EXPECT_REFUSED(merged(Scheme::counted(), {{8, 8, 3}}, narrow), "leaf 7 has 8 bytes");
}

TEST(Shards, PartsGetAboutEqualShares) {
  for (const auto& ranges : split(Scheme::counted(), 1 << 20, 3)) {
    u64 leaves = 0;
    for (const LeafRange& range : ranges) leaves += range.count;
    EXPECT_LE(leaves, (1 << 20) / 3 * 9 / 8);
  }
}

TEST(Shards, APartGetsTheFewestThatHoldItsShare) {
  using Counts = std::vector<std::vector<u64>>;
  const auto counts = [](const Scheme& scheme, u64 leaves, unsigned parts) {
    Counts each;
    for (const auto& ranges : split(scheme, leaves, parts))
      std::ranges::transform(ranges, std::back_inserter(each.emplace_back()), &LeafRange::count);
    return each;
  };
  EXPECT_EQ(counts(Scheme::counted(), 1024, 2), Counts({{512}, {512}}));
  EXPECT_EQ(counts(Scheme::counted(), 1000, 1), Counts({{1000}}));
  EXPECT_EQ(counts(Scheme::counted(), 1000, 3), Counts({{256, 64, 32}, {32, 128, 128, 64}, {64, 232}}));
  EXPECT_EQ(counts(Scheme::counted(), 2, 3), Counts({{1}, {1}, {}}));
  EXPECT_EQ(counts(Scheme::plonky3(Hash::blake3, 2), 1024, 2), Counts({{256, 256}, {256, 256}}));
}

}  // namespace
}  // namespace merklize::test
