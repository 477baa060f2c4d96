// A verifier accepts every honest proof, and no proof whose claim has been changed.
#include "merklize/verify.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "merklize/cpu.hpp"
#include "support/allocations.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

using Visit = std::function<void(const char* what, const Proof& changed)>;

void change_contents(const Proof& proof, u64 size, Random& random, const Visit& visit) {
  const auto change = [&](const char* what, const std::function<void(Proof&)>& edit) {
    Proof changed = proof;
    edit(changed);
    visit(what, changed);
  };
  const auto flip = [&](Bytes& bytes, u64 first, u64 count) {
    bytes[first + random.below(count)] ^= 1 << random.below(8);
  };
  for (u64 i = 0; i < proof.leaves.size(); ++i) {
    change("a longer leaf", [&](Proof& p) { p.leaves[i].push_back(0); });
    change("an index past 2^32", [&](Proof& p) { p.indices[i] += u64{1} << 32; });
    if (proof.leaves[i].empty()) continue;
    change("a flipped leaf", [&](Proof& p) { flip(p.leaves[i], 0, p.leaves[i].size()); });
    change("a shorter leaf", [&](Proof& p) { p.leaves[i].pop_back(); });
    change("a repeat with another value", [&](Proof& p) {
      p.indices.push_back(p.indices[i]);
      p.leaves.push_back(proof.leaves[i]);
      flip(p.leaves.back(), 0, p.leaves[i].size());
    });
  }
  for (u64 at = 0; at < proof.siblings.size(); at += size) {
    change("a flipped sibling", [&](Proof& p) { flip(p.siblings, at, size); });
    change("too few siblings", [&](Proof& p) { p.siblings.resize(at); });
  }
  change("one more sibling", [&](Proof& p) { p.siblings.resize(p.siblings.size() + size); });
  change("one more byte of siblings", [&](Proof& p) { p.siblings.push_back(0); });
  change("a leaf with no index", [&](Proof& p) { p.indices.pop_back(); });
  change("another scheme", [&](Proof& p) { p.format = p.format == Format::plain ? Format::counted : Format::plain; });
  change("another hash", [&](Proof& p) { p.hash = p.hash == Hash::sha256 ? Hash::blake3 : Hash::sha256; });
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
  change("a hash that does not exist", [&](Proof& p) { p.hash = Hash{200}; });
  change("one more flag",
         [&](Proof& p) { p.proof_flags.emplace(proof.proof_flags.value_or(std::vector<bool>())).push_back(true); });
  change("one more byte of batch_proof",
         [&](Proof& p) { p.batch_proof = proof.batch_proof.value_or(Bytes()) + Bytes{0}; });
  if (proof.batch_proof) {
    change("no batch_proof", [&](Proof& p) { p.batch_proof.reset(); });
    change("a flipped batch_proof",
           [&](Proof& p) { flip(p.batch_proof.emplace(*proof.batch_proof), 0, proof.batch_proof->size()); });
  }
  for (u64 i = 0; proof.proof_flags && i < proof.proof_flags->size(); ++i) {
    change("a flipped flag", [&](Proof& p) { p.proof_flags.emplace(*proof.proof_flags)[i].flip(); });
  }
}

/// The changes that a scheme which binds positions must also notice.
void change_positions(const Proof& proof, const Oracle& oracle, const Visit& visit) {
  for (const u64 count : {u64{0}, proof.leaf_count - 1, proof.leaf_count + 1, 2 * proof.leaf_count, ~u64{0}}) {
    Proof changed = proof;
    changed.leaf_count = count;
    visit("another count", changed);
  }
  for (u64 i = 0; i < proof.indices.size(); ++i) {
    for (const u64 index : {proof.indices[i] ^ 1, proof.indices[i] ^ 2, proof.indices[i] + 1, proof.leaf_count - 1}) {
      if (index < proof.leaf_count && oracle.proof({index}).leaves[0] == proof.leaves[i]) continue;
      Proof changed = proof;
      changed.indices[i] = index;
      visit("another index", changed);
    }
  }
}

