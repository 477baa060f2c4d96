// The hashes against OpenSSL and published values, and every way of calling them against each other.
#include <openssl/evp.h>

#include "merklize/stream.hpp"
#include "rules/hashes.hpp"
#include "support/sample.hpp"

namespace merklize::test {
namespace {

Bytes from_openssl(const char* name, ByteView message, u64 output_bytes) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const EVP_MD* hash = EVP_get_digestbyname(name);
  Bytes output(output_bytes);
  EXPECT_EQ(EVP_DigestInit(context.get(), hash), 1);
  EXPECT_EQ(EVP_DigestUpdate(context.get(), message.data(), message.size()), 1);
  const bool is_extendable = (EVP_MD_flags(hash) & EVP_MD_FLAG_XOF) != 0;
  EXPECT_EQ(is_extendable ? EVP_DigestFinalXOF(context.get(), output.data(), output.size())
                          : EVP_DigestFinal(context.get(), output.data(), nullptr),
            1);
  return output;
}

/// Through the incremental hasher, in random pieces.
Bytes in_pieces(const HashFunction& function, ByteView message, u64 output_bytes, Random& random) {
  const auto hasher = host_table_of(function).start_message(function);
  while (!message.empty()) {
    const u64 piece = std::min<u64>(message.size(), random.below(random.pick<u64>({3, 200, 5000})));
    hasher->update(message.first(piece));
    message = message.subspan(piece);
  }
  Bytes bytes(output_bytes);
  hasher->write_output(bytes);
  return bytes;
}

std::vector<HashFunction> message_hashes() {
  std::vector<HashFunction> functions = {{Hash::blake3, Key{9, 8, 7}},
                                         HashFunction(Hash::blake3).masked(Mask::last(20))};
  for (const HashInfo& hash : all_hashes) {
    if (hash.binds_length) functions.emplace_back(hash.hash);
  }
  functions.emplace_back(Hash::sha256).arithmetic = Arithmetic::integers;
  functions.push_back(HashFunction(Hash::sha256).masked(Mask::first(20)));
  return functions;
}

TEST(Hashes, KnownDigests) {
  const Bytes a = {'a'};
  EXPECT_EQ(to_hex(digest_of(Hash::keccak256, a)), "3ac225168df54212a25c1c01fd35bebfea408fdac2e31ddd6f80a4bbf9a5f1cb");
  EXPECT_EQ(to_hex(digest_of(Hash::sha3_256, a)), "80084bf2fba02475726feb2cab2d8215eab14bc6bdd8bfb2c8151257032ecd8b");
  EXPECT_EQ(to_hex(digest_of(Hash::blake3, {})), "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262");
  EXPECT_EQ(to_hex(digest_of(Hash::blake3_192, {})), "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7");
  EXPECT_EQ(to_hex(digest_of(Hash::blake2b_256, {})),
            "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8");
}

TEST(Hashes, IncrementalAgreesWithOneShot) {
  Random random(2);
  for (const HashFunction& function : message_hashes()) {
    for (u64 bytes = 0; bytes < 9000; bytes += bytes < 350 || (bytes + 1) % 1024 < 2 ? 1 : 1023 - bytes % 1024) {
      const Bytes message = random.bytes(bytes);
      ASSERT_EQ(in_pieces(function, message, function.digest_bytes(), random), digest_of(function, message)) << bytes;
    }
  }
}

TEST(Hashes, NothingIsCutShortOrKeyedInVain) {
  EXPECT_REFUSED(check_hash(Hash::sha256, 16), "gives exactly 32 bytes, not 16");
  EXPECT_REFUSED(check_hash(Hash::blake3_192, 32), "gives exactly 24 bytes");
  EXPECT_REFUSED(check_hash(Hash::blake3, 0), "at least 1 byte");
  EXPECT_REFUSED(check_hash({Hash::blake2s_256, Key{}}, 32), "takes no key");
  EXPECT_REFUSED(digest_of(Hash::keccak_u64, {}), "does not bind the length");
  EXPECT_REFUSED(check_hash(HashFunction(Hash::blake3).masked(Mask::first(20)), 64), "with a mask gives exactly 32");
}

TEST(Hashes, AMaskKeepsOneEndAndZeroesTheRest) {
  const HashFunction keccak(Hash::keccak256);
  const Bytes a = {'a'};
  EXPECT_EQ(to_hex(digest_of(keccak.masked(Mask::first(20)), a)),
            "3ac225168df54212a25c1c01fd35bebfea408fda000000000000000000000000");
  EXPECT_EQ(to_hex(digest_of(keccak.masked(Mask::last(31)), a)),
            "00c225168df54212a25c1c01fd35bebfea408fdac2e31ddd6f80a4bbf9a5f1cb");
  EXPECT_REFUSED(digest_of(keccak.masked(Mask::first(15)), a), "from 16 to 32 bytes");
  EXPECT_REFUSED(digest_of(HashFunction(Hash::blake3_192).masked(Mask::last(25)), a), "from 16 to 24 bytes");
  EXPECT_REFUSED(check_scheme(Scheme::plain(keccak.masked(Mask::first(20))).with_sorted_pairs()),
                 "a mask with sorted pairs");
}

class Batches : public OnEveryBackend {
 protected:
  Bytes hash_rows(const HashFunction& function, const Stored& rows, u64 output_bytes) {
    const Buffer output = backend().poisoned(rows.rows[0].size() * output_bytes);
    backend().hash_rows(function, rows.place(backend()), output, output_bytes);
    return backend().get(output);
  }

