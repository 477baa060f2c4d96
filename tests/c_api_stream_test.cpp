// Devices and streams through the C API, against whole builds.
#include "c_api_support.hpp"

namespace merklize::test {
namespace {

/// The bytes must outlive it.
merklize_input c_input_of(Bytes& bytes, bool is_sized) {
  const auto read = [](void* context, u64 offset, merklize_buffer into, u64* count) {
    const Bytes& all = *static_cast<const Bytes*>(context);
    *count = std::min<u64>(into.bytes, all.size() - offset);
    std::copy_n(all.data() + offset, *count, static_cast<u8*>(into.data));
    return 0;
  };
  return {read, &bytes, is_sized ? bytes.size() : MERKLIZE_ANY_LENGTH};
}

struct Finished {
  merklize_status status = MERKLIZE_OK;
  Bytes root;
  u64 leaves = 0;
  Owned<merklize_proof> proof{nullptr, merklize_proof_destroy};
};

Finished finish_stream(merklize_stream* stream) {
  Finished done;
  const u8* root = nullptr;
  u64 root_bytes = 0;
  merklize_proof* proof = nullptr;
  done.status = merklize_stream_finish(stream, &root, &root_bytes, &done.leaves, &proof);
  done.root.assign(root, root + root_bytes);
  done.proof.reset(proof);
  return done;
}

class CApiStreams : public ThroughCApi {
 protected:
  void SetUp() override {
    ThroughCApi::SetUp();
    if (IsSkipped() || HasFailure()) return;
    merklize_device* made = nullptr;
    ASSERT_OK(place().on_gpu == 1 ? merklize_device_create_gpu(0, 2, &made) : merklize_device_create_cpu(2, &made));
    device.reset(made);
  }

  Owned<merklize_stream> start(const Description& described, u64 leaf_bytes, const std::vector<u64>& positions = {}) {
    merklize_stream* stream = nullptr;
    EXPECT_OK(merklize_stream_create(&described.scheme, described.options.get(), device.get(), leaf_bytes,
                                     positions.data(), positions.size(), &stream));
    return {stream, merklize_stream_destroy};
  }

  static void expect_whole_tree(merklize_stream* stream, const Scheme& scheme, const Matrix& rows,
                                const std::vector<u64>& positions) {
    const Description whole(scheme, rows);
    merklize_shape shape{};
    u64 missing_bytes = 0;
    ASSERT_OK(merklize_stream_shape(stream, &shape, &missing_bytes));
    EXPECT_EQ((MatrixShape{shape.rows, shape.row_bytes, missing_bytes}), rows.shape());

    Finished done = finish_stream(stream);
    ASSERT_OK(done.status);
    const cpu::Tree tree(scheme, rows);
    EXPECT_EQ(done.root, tree.commitment().root);
    EXPECT_EQ(done.leaves, rows.rows);
    ASSERT_EQ(done.proof == nullptr, positions.empty());
    if (positions.empty()) return;
    expect_proof(done.proof.release(), tree.open(positions), whole.commitment(done.root), whole.options.get());
  }