void expect_only_the_truth(Commitment commitment, const Proof& proof, const Oracle& oracle, Random& random) {
  const Scheme& scheme = commitment.scheme;
  const Needs needs = scheme.rules().needs;
  if (needs != Needs::shape && commitment.shape.size() == 1)
    commitment.shape = needs == Needs::count ? count_of_leaves(proof.leaf_count) : Shape();
  const Verdict honest = verify(commitment, proof);
  ASSERT_TRUE(honest) << honest.reason;
  EXPECT_EQ(honest.claim == Claim::positions, !scheme.sorts_pairs());

  Proof shuffled = proof;
  shuffled.indices.push_back(proof.indices[0]);
  shuffled.leaves.push_back(proof.leaves[0]);
  std::ranges::reverse(shuffled.indices);
  std::ranges::reverse(shuffled.leaves);
  EXPECT_TRUE(verify(commitment, shuffled));

  const Visit expect_invalid = [&](const char* what, const Proof& changed) {
    const Verdict verdict = verify(commitment, changed);
    EXPECT_TRUE(!verdict && !verdict.reason.empty()) << what;
  };
  change_contents(proof, scheme.digest_bytes(), random, expect_invalid);
  if (!scheme.sorts_pairs()) change_positions(proof, oracle, expect_invalid);
  const u64 cap_entry =
      proof.indices[0] >>
      geometry_of(scheme, commitment.shape.empty() ? count_of_leaves(proof.leaf_count) : commitment.shape).top;
  commitment.root[cap_entry * scheme.digest_bytes() + random.below(scheme.digest_bytes())] ^= 1;
  expect_invalid("a flipped root", proof);
}

class Verifier : public BackendTest {
 protected:
  void SetUp() override { use("portable"); }

  Random random_{5};
};

TEST_F(Verifier, EverySubsetOfEverySmallTree) {
  for (const Scheme& scheme : every_scheme()) {
    for (u64 leaves = 1; leaves <= 8; ++leaves) {
      if (!allows(scheme, leaves)) continue;
      const Sample sample = simple_sample(random_, scheme, leaves);
      const Built built(backend(), sample);
      const Oracle oracle = sample.oracle();
      for (u64 subset = 1; subset < u64{1} << leaves && !HasFailure(); ++subset) {
        SCOPED_TRACE(concat(sample.describe(), ", subset ", subset));
        std::vector<u64> positions;
        for (u64 rest = subset; rest != 0; rest &= rest - 1) positions.push_back(std::countr_zero(rest));
        const Proof proof = built.prove(positions);
        ASSERT_EQ(proof.siblings, oracle.proof({positions.begin(), positions.end()}).siblings);
        expect_only_the_truth(built.commitment(), proof, oracle, random_);
      }
    }
  }
}

TEST_F(Verifier, RandomTrees) {
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const Sample sample = random_sample(random_, 100);
    SCOPED_TRACE(sample.describe());
    const Built built(backend(), sample);
    const u64 leaves = built.plan.leaves();
    const Proof proof = built.prove({random_.below(leaves), random_.below(leaves), leaves - 1});
    // Short leaves may be equal, which makes some changes harmless.
    if (std::ranges::all_of(proof.leaves, [](const Bytes& leaf) { return leaf.size() >= 8; }))
      expect_only_the_truth(built.commitment(), proof, sample.oracle(), random_);
  }
}

TEST_F(Verifier, NeedsWhatTheSchemeDoesNotBind) {
  const Proof proof{.leaf_count = 2, .indices = {0}, .leaves = {Bytes(8)}, .siblings = Bytes(32)};
  EXPECT_REFUSED(verify({Scheme::plain(), {}, Bytes(32)}, proof), "number of leaves");
  EXPECT_REFUSED(verify({Scheme::rfc6962(), {}, Bytes(32)}, proof), "number of leaves");
  for (const Scheme& scheme : {Scheme::plonky3(), Scheme::winterfell(), Scheme::stwo()}) {
    EXPECT_REFUSED(verify({scheme, count_of_leaves(2), Bytes(32)}, proof), "shape");
  }
  EXPECT_REFUSED(verify({Scheme::counted(), {}, Bytes(31)}, proof), "has 31 bytes");
  EXPECT_REFUSED(verify({Scheme::counted(), {}, Bytes(64)}, proof), "has 64 bytes");
  EXPECT_REFUSED(verify({Scheme::plain(Hash::blake3, 1), count_of_leaves(2), Bytes(32)}, proof), "must be 2 digests");
}

TEST_F(Verifier, SaysWhenTheProofIsForOtherRules) {
  const Built built(backend(), simple_sample(random_, Scheme::counted(Hash::sha256), 4));
  const Bytes root = built.commitment().root;
  EXPECT_TRUE(mentions(verify({Scheme::counted(), {}, root}, built.prove({1})).reason,
                       "the hash sha256, but the verifier's is blake3"));
  EXPECT_TRUE(
      mentions(verify({Scheme::rfc6962(), count_of_leaves(4), root}, built.prove({1})).reason, "counted scheme"));
}

