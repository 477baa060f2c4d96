// Devices, and streams of input in host memory.
#include <algorithm>
#include <stdexcept>

#include "c/convert.hpp"
#include "c/place.hpp"
#include "merklize/stream.hpp"
#include "plan/checks.hpp"

using namespace merklize;
using namespace merklize::c;

// NOLINTBEGIN(readability-identifier-naming): these are C's names
struct merklize_device {
  /// Shared with its streams, since a garbage collector destroys handles in any order.
  std::shared_ptr<Device> shared;
};

struct merklize_stream {
  std::shared_ptr<Device> device;
  Stream stream;
  /// For a shard: how short its last leaf was said to fall. `merklize_merge` could not see that in a digest.
  std::optional<u32> stated_missing_bytes;
  Bytes root;
};
// NOLINTEND(readability-identifier-naming)

namespace {

merklize_status create_device(u32 on_gpu, int ordinal, u32 threads, merklize_device** device) {
  return guarded([&] {
    given(device, "the place for the device") = nullptr;
    Device made = at_place({on_gpu, 0, nullptr}, [&](const auto& builder) { return builder.device(ordinal, threads); });
    *device = new merklize_device{std::make_shared<Device>(std::move(made))};
  });
}

Input to_input(const merklize_input* described) {
  const merklize_input& input = given(described, "the input");
  if (input.read == nullptr) refuse("the input's read function is a null pointer");
  const auto read = [input](u64 offset, Span<u8> into) {
    u64 count = 0;
    if (const int result = input.read(input.context, offset, {into.data(), into.size()}, &count); result != 0)
      throw std::runtime_error(concat("the input's read function gave ", result, " at offset ", offset));
    return count;
  };
  return {read, input.bytes == any_length ? std::nullopt : std::optional(input.bytes)};
}

/// Takes the stream out of its handle during `change`, so that a bad argument ends it as any other failure does.
template <class Change>
merklize_status changed(merklize_stream* handle, const Change& change) {
  return guarded([&] {
    Stream stream = std::move(given(handle, "the stream").stream);
    change(stream);
    handle->stream = std::move(stream);
  });
}

}  // namespace

merklize_status merklize_device_create_cpu(uint32_t threads, merklize_device** device) {
  return create_device(0, 0, threads, device);
}

merklize_status merklize_device_create_gpu(int32_t ordinal, uint32_t threads, merklize_device** device) {
  return create_device(1, ordinal, threads, device);
}

void merklize_device_destroy(merklize_device* device) { delete device; }

merklize_status merklize_hash_message(const char* hash, const uint8_t* key, const merklize_options* options,
                                      merklize_device* device, const merklize_input* input, merklize_buffer output) {
  return guarded([&] {
    check_buffer("the output", to_buffer(output), 1, output.bytes);
    u8* next = to_buffer(output).data();
    hash_message(to_function(hash, key, or_defaults(options)), *given(device, "the device").shared, to_input(input),
                 output.bytes, [&](ByteView piece) { next = std::ranges::copy(piece, next).out; });
  });
}

merklize_status merklize_stream_create(const merklize_scheme* scheme, const merklize_options* options,
                                       merklize_device* device, uint64_t leaf_bytes, const uint64_t* positions,
                                       uint64_t count, merklize_stream** stream) {
  return guarded([&] {
    given(stream, "the place for the stream") = nullptr;
    const std::shared_ptr<Device>& shared = given(device, "the device").shared;
    const Span<const u64> asked = given(positions, count, "the list of positions");
    StreamOptions set{.positions = {asked.begin(), asked.end()}};
    if (leaf_bytes > 0) set.leaf_bytes = leaf_bytes;
    const merklize_options& stated = or_defaults(options);
    *stream = new merklize_stream{shared,
                                  Stream(to_scheme(scheme, options), *shared, std::move(set)),
                                  stated.is_shard ? std::optional(stated.row_form.missing_bytes) : std::nullopt,
                                  {}};
  });
}

merklize_status merklize_stream_write(merklize_stream* stream, const void* data, uint64_t bytes) {
  return changed(stream, [&](Stream& open) { open.write(to_host_bytes(data, bytes, "the data")); });
}

merklize_status merklize_stream_write_input(merklize_stream* stream, const merklize_input* input) {
  return changed(stream, [&](Stream& open) { open.write(to_input(input)); });
}

merklize_status merklize_stream_add_leaf(merklize_stream* stream, const void* leaf, uint64_t bytes) {
  return changed(stream, [&](Stream& open) { open.add_leaf(to_host_bytes(leaf, bytes, "the leaf")); });
}

merklize_status merklize_stream_shape(const merklize_stream* stream, merklize_shape* shape, uint64_t* missing_bytes) {
  return guarded([&] {
    const MatrixShape so_far = given(stream, "the stream").stream.shape();
    given(shape, "the place for the shape") = {so_far.rows, so_far.row_bytes};
    given(missing_bytes, "the place for the missing bytes") = so_far.missing_bytes;
  });
}

merklize_status merklize_stream_finish(merklize_stream* stream, const uint8_t** root, uint64_t* root_bytes,
                                       uint64_t* leaves, merklize_proof** proof) {
  if (proof != nullptr) *proof = nullptr;
  return changed(stream, [&](Stream& open) {
    if (const u64 missing = open.shape().missing_bytes; missing != stream->stated_missing_bytes.value_or(missing)) {
      refuse("the shard's last leaf lacks ", missing, " bytes, but MERKLIZE_MISSING_BYTES is ",
             *stream->stated_missing_bytes, ". Only a tree's last shard may end short");
    }
    Committed done = open.finish();
    stream->root = std::move(done.commitment.root);
    given(root, "the place for the root") = stream->root.data();
    given(root_bytes, "the place for the size") = stream->root.size();
    given(leaves, "the place for the count") = done.commitment.shape[0].rows;
    if (proof != nullptr && done.proof) *proof = to_handle(*done.proof);
  });
}

void merklize_stream_destroy(merklize_stream* stream) { delete stream; }
