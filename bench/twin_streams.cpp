// Streams of input in host memory.
#include <algorithm>
#include <utility>

#include "input.hpp"
#include "merklize/cpu.hpp"
#include "merklize/stream.hpp"
#include "support/message.hpp"
#include "twins.hpp"

namespace merklize::bench {
namespace {

constexpr u64 stream_leaf_bytes = 256;

/// Both kinds of device, which keep their buffers from one stream to the next.
class Streaming {
 public:
  Streaming() {
    merklize_device* made = nullptr;
    require_ok(merklize_device_create_cpu(0, &made));
    c_device.reset(made);
  }

  /// Each gives the root of what `feed` adds to a stream.
  Twins::Call in_cpp(const std::function<void(Stream&)>& feed) {
    return [this, feed] {
      Stream stream(Scheme::counted(), device, {.leaf_bytes = stream_leaf_bytes});
      feed(stream);
      return stream.finish().commitment.root;
    };
  }

  [[nodiscard]] Twins::Call in_c(const std::function<void(merklize_stream*)>& feed) const {
    return [this, feed] {
      const merklize_scheme counted{};
      merklize_stream* stream = nullptr;
      require_ok(merklize_stream_create(&counted, nullptr, c_device.get(), stream_leaf_bytes, nullptr, 0, &stream));
      const Owned<merklize_stream> owner(stream, merklize_stream_destroy);
      feed(stream);
      const u8* root = nullptr;
      u64 root_bytes = 0;
      u64 leaves = 0;
      require_ok(merklize_stream_finish(stream, &root, &root_bytes, &leaves, nullptr));
      return Bytes(root, root + root_bytes);
    };
  }

  Device device = cpu::device();
  Owned<merklize_device> c_device{nullptr, merklize_device_destroy};
};

int read_from_memory(void* bytes, u64 offset, merklize_buffer into, u64* count) {
  std::copy_n(static_cast<const u8*>(bytes) + offset, into.bytes, static_cast<u8*>(into.data));
  *count = into.bytes;
  return 0;
}

/// The baseline of a stream is a `cpu::Tree` of the same leaves.
void time_streams_of(const Run& run, unsigned log_leaves) {
  const std::string name = concat("blake3/stream/2^", log_leaves, "x", stream_leaf_bytes);
  const Twins writing(run, name + "/write");
  const Twins reading(run, name + "/input");
  const Twins adding(run, name + "/leaves");
  const Twins hashing(run, name + "/message");
  if (!writing.are_wanted() && !reading.are_wanted() && !adding.are_wanted() && !hashing.are_wanted()) return;
  const u64 size = stream_leaf_bytes << log_leaves;
  const Span<u8> bytes = random_input(size).first(size);
  const auto read = [&](u64 offset, Span<u8> into) {
    std::copy_n(&bytes[offset], into.size(), into.data());
    return u64{into.size()};
  };
  const Input input{read, size};
  const merklize_input c_input{read_from_memory, bytes.data(), size};
  const auto whole = [&] {
    return cpu::Tree(Scheme::counted(), Matrix::chunks(bytes, stream_leaf_bytes)).commitment().root;
  };

  Streaming streaming;
  writing.time(streaming.in_cpp([&](Stream& stream) { stream.write(bytes); }),
               streaming.in_c([&](auto* stream) { require_ok(merklize_stream_write(stream, bytes.data(), size)); }),
               whole);
  reading.time(streaming.in_cpp([&](Stream& stream) { stream.write(input); }),
               streaming.in_c([&](auto* stream) { require_ok(merklize_stream_write_input(stream, &c_input)); }), whole);
  const auto add_in_cpp = [&](Stream& stream) {
    for (u64 at = 0; at < size; at += stream_leaf_bytes) stream.add_leaf(bytes.subspan(at, stream_leaf_bytes));
  };
  const auto add_in_c = [&](merklize_stream* stream) {
    for (u64 at = 0; at < size; at += stream_leaf_bytes)
      require_ok(merklize_stream_add_leaf(stream, &bytes[at], stream_leaf_bytes));
  };
  adding.time(streaming.in_cpp(add_in_cpp), streaming.in_c(add_in_c), whole);

  Bytes digest(32);
  hashing.time(
      [&] {
        hash_message({}, streaming.device, input, digest.size(),
                     [&](ByteView all) { std::ranges::copy(all, digest.begin()); });
        return std::exchange(digest, Bytes(32));
      },
      [&] {
        require_ok(
            merklize_hash_message(nullptr, nullptr, nullptr, streaming.c_device.get(), &c_input, c::describe(digest)));
        return std::exchange(digest, Bytes(32));
      });
}

}  // namespace

void time_stream_twins(const Run& run) {
  for (const unsigned log_leaves : {10, 18}) time_streams_of(run, log_leaves);
}

}  // namespace merklize::bench
