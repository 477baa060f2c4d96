// The calls that hash.
#include "c/convert.hpp"
#include "c/place.hpp"

using namespace merklize;
using namespace merklize::c;

merklize_status merklize_load_kernels(const merklize_plan* plan) {
  return guarded([&] {
    at_place({1, 0, nullptr}, [&](const auto& builder) { builder.load_kernels(given(plan, "the plan").plan); });
  });
}

merklize_status merklize_release_kept_memory() {
  return guarded([] { at_place({1, 0, nullptr}, [](const auto& builder) { builder.release_kept_memory(); }); });
}

merklize_status merklize_build(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer nodes,
                               merklize_buffer scratch, merklize_place place) {
  return guarded([&] {
    const Sources matrices = to_sources(sources, given(plan, "the plan"));
    at_place(place,
             [&](const auto& builder) { builder.build(plan->plan, matrices, to_buffer(nodes), to_buffer(scratch)); });
  });
}

merklize_status merklize_sort_leaves(const merklize_plan* plan, const merklize_matrix* sources, merklize_buffer indices,
                                     merklize_buffer digests) {
  return guarded([&] {
    const Sources matrices = to_sources(sources, given(plan, "the plan"));
    if (shape_of(matrices) != plan->plan.shape()) refuse("the sources do not have the plan's shape");
    const cpu::SortedLeaves sorted = cpu::sort_leaves(plan->plan.scheme(), matrices);
    copy_out({reinterpret_cast<const u8*>(sorted.indices.data()), sorted.indices.size() * sizeof(u64)}, indices,
             "the indices");
    copy_out(sorted.digests, digests, "the digests");
  });
}

merklize_status merklize_batches_create(const merklize_plan* plan, merklize_batches** batches, uint64_t* state_bytes) {
  return guarded([&] {
    given(batches, "the place for the batches") = nullptr;
    ColumnBatches made(given(plan, "the plan").plan);
    given(state_bytes, "the place for the size") = made.state_bytes();
    *batches = new merklize_batches{std::move(made), plan->row_form};
  });
}

merklize_status merklize_batches_absorb(merklize_batches* batches, const merklize_matrix* columns,
                                        uint64_t first_column, uint32_t matrix, merklize_buffer states,
                                        merklize_buffer nodes, merklize_place place) {
  return guarded([&] {
    const Batch batch{to_sources(columns, 1, given(batches, "the batches").row_form)[0], first_column, matrix};
    at_place(place, [&](const auto& builder) {
      builder.absorb(batches->batches, batch, to_buffer(states), to_buffer(nodes));
    });
  });
}

merklize_status merklize_batches_build(const merklize_batches* batches, const merklize_matrix* shorter, size_t count,
                                       merklize_buffer nodes, merklize_place place) {
  return guarded([&] {
    const Sources matrices = to_sources(shorter, count, given(batches, "the batches").row_form);
    at_place(place, [&](const auto& builder) { builder.build(batches->batches, matrices, to_buffer(nodes)); });
  });
}

void merklize_batches_destroy(merklize_batches* batches) { delete batches; }

merklize_status merklize_hash_rows(const char* hash, const uint8_t* key, const merklize_options* options,
                                   const merklize_matrix* rows, merklize_buffer output, uint64_t output_bytes,
                                   merklize_place place) {
  return guarded([&] {
    const HashFunction function = to_function(hash, key, or_defaults(options));
    const Matrix matrix = to_sources(rows, 1, or_defaults(options).row_form)[0];
    at_place(place, [&](const auto& builder) {
      builder.hash_rows(function, matrix, to_buffer(output),
                        output_bytes == 0 ? function.digest_bytes() : output_bytes);
    });
  });
}

merklize_status merklize_hash_layer(const char* hash, const uint8_t* key, const merklize_options* options,
                                    merklize_buffer digests, uint64_t input_offset, uint64_t output_offset,
                                    uint64_t parents, merklize_place place) {
  return guarded([&] {
    const HashFunction function = to_function(hash, key, or_defaults(options));
    at_place(place, [&](const auto& builder) {
      builder.merklize(function, to_buffer(digests), input_offset, output_offset, parents);
    });
  });
}
