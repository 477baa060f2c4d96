// The hashes of examples/own_hash, which come in by the door that any user's hash does.
#include "merklize/cpu.hpp"
#include "merklize/detail/cpu/lane_kernel.hpp"
#include "merklize/hash/keccak.hpp"
#include "merklize/make_hash.hpp"
#include "merklize/verify.hpp"
#include "own_hash/goldilocks_blake3.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

Bytes reduced_limbs(Bytes bytes) {
  for (u64 at = 0; at < bytes.size(); at += 8) *reinterpret_cast<u64*>(&bytes[at]) %= 0xffffffff00000001;
  return bytes;
}

class OwnHash : public OnEveryBackend {
 protected:
  Random random_{12};
};

TEST_P(OwnHash, AgreesWithTheVerifier) {
  Device device = backend().device();
  for (const HashFunction& function : {backend().own_hashes().goldilocks_blake3, backend().own_hashes().bare_sha256})
    EXPECT_NO_THROW(check_agreement(function, device));
}

TEST_P(OwnHash, ALimbPastGoldilocksIsReduced) {
  const std::vector<u64> cells(40, 204119536);
  const Bytes ordinary = digest_of(Hash::blake3, {reinterpret_cast<const u8*>(cells.data()), 8});
  ASSERT_NE(reduced_limbs(ordinary), ordinary);
  const Built built(backend(), Scheme::plonky3(backend().own_hashes().goldilocks_blake3),
                    {Matrix::row_major(backend().put_all<const u64>(cells), cells.size(), 1)});
  const Proof proof = built.prove({0});
  const Bytes leaf = reduced_limbs(ordinary);
  EXPECT_EQ(Bytes(proof.siblings.begin(), proof.siblings.begin() + 64),
            leaf + reduced_limbs(digest_of(Hash::blake3, leaf + leaf)));

  // A verifier compiles the hash for itself, and takes only reduced limbs.
  Commitment commitment = built.commitment();
  commitment.scheme = Scheme::plonky3(make_hash<GoldilocksBlake3>("goldilocks-blake3"));
  EXPECT_EQ(commitment, built.commitment());
  EXPECT_TRUE(verify(commitment, proof));
  Proof unreduced = proof;
  std::ranges::copy(ordinary, unreduced.siblings.begin());
  EXPECT_TRUE(mentions(verify(commitment, unreduced).reason, "a sibling is no digest"));
  unreduced = proof;
  unreduced.leaves[0] = Bytes(8, 0xff);
  EXPECT_TRUE(mentions(verify(commitment, unreduced).reason, "no element"));
}

TEST_P(OwnHash, ANodeMayBeABareCompression) {
  // The two children are "abc" with SHA-256's padding, so one compression of them is its digest.
  Bytes children = Bytes{'a', 'b', 'c', 0x80} + Bytes(59) + Bytes{24};
  const Buffer buffer = backend().put(children + Bytes(32));
  backend().merklize(backend().own_hashes().bare_sha256, buffer, 0, 2, 1);
  EXPECT_EQ(backend().get(buffer), children + digest_of(Hash::sha256, Bytes{'a', 'b', 'c'}));
}

TEST_P(OwnHash, RandomTreesUnderEachSchemeThatTakesIt) {
  const OwnHashes hashes = backend().own_hashes();
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    Sample sample = random_sample(random_, 300);
    sample.scheme.hash = round % 2 == 0 ? hashes.bare_sha256 : hashes.goldilocks_blake3;
    const std::vector<Matrix> sources = sample.place(backend());
    if (is_refused([&] { return Plan(sample.scheme, shape_of(sources)); })) continue;
    if (round % 2 == 1 && (sample.scheme.prehashed || sources[0].layout == Layout::ragged)) continue;
    SCOPED_TRACE(sample.describe());
    const Built built(backend(), sample.scheme, sources, sample.options);
    EXPECT_EQ(built.commitment().root, sample.oracle().root());
    const u64 position = random_.below(built.plan.leaves());
    EXPECT_EQ(built.prove({position}), sample.oracle().proof({position}));
  }
}

TEST_P(OwnHash, AMissingTableThrows) {
  const Sample sample{Scheme::plonky3(make_hash<GoldilocksBlake3>("mine")), {packed_rows(random_, 4, 8)}};
  EXPECT_REFUSED(Built(backend(), sample), "mine was not compiled for the");
}

MERKLIZE_ON_EVERY_BACKEND(OwnHash);

struct Unbound : hash::Blake3 {
  static constexpr bool binds_length = false;
};