  Owned<merklize_device> device{nullptr, merklize_device_destroy};
};

TEST_P(CApiStreams, TakeBytesInPiecesOrFromAnInput) {
  const u64 piece = backend().device().piece_bytes();
  for (const Scheme& scheme :
       {Scheme::counted(), Scheme::rfc6962(), Scheme::plain(HashFunction(Hash::keccak256).masked(Mask::last(20)), 1)}) {
    const Description described(scheme, {});
    for (const u64 size : {u64{1500}, 3 * piece + 77}) {
      SCOPED_TRACE(concat(described.scheme.name, " ", size));
      Bytes bytes = random_.bytes(size);
      const Matrix rows = Matrix::chunks(bytes, 1024);
      const std::vector<u64> positions = {rows.rows - 1, 0, random_.below(rows.rows)};
      const auto written = start(described, 0, positions);
      const u64 cut = random_.below(size);
      ASSERT_OK(merklize_stream_write(written.get(), bytes.data(), cut));
      for (const bool is_sized : {true, false}) {
        const auto read = start(described, 1024, positions);
        const merklize_input input = c_input_of(bytes, is_sized);
        ASSERT_OK(merklize_stream_write_input(read.get(), &input));
        expect_whole_tree(read.get(), scheme, rows, positions);
      }
      ASSERT_OK(merklize_stream_write(written.get(), bytes.data() + cut, size - cut));
      expect_whole_tree(written.get(), scheme, rows, positions);
    }
  }
}

TEST_P(CApiStreams, TakeSingleLeavesAndOutliveTheirDevicesHandle) {
  const Description counted(Scheme::counted(), {});
  const std::vector<u64> positions = {99, 3, 4, 50};
  const auto stream = start(counted, 0, positions);
  const auto empty = start(counted, 8);
  device.reset();
  const Stored stored = ragged_rows(random_, 100, 300);
  for (const Bytes& leaf : stored.rows[0]) ASSERT_OK(merklize_stream_add_leaf(stream.get(), leaf.data(), leaf.size()));
  expect_whole_tree(stream.get(), Scheme::counted(), Matrix::ragged(stored.memory, stored.offsets), positions);
  expect_whole_tree(empty.get(), Scheme::counted(), Matrix::chunks({}, 8), {});
}

TEST_P(CApiStreams, MakeShardsThatMerge) {
  const Bytes bytes = random_.bytes(107);
  const Description whole(Scheme::counted(), Matrix::chunks(bytes, 10));
  const Description part(Scheme::counted(), {});
  ASSERT_OK(merklize_options_set(part.options.get(), MERKLIZE_SHARD, 1));
  const auto stream_of = [&](ByteView own, u64 missing_bytes) {
    EXPECT_OK(merklize_options_set(part.options.get(), MERKLIZE_MISSING_BYTES, missing_bytes));
    auto stream = start(part, 10, {2});
    EXPECT_OK(merklize_stream_write(stream.get(), own.data(), own.size()));
    return stream;
  };
  const auto shard_of = [&](ByteView own, u64 missing_bytes = 0) {
    return finish_stream(stream_of(own, missing_bytes).get());
  };
  const auto merged = [&](const Finished& last, Bytes& root, merklize_proof** proof) {
    const Finished first = shard_of(ByteView(bytes).first(80));
    const std::array<merklize_shard, 2> shards{
        {{{0, 8, 0}, first.root.data(), first.proof.get()}, {{8, 3, 1}, last.root.data(), last.proof.get()}}};
    return merklize_merge(CPlan(whole).plan.get(), shards.data(), 2, describe(root), proof);
  };
  Bytes root(32);
  merklize_proof* proof = nullptr;
  ASSERT_OK(merged(shard_of(ByteView(bytes).last(27), 3), root, &proof));
  const cpu::Tree tree(Scheme::counted(), Matrix::chunks(bytes, 10));
  EXPECT_EQ(root, tree.commitment().root);
  expect_proof(proof, tree.open({2, 10}), whole.commitment(root), whole.options.get());
  EXPECT_BAD(merged(shard_of(ByteView(bytes).last(30)), root, &proof), "leaf 10 has 10 bytes in its shard's opening");

  const u8* top = nullptr;
  u64 size = 0;
  EXPECT_BAD(merklize_stream_finish(stream_of(ByteView(bytes).first(79), 0).get(), &top, &size, &size, nullptr),
             "the shard's last leaf lacks 1 bytes, but MERKLIZE_MISSING_BYTES is 0");
}

TEST_P(CApiStreams, HashOneMessage) {
  const Key key{1, 2, 3};
  for (const u64 size : {u64{0}, u64{5000}, 2 * backend().device().piece_bytes() + 1}) {
    Bytes bytes = random_.bytes(size);
    const merklize_input input = c_input_of(bytes, size % 2 == 0);
    Bytes digest(32);
    ASSERT_OK(merklize_hash_message("sha256", nullptr, nullptr, device.get(), &input, describe(digest)));
    EXPECT_EQ(digest, digest_of(Hash::sha256, bytes));

    Bytes extended(200'000);
    Bytes expected(extended.size());
    ASSERT_OK(merklize_hash_message(nullptr, key.data(), nullptr, device.get(), &input, describe(extended)));
    cpu::hash_rows({Hash::blake3, key}, Matrix::row_major(bytes, 1, size), expected, expected.size());
    EXPECT_TRUE(extended == expected);
  }
}

TEST_P(CApiStreams, EndAtAnyFailure) {
  const Description counted(Scheme::counted(), {});
  const auto expect_ended_by = [&](merklize_status expected, const std::string& words, const auto& call) {
    const auto stream = start(counted, 4, {1});
    EXPECT_OK(merklize_stream_write(stream.get(), "12345678", 8));
    EXPECT_TRUE(failed_with(call(stream.get()), expected, words));
    EXPECT_BAD(merklize_stream_write(stream.get(), "9", 1), "the stream has finished or failed");
    EXPECT_BAD(finish_stream(stream.get()).status, "the stream has finished or failed");
  };
  const auto reading = [](merklize_input input) {
    return [input](merklize_stream* stream) { return merklize_stream_write_input(stream, &input); };
  };
  Bytes bytes(10);
  merklize_input too_short = c_input_of(bytes, true);
  too_short.bytes = 11;
  const auto fails = [](void*, u64, merklize_buffer, u64*) { return -5; };
  expect_ended_by(MERKLIZE_OK, "", [](auto* stream) { return finish_stream(stream).status; });
  expect_ended_by(MERKLIZE_OTHER_FAILURE, "read function gave -5 at offset 0", reading({fails, nullptr, 100}));
  expect_ended_by(MERKLIZE_BAD_ARGUMENT, "the input ended after 10 of its 11 bytes", reading(too_short));
  expect_ended_by(MERKLIZE_BAD_ARGUMENT, "read function is a null pointer", reading({}));
  expect_ended_by(MERKLIZE_BAD_ARGUMENT, "the data is a null pointer",
                  [](auto* stream) { return merklize_stream_write(stream, nullptr, 1); });
  expect_ended_by(MERKLIZE_BAD_ARGUMENT, "cannot take single leaves",
                  [](auto* stream) { return merklize_stream_add_leaf(stream, "leaf", 4); });
  expect_ended_by(MERKLIZE_BAD_ARGUMENT, "the place for the root is a null pointer",
                  [](auto* stream) { return merklize_stream_finish(stream, nullptr, nullptr, nullptr, nullptr); });
}

TEST_P(CApiStreams, RefuseBadCalls) {
  merklize_scheme scheme{};
  merklize_stream* stream = nullptr;
  EXPECT_BAD(merklize_stream_create(&scheme, nullptr, nullptr, 0, nullptr, 0, &stream), "the device is a null pointer");
  EXPECT_BAD(merklize_stream_create(&scheme, nullptr, device.get(), 0, nullptr, 1, &stream), "positions is a null");
  EXPECT_BAD(merklize_stream_create(&scheme, nullptr, device.get(), u64{1} << 25, nullptr, 0, &stream), "a leaf size");
  scheme.name = "plonky3";
  EXPECT_BAD(merklize_stream_create(&scheme, nullptr, device.get(), 0, nullptr, 0, &stream), "not in a stream");
  EXPECT_EQ(stream, nullptr);
  EXPECT_BAD(merklize_stream_write(nullptr, "", 0), "the stream is a null pointer");

  const auto beyond = start({Scheme::counted(), {}}, 4, {1});
  EXPECT_BAD(merklize_stream_shape(beyond.get(), nullptr, nullptr), "the place for the shape is a null pointer");
  ASSERT_OK(merklize_stream_write(beyond.get(), "1234", 4));
  EXPECT_BAD(finish_stream(beyond.get()).status, "there is no leaf 1 in a tree of 1");

  Bytes bytes(33);
  const merklize_input input = c_input_of(bytes, true);
  EXPECT_BAD(merklize_hash_message("sha256", nullptr, nullptr, device.get(), &input, describe(bytes)), "33");
  EXPECT_BAD(merklize_hash_message(nullptr, nullptr, nullptr, device.get(), &input, {nullptr, 32}), "for the output");
  EXPECT_BAD(merklize_hash_message(nullptr, nullptr, nullptr, device.get(), nullptr, describe(bytes)),
             "the input is a");
}

MERKLIZE_ON_BOTH_DEVICES(CApiStreams);

TEST(CApiErrors, ADeviceThatIsMissingGivesNoHandle) {
  merklize_device* device = nullptr;
  EXPECT_TRUE(failed_with(merklize_device_create_gpu(1000, 0, &device), MERKLIZE_DEVICE_FAILURE, "GPU"));
  EXPECT_EQ(device, nullptr);
  EXPECT_BAD(merklize_device_create_cpu(0, nullptr), "the place for the device is a null pointer");
  merklize_device_destroy(nullptr);
  merklize_stream_destroy(nullptr);
}

}  // namespace
}  // namespace merklize::test