TEST_F(Verifier, SortedPairsClaimNoMoreThanTheyShow) {
  const auto claim = [&](const Scheme& scheme, u64 leaves, u64 leaf_bytes) {
    const Built built(backend(), {scheme, {packed_rows(random_, leaves, leaf_bytes)}});
    return verify(built.commitment(), built.prove({1})).claim;
  };
  const Scheme sorted = Scheme::plain().with_sorted_pairs();
  EXPECT_EQ(claim(sorted, 3, 20), Claim::membership);
  EXPECT_EQ(claim(sorted, 4, 64), Claim::membership);
  EXPECT_REFUSED(claim(sorted, 3, 64), "could pass for an inner node");
  EXPECT_EQ(claim(sorted.with_prehashed_leaves(), 4, 32), Claim::membership);
  EXPECT_EQ(claim(sorted.with_prehashed_leaves(), 3, 32), Claim::leaf_or_inner_node);
  EXPECT_EQ(claim(Scheme::openzeppelin(LeafOrder::as_given), 3, 64), Claim::membership);
  EXPECT_EQ(claim(Scheme::openzeppelin(LeafOrder::as_given).with_prehashed_leaves(), 4, 32), Claim::leaf_or_inner_node);
}

TEST_F(Verifier, ASortedPairIsNoLeaf) {
  const Scheme sorted = Scheme::plain().with_sorted_pairs();
  const Built built(backend(), simple_sample(random_, sorted, 3));
  const Bytes nodes = backend().get(built.nodes);
  const auto node = [&](u64 index) { return Bytes(&nodes[32 * index], &nodes[32 * index + 32]); };
  const Bytes inner =
      std::min(to_hex(node(0)), to_hex(node(1))) == to_hex(node(0)) ? node(0) + node(1) : node(1) + node(0);
  ASSERT_EQ(digest_of(Hash::blake3, inner), node(3));
  const Proof forged{Format::plain, Hash::blake3, 3, {2}, {inner}, node(2)};
  EXPECT_TRUE(mentions(verify({sorted, count_of_leaves(3), built.commitment().root}, forged).reason, "inner node"));
}

TEST_F(Verifier, OpenZeppelinIndicesAndCountAreOnlyHints) {
  const Built built(backend(), simple_sample(random_, Scheme::openzeppelin(LeafOrder::as_given), 7));
  Proof proof = built.prove({1, 4, 6});
  proof.indices = {9, 0, 0};
  proof.leaf_count = 10;
  const Commitment commitment{Scheme::openzeppelin(LeafOrder::as_given), {}, built.commitment().root};
  EXPECT_TRUE(verify(commitment, proof));
  proof.leaf_count = 9;
  EXPECT_FALSE(verify(commitment, proof));
  Proof single = built.prove({3});
  single.proof_flags.reset();
  EXPECT_TRUE(verify(commitment, single));
}

TEST_F(Verifier, APaddingSiblingMustBeZero) {
  const Stored four = packed_rows(random_, 4, 8);
  const Built built(backend(), {Scheme::plonky3(), {four}});
  Proof proof = built.prove({2});
  proof.leaf_count = 3;
  EXPECT_TRUE(mentions(verify({Scheme::plonky3(), {{3, 8}}, built.commitment().root}, proof).reason,
                       "padding of layer 0 is not zero"));
}

TEST_F(Verifier, MaskedBytesMustBeZero) {
  const HashFunction masked = HashFunction(Hash::keccak256).masked(Mask::first(20));
  const Scheme scheme = Scheme::plain(masked).with_prehashed_leaves();
  const Bytes clean = Bytes(20, 7) + Bytes(12);
  const Bytes dirty = Bytes(20, 7) + Bytes(11) + Bytes{1};
  // Each root is what these bytes hash to, so only the check of their form can fail.
  const auto reason = [&](const Bytes& leaf, const Bytes& sibling, u8 last_of_root = 0) {
    Commitment commitment{scheme, count_of_leaves(2), node_digest(scheme, leaf, sibling)};
    commitment.root.back() = last_of_root;
    const Verdict verdict = verify(commitment, {Format::plain, Hash::keccak256, 2, {0}, {leaf}, sibling});
    EXPECT_EQ(verify_paths(commitment, std::vector<u64>{0}, leaf, sibling).reason, verdict.reason);
    EXPECT_EQ(verify_path(commitment, 0, leaf, sibling).reason, verdict.reason);
    return verdict.reason;
  };
  EXPECT_EQ(reason(clean, clean), "");
  // NOLINTNEXTLINE(readability-suspicious-call-argument)
  EXPECT_TRUE(mentions(reason(dirty, clean), "a prehashed leaf is no digest"));
  EXPECT_TRUE(mentions(reason(clean, dirty), "a sibling is no digest"));
  EXPECT_TRUE(mentions(reason(clean, clean, 1), "the root is no digest"));
  const Bytes leaves = clean + dirty;
  EXPECT_REFUSED(cpu::Tree(scheme, Matrix::chunks(leaves, 32)), "under this mask");
}