TEST(OwnHashRules, TraitsDecideTheSchemes) {
  const HashFunction unbound = make_hash<Unbound>("unbound");
  const HashFunction bound = make_hash<GoldilocksBlake3>("bound");
  EXPECT_NO_THROW(check_scheme(Scheme::plonky3(unbound)));
  EXPECT_REFUSED(check_scheme(Scheme::plain(unbound)), "does not take unbound");
  EXPECT_REFUSED(check_scheme(Scheme::counted(unbound)), "does not take unbound");
  EXPECT_NO_THROW(check_scheme(Scheme::counted(bound)));
  EXPECT_REFUSED(check_scheme({Format::winterfell, bound}), "does not take bound");
  EXPECT_REFUSED(Plan(Scheme::plonky3(bound), {{4, 12}}), "whole elements of 8 bytes");
  EXPECT_REFUSED(check_hash(bound, 64), "exactly 32 bytes");
  EXPECT_REFUSED(make_hash<Unbound>("blake3"), "a name that no built-in hash has");
  EXPECT_REFUSED(check_scheme(Scheme::plonky3(Hash::user)), "make_hash");
  EXPECT_NE(bound, make_hash<GoldilocksBlake3>("other"));
}

/// It comes straight from the base of ordinary hashes, and has its own idea of a leaf and of an element.
struct Strict : hash::keccak::Sponge<Strict, 136> {
  static constexpr bool binds_length = true;

  template <class Word>
  void absorb(State<Word>& /*state*/, const Block<Word>& /*block*/) const {}
  template <class Word>
  [[nodiscard]] hash::FixedOutput<Digest<Word>> absorb_last(State<Word> /*state*/, const Block<Word>& /*block*/,
                                                            u32 /*bytes*/) const {
    return {};
  }
  template <class Word, class Reader>
  [[nodiscard]] Digest<Word> leaf(Reader& /*read*/, u32 length) const {
    return {length};
  }
  static bool is_canonical(const u8* bytes, std::size_t size) { return size == 0 || bytes[0] < 100; }
};

TEST(OwnHashRules, AnOrdinaryHashKeepsItsOwnLeafAndItsOwnCheck) {
  const Scheme scheme = Scheme::plain(make_hash<Strict>("strict"));
  const Bytes root = Bytes{1} + Bytes(31);
  EXPECT_EQ(digest_of(scheme.hash, Bytes{7}), root);
  const Commitment commitment{scheme, count_of_leaves(1), root};
  EXPECT_TRUE(verify_path(commitment, 0, Bytes{7}, {}));
  EXPECT_FALSE(verify_path(commitment, 0, Bytes{200}, {}));
}

template <bool Pads>
struct Chunked : hash::OrdinaryHash<Chunked<Pads>, u32, 64, 32> {
  static constexpr bool pads = Pads;
  static constexpr unsigned chunk_bytes = 1024;

  template <class Word>
  [[nodiscard]] Word start() const {
    return {};
  }
  void absorb_last(u32 /*state*/, const Array<u32, 16>& /*block*/, u32 /*bytes*/, const u32& /*missing*/) const {}
};

TEST(OwnHashRules, RowsOfDifferentLengthsShareLanesOnlyWhereTheHashAllows) {
  EXPECT_TRUE(detail::TakesUnevenLanes<GoldilocksBlake3>);
  EXPECT_TRUE(detail::TakesUnevenLanes<Chunked<false>>);
  EXPECT_FALSE(detail::TakesUnevenLanes<Chunked<true>>);
  EXPECT_FALSE(detail::TakesUnevenLanes<Strict>);
  EXPECT_FALSE(detail::TakesUnevenLanes<hash::KeccakU64>);
}

TEST(OwnHashRules, ADisagreementIsFound) {
  const HashFunction lanes = own_hashes_on_cpu().bare_sha256;
  const HashFunction host = own_hashes_on_cpu().goldilocks_blake3;
  const HashFunction mixed =
      detail::register_hash(detail::table_version, host.info(), *host.user->host, lanes.user->lanes, nullptr);
  Device device = cpu::device();
  try {
    check_agreement(mixed, device);
    ADD_FAILURE() << "nothing was found";
  } catch (const std::logic_error& error) {
    EXPECT_TRUE(mentions(error.what(), "for leaf 0 of 64 row-major rows of 8 bytes, the device gives"));
  }
  EXPECT_REFUSED(detail::register_hash(0, host.info(), *host.user->host, nullptr, nullptr), "another release");
}

}  // namespace
}  // namespace merklize::test
