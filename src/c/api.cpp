#include <algorithm>
#include <array>
#include <new>

#include "merklize/cpu.hpp"
#include "merklize/merklize.h"
#include "merklize/verify.hpp"
#ifdef MERKLIZE_HAS_GPU
#include "merklize/gpu.hpp"
#endif

struct merklize_plan : merklize::Plan {  // NOLINT(readability-identifier-naming)
  using Plan::Plan;
};

namespace merklize {
namespace {

// Of a fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 512> message{};

merklize_status fail(merklize_status status, std::string_view why) {
  message[why.copy(message.data(), message.size() - 1)] = '\0';
  return status;
}

template <class Call>
merklize_status guarded(const Call& call) noexcept try {
  message[0] = '\0';
  return call();
} catch (const InvalidArgument& error) {
  return fail(MERKLIZE_BAD_ARGUMENT, error.what());
} catch (const OutOfDeviceMemory& error) {
  return fail(MERKLIZE_OUT_OF_MEMORY, error.what());
} catch (const DeviceError& error) {
  return fail(MERKLIZE_DEVICE_FAILURE, error.what());
} catch (const std::bad_alloc&) {
  return fail(MERKLIZE_OUT_OF_MEMORY, "out of host memory");
} catch (const std::exception& error) {
  return fail(MERKLIZE_OTHER_FAILURE, error.what());
}

template <class T>
std::span<T> given(T* items, u64 count, std::string_view what) {
  if (items == nullptr && count > 0) refuse(what, " is a null pointer");
  return {items, count};
}

template <class T>
T& given(T* item, std::string_view what) {
  return given(item, 1, what)[0];
}

template <class T>
T named(std::optional<T> found, std::string_view what, const char* name) {
  if (!found) refuse("there is no ", what, " named ", name);
  return *found;
}

Scheme convert(const merklize_scheme& from) {
  const Format format = from.name == nullptr ? Format::counted : named(format_named(from.name), "scheme", from.name);
  const Hash hash = from.hash == nullptr ? default_hash(format) : named(hash_named(from.hash), "hash", from.hash);
  Scheme scheme{format, hash, from.prehashed != 0, from.cap_height, from.sorted_pairs != 0, from.partition_bytes};
  if (from.key != nullptr) std::copy_n(from.key, sizeof(Key), scheme.hash.key.emplace().begin());
  if (from.lift > 0) scheme.lift = from.lift;
  return scheme;
}

Shape convert(const merklize_shape* matrices, std::size_t count) {
  Shape shape;
  for (const merklize_shape& matrix : given(matrices, count, "the shape"))
    shape.push_back({matrix.rows, matrix.row_bytes});
  return shape;
}

/// A stride that was left at zero would commit to one row or column, over and over.
void check_strides(const merklize_matrix& matrix) {
  if (matrix.rows > 1 && matrix.columns > 0 && matrix.row_stride == 0)
    refuse("a matrix of ", matrix.rows, " rows needs a row_stride");
  if (matrix.rows > 0 && matrix.columns > 1 && matrix.column_stride == 0 && matrix.is_column_table == 0)
    refuse("a matrix of ", matrix.columns, " columns needs a column_stride");
}

std::vector<Matrix> convert(const merklize_matrix* sources, const Plan& plan) {
  std::vector<Matrix> matrices;
  for (const merklize_matrix& from : given(sources, plan.shape().size(), "the list of sources")) {
    if (from.encoding > MERKLIZE_GOLDILOCKS_MONTGOMERY) refuse("there is no encoding ", from.encoding);
    if (from.element_bytes > 16) refuse("an element is 1, 4, 8 or 16 bytes, not ", from.element_bytes);
    check_strides(from);
    const Matrix matrix{.data = from.data,
                        .rows = from.rows,
                        .columns = from.columns,
                        .row_stride = from.row_stride,
                        .column_stride = from.column_stride,
                        .tree_stride = from.tree_stride,
                        .element_bytes = static_cast<u8>(from.element_bytes),
                        .layout = from.is_column_table != 0 ? Layout::column_table : Layout::strided,
                        .encoding = static_cast<Encoding>(from.encoding),
                        .is_bit_reversed = from.is_bit_reversed != 0};
    matrices.push_back(matrix.rows_per_leaf(std::max(from.rows_per_leaf, 1U)));
  }
  const bool trees_differ = std::ranges::any_of(matrices, [](const Matrix& matrix) { return matrix.tree_stride != 0; });
  if (plan.trees() > 1 && plan.leaves() > 0 && plan.row_bytes() > 0 && !trees_differ)
    refuse("a plan of ", plan.trees(), " trees needs a tree_stride");
  return matrices;
}

Buffer convert(merklize_buffer buffer) { return {static_cast<u8*>(buffer.data), buffer.bytes}; }

#ifdef MERKLIZE_HAS_GPU
cuda::stream_ref stream_of(merklize_place place) { return static_cast<cudaStream_t>(place.stream); }
#else
constexpr std::string_view no_gpu = "no GPU: this build has no CUDA code";
#endif

}  // namespace
}  // namespace merklize