TEST_F(Verifier, ABarePathOfEveryLeafOfEverySmallTree) {
  for (const Scheme& scheme : every_scheme()) {
    for (u64 leaves = 1; leaves <= 11; ++leaves) {
      if (!allows(scheme, leaves)) continue;
      const Built built(backend(), simple_sample(random_, scheme, leaves));
      const Commitment commitment = built.commitment();
      for (u64 index = 0; index < leaves; ++index) {
        SCOPED_TRACE(concat(scheme.rules().name, ", leaf ", index, " of ", leaves));
        const Proof proof = built.prove({index});
        const Bytes& leaf = proof.leaves[0];
        Bytes other = leaf;
        other[0] ^= 1;
        EXPECT_EQ(verify_path(commitment, index, leaf, proof.siblings).claim, verify(commitment, proof).claim);
        EXPECT_FALSE(verify_path(commitment, index, other, proof.siblings));
        EXPECT_FALSE(verify_path(commitment, leaves, leaf, proof.siblings));
        EXPECT_FALSE(verify_path(commitment, index, leaf, proof.siblings + Bytes(scheme.digest_bytes())));
        EXPECT_FALSE(verify_path(commitment, index, leaf, proof.siblings + Bytes(1)));
        if (scheme.sorts_pairs()) {
          EXPECT_TRUE(verify_path(commitment, std::nullopt, leaf, proof.siblings));
          EXPECT_TRUE(verify_path({scheme, {}, commitment.root}, std::nullopt, leaf, proof.siblings));
        } else {
          EXPECT_EQ(leaves == 1,
                    static_cast<bool>(verify_path(commitment, (index + 1) % leaves, leaf, proof.siblings)));
          EXPECT_REFUSED(verify_path(commitment, std::nullopt, leaf, proof.siblings), "given the index");
          EXPECT_REFUSED(verify_path({scheme, {}, commitment.root}, index, leaf, proof.siblings), "must be given");
        }
      }
    }
  }
}

TEST_F(Verifier, ABarePathWithNoCountClaimsLess) {
  const Scheme sorted = Scheme::plain().with_sorted_pairs();
  const Built built(backend(), {sorted, {packed_rows(random_, 4, 20)}});
  const Bytes root = built.commitment().root;
  const Proof proof = built.prove({0});
  EXPECT_EQ(verify_path({sorted, {}, root}, {}, proof.leaves[0], proof.siblings).claim,
            Claim::membership_unless_a_leaf_poses);
  EXPECT_EQ(verify_path({sorted, count_of_leaves(4), root}, {}, proof.leaves[0], proof.siblings).claim,
            Claim::membership);
  EXPECT_TRUE(mentions(verify_path({sorted, count_of_leaves(8), root}, {}, proof.leaves[0], proof.siblings).reason,
                       "a path of 2 siblings"));

  // The two children of the root, offered as one leaf with an empty path.
  const Bytes nodes = backend().get(built.nodes);
  const Bytes left(&nodes[128], &nodes[160]);
  const Bytes right(&nodes[160], &nodes[192]);
  const Bytes pair = to_hex(left) < to_hex(right) ? left + right : right + left;
  ASSERT_EQ(digest_of(Hash::blake3, pair), root);
  EXPECT_TRUE(mentions(verify_path({sorted, {}, root}, {}, pair, {}).reason, "inner node"));
  EXPECT_FALSE(verify_path({sorted, count_of_leaves(4), root}, {}, pair, {}));
  EXPECT_EQ(verify_path({sorted.with_prehashed_leaves(), {}, root}, {}, left, right).claim, Claim::leaf_or_inner_node);
}

TEST_F(Verifier, WholePathsThatMeetAreEachChecked) {
  const Built built(backend(), simple_sample(random_, Scheme::plain(), 7));
  const std::vector<u64> positions = {0, 1, 6, 1, 3};
  Bytes rows(positions.size() * built.plan.row_bytes());
  Bytes paths(positions.size() * built.plan.path_bytes());
  cpu::open(built.plan, built.sources, built.nodes, {positions}, {rows, paths});
  EXPECT_TRUE(verify_paths(built.commitment(), positions, rows, paths));
  for (u8& byte : paths) {
    byte ^= 1;
    EXPECT_FALSE(verify_paths(built.commitment(), positions, rows, paths)) << &byte - paths.data();
    byte ^= 1;
  }
}

TEST_F(Verifier, APathAllocatesNothing) {
  const Built built(backend(), simple_sample(random_, Scheme::counted(), 1000));
  const Commitment commitment = built.commitment();
  const Proof proof = built.prove({777});
  const u64 before = allocations();
  const Claim claim = verify(commitment, proof).claim;
  EXPECT_EQ(allocations(), before);
  EXPECT_EQ(claim, Claim::positions);
  EXPECT_EQ(built.prove({777}), proof);
  EXPECT_GT(allocations(), before);
}

}  // namespace
}  // namespace merklize::test
