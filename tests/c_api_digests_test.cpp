// Single digests through the C API.
#include "c_api_support.hpp"
#include "merklize/provers.hpp"

namespace merklize::test {
namespace {

TEST(CApiDigests, OfALeafAndANodeAreThoseOfATree) {
  Random random(3);
  for (const Scheme& scheme : every_scheme()) {
    const Bytes cells = random.bytes(64);
    const cpu::Tree tree(scheme, Matrix::row_major(cells, 2, scheme.prehashed ? scheme.digest_bytes() : 24));
    const Description described(scheme, {});
    SCOPED_TRACE(concat(described.scheme.name, " ", described.scheme.hash));
    const merklize_options* options = described.options.get();
    u64 size = 0;
    ASSERT_OK(merklize_digest_bytes(&described.scheme, &size));
    ASSERT_EQ(size, tree.plan().digest_bytes());

    const Proof proof = tree.open({0});
    const Bytes& leaf = proof.leaves[0];
    Bytes digest(size);
    ASSERT_OK(merklize_leaf_digest(&described.scheme, options, leaf.data(), leaf.size(), describe(digest)));
    EXPECT_EQ(digest, tree.open({1}).siblings);
    ASSERT_OK(
        merklize_node_digest(&described.scheme, options, digest.data(), proof.siblings.data(), size, describe(digest)));
    EXPECT_TRUE(std::ranges::equal(digest, ByteView(tree.ref().node(1, 0), size)));
  }
}

TEST(CApiDigests, ACapFoldsToTheRoot) {
  const Bytes cells = Random(4).bytes(u64{16} * 12);
  const Matrix matrix = Matrix::row_major(cells, 16, 12);
  for (const HashFunction& hash :
       {HashFunction(Hash::poseidon2_risc0), HashFunction(Hash::keccak256).masked(Mask::last(20))}) {
    const Scheme capped = hash.mask ? Scheme::plain(hash, 3) : Scheme::plonky3(hash, 3);
    const Description described(capped, matrix);
    const Bytes cap = cpu::Tree(capped, matrix).commitment().root;
    const merklize_commitment commitment = described.commitment(cap);
    Bytes root(32);
    ASSERT_OK(merklize_root_of_cap(&commitment, described.options.get(), describe(root)));
    EXPECT_EQ(root, cpu::Tree(capped.unsealed(), matrix).commitment().root);
  }
}

TEST(CApiDigests, Sp1sCommitmentIsThatOfCpp) {
  const Bytes cells = Random(5).bytes(u64{8} * 20);
  const Sources sources = {Matrix::row_major(cells, 8, 20), Matrix::row_major(cells, 8, 4)};
  const Commitment bare = cpu::Tree(Scheme::plonky3(Hash::poseidon2_sp1), sources).commitment();
  const Description described(bare.scheme, sources);
  const merklize_commitment commitment = described.commitment(bare.root);
  Bytes digest(32);
  ASSERT_OK(merklize_sp1_commitment(&commitment, nullptr, describe(digest)));
  EXPECT_EQ(digest, sp1_commitment(bare));
}

TEST(CApiDigests, BadCallsSayWhyAndWriteNothing) {
  const Bytes bytes(64, 0xff);
  Bytes digest(32);
  const merklize_buffer into = describe(digest);
  const merklize_scheme counted{};
  const Scheme field_scheme = Scheme::plonky3(Hash::poseidon2_sp1);
  const Description field(field_scheme, Matrix::row_major(bytes, 3, 8));
  u64 size = 0;
  EXPECT_BAD(merklize_digest_bytes(nullptr, &size), "the scheme is a null pointer");
  EXPECT_BAD(merklize_digest_bytes(&counted, nullptr), "the place for the size is a null pointer");

  EXPECT_BAD(merklize_leaf_digest(&counted, nullptr, nullptr, 4, into), "the leaf is a null pointer");
  EXPECT_BAD(merklize_leaf_digest(&counted, nullptr, bytes.data(), 4, {digest.data(), 31}), "32 bytes are needed");
  EXPECT_BAD(merklize_leaf_digest(&field.scheme, nullptr, bytes.data(), 6, into), "whole elements of 4 bytes");
  EXPECT_BAD(merklize_leaf_digest(&field.scheme, nullptr, bytes.data(), 8, into), "no element of the field");

  EXPECT_BAD(merklize_node_digest(&counted, nullptr, bytes.data(), nullptr, 32, into), "the right child is a null");
  EXPECT_BAD(merklize_node_digest(&counted, nullptr, bytes.data(), bytes.data(), 24, into), "one digest of 32 bytes");

  merklize_commitment commitment = field.commitment(ByteView(bytes).first(32));
  EXPECT_BAD(merklize_sp1_commitment(&commitment, nullptr, into), "a power of two of rows");
  EXPECT_BAD(merklize_sp1_commitment(nullptr, nullptr, into), "the commitment is a null pointer");
  EXPECT_BAD(merklize_root_of_cap(nullptr, nullptr, into), "the commitment is a null pointer");
  commitment.root_bytes = 48;
  EXPECT_BAD(merklize_root_of_cap(&commitment, nullptr, into), "48");
  EXPECT_EQ(digest, Bytes(32));
}

}  // namespace
}  // namespace merklize::test