  Random random_{3};
};

TEST_P(Batches, RandomLengthsAgreeWithOpenSsl) {
  for (const auto& [hash, name] : {std::pair{Hash::sha256, "SHA256"},
                                   {Hash::sha3_256, "SHA3-256"},
                                   {Hash::shake128, "SHAKE128"},
                                   {Hash::blake2s_256, "BLAKE2s256"}}) {
    for (int round = 0; round < 30; ++round) {
      const u64 output_bytes = hash == Hash::shake128 && round > 5 ? 1 + random_.below(700) : 32;
      const Stored rows =
          round % 2 == 0 ? ragged_rows(random_, 40, 400) : packed_rows(random_, random_.below(40), random_.below(1500));
      Bytes expected;
      for (const Bytes& row : rows.rows[0]) expected = expected + from_openssl(name, row, output_bytes);
      ASSERT_EQ(to_hex(hash_rows(hash, rows, output_bytes)), to_hex(expected)) << name;
    }
  }
}

TEST_P(Batches, EveryHashRowLengthAndOutputLength) {
  for (const HashFunction& function : message_hashes()) {
    for (const u64 row_bytes : {0, 1, 32, 63, 64, 128, 135, 136, 168, 1025, 40'000, 65'536}) {
      for (const u64 output_bytes : {u64{function.digest_bytes()}, u64{1}, u64{64}, u64{337}}) {
        if (output_bytes != function.digest_bytes() && (!info(function.id).extendable || function.mask)) continue;
        const u64 count = row_bytes > 2000 ? 3 : 33 + random_.below(2);
        const Stored rows = row_bytes == 0 || random_.one_in(2) ? packed_rows(random_, count, row_bytes)
                                                                : random_layout(random_, count, row_bytes);
        Bytes expected;
        for (const Bytes& row : rows.rows[0]) expected = expected + in_pieces(function, row, output_bytes, random_);
        ASSERT_EQ(to_hex(hash_rows(function, rows, output_bytes)), to_hex(expected))
            << info(function.id).name << " " << row_bytes;
      }
    }
  }
}

TEST_P(Batches, AShortOutputBufferIsRefused) {
  const Matrix rows = packed_rows(random_, 3, 5).place(backend());
  EXPECT_REFUSED(backend().hash_rows(Hash::blake3, rows, backend().poisoned(191), 64), "192 bytes are needed");
}

TEST_P(Batches, ALastRowCannotLackMoreThanItsLength) {
  const Bytes bytes(16);
  Matrix rows = Matrix::chunks(bytes, 8);
  rows.missing_bytes = 9;
  EXPECT_REFUSED(backend().hash_rows(Hash::blake3, rows, backend().poisoned(64), 32), "a row of 8 bytes cannot lack 9");
}

TEST_P(Batches, WholeMessagesAcrossPieces) {
  Device device = backend().device();
  const u64 piece = device.piece_bytes();
  const Bytes bytes = random_.bytes(4 * piece + 1);
  for (const HashFunction& function : {HashFunction(Hash::blake3, Key{5}), HashFunction(Hash::shake128)}) {
    for (const u64 size : {u64{0}, piece - 1, piece, piece + 1, 2 * piece, 3 * piece, 4 * piece + 1}) {
      if (!function.key && size > piece + 1) continue;
      const auto read = [&](u64 offset, Span<u8> into) {
        const u64 count = std::min<u64>(into.size(), size - offset);
        std::copy_n(bytes.data() + offset, count, into.data());
        return count;
      };
      Bytes output;
      hash_message(function, device, {read, size % 2 == 0 ? std::optional(size) : std::nullopt}, 200'000,
                   [&](ByteView more) { output.insert(output.end(), more.begin(), more.end()); });
      EXPECT_TRUE(output == in_pieces(function, {bytes.data(), size}, 200'000, random_)) << size;
    }
  }
}

MERKLIZE_ON_EVERY_BACKEND(Batches);

}  // namespace
}  // namespace merklize::test