using namespace merklize;

const char* merklize_message(void) { return message.data(); }
const char* merklize_version(void) { return MERKLIZE_VERSION; }

merklize_status merklize_plan_create(const merklize_scheme* scheme, const merklize_shape* shape, size_t matrices,
                                     uint32_t dropped_layers, uint64_t trees, merklize_plan** plan,
                                     merklize_sizes* sizes) {
  return guarded([&] {
    given(plan, "the place for the plan") = nullptr;
    auto made = std::make_unique<merklize_plan>(convert(given(scheme, "the scheme")), convert(shape, matrices),
                                                PlanOptions{dropped_layers, std::max<u64>(trees, 1)});
    if (made->row_bytes() == any_length) refuse("a plan needs the size of the rows");
    given(sizes, "the place for the sizes") = {made->leaves(),
                                               made->digest_bytes(),
                                               made->node_bytes(),
                                               made->scratch_bytes(),
                                               made->tree_bytes() - made->cap_bytes(),
                                               made->cap_bytes(),
                                               made->tree_bytes(),
                                               made->row_bytes(),
                                               made->path_bytes()};
    *plan = made.release();
    return MERKLIZE_OK;
  });
}

void merklize_plan_destroy(merklize_plan* plan) { delete plan; }

merklize_status merklize_build(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                               merklize_buffer scratch, merklize_place place) {
  return guarded([&] {
    const std::vector<Matrix> matrices = convert(sources, given(plan, "the plan"));
    if (place.on_gpu == 0) {
      cpu::build(*plan, matrices, convert(nodes), convert(scratch), {.threads = place.threads});
      return MERKLIZE_OK;
    }
#ifdef MERKLIZE_HAS_GPU
    gpu::build_async(*plan, matrices, convert(nodes), convert(scratch), stream_of(place));
    return MERKLIZE_OK;
#else
    return fail(MERKLIZE_DEVICE_FAILURE, no_gpu);
#endif
  });
}

merklize_status merklize_open(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                              const merklize_opening* opening, merklize_place place) {
  return guarded([&] {
    const std::vector<Matrix> matrices = convert(sources, given(plan, "the plan"));
    const merklize_opening& asked = given(opening, "the opening");
    const Queries queries{{asked.positions, asked.count}, asked.shift, asked.tree};
    const Openings openings{
        convert(asked.rows), convert(asked.paths), {asked.status, asked.status == nullptr ? 0U : 1U}};
    if (place.on_gpu == 0) {
      cpu::open(*plan, matrices, convert(nodes), queries, openings, {.threads = place.threads});
      return MERKLIZE_OK;
    }
#ifdef MERKLIZE_HAS_GPU
    gpu::open_async(*plan, matrices, convert(nodes), queries, openings, stream_of(place));
    return MERKLIZE_OK;
#else
    return fail(MERKLIZE_DEVICE_FAILURE, no_gpu);
#endif
  });
}

merklize_status merklize_verify(const merklize_commitment* commitment, const merklize_opening* opening,
                                uint32_t* claim) {
  return guarded([&] {
    if (claim != nullptr) *claim = 0;
    const merklize_commitment& trusted = given(commitment, "the commitment");
    const merklize_opening& shown = given(opening, "the opening");
    if (shown.shift > 63) refuse("a position can be shifted by at most 63 bits, not ", shown.shift);
    std::vector<u64> positions;
    for (const u64 position : given(shown.positions, shown.count, "the list of positions"))
      positions.push_back(position >> shown.shift);
    const ByteView root = given(trusted.root, trusted.root_bytes, "the root");
    const Verdict verdict =
        verify_paths({convert(trusted.scheme), convert(trusted.shape, trusted.matrices), {root.begin(), root.end()}},
                     positions, given(convert(shown.rows).data(), shown.rows.bytes, "the buffer of rows"),
                     given(convert(shown.paths).data(), shown.paths.bytes, "the buffer of paths"));
    if (!verdict) return fail(MERKLIZE_INVALID_PROOF, verdict.reason);
    static_assert(static_cast<int>(Claim::positions) == MERKLIZE_POSITIONS &&
                  static_cast<int>(Claim::leaf_or_inner_node) == MERKLIZE_LEAF_OR_INNER_NODE);
    if (claim != nullptr) *claim = static_cast<uint32_t>(verdict.claim);
    return MERKLIZE_OK;
  });
}
