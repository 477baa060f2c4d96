// Rows that a tile does not hash: for extended output, a batch of columns, or too long for one thread.
#pragma once

#include "merklize/detail/gpu/readings.cuh"

namespace merklize::detail {

__device__ __forceinline__ u8* output_for(const RowsJob& job, u64 tree, u64 index) {
  return job.output + (tree * job.tree_stride + index * job.output_bytes);
}

template <class Output>
__device__ __forceinline__ void store_output(Output output, u8* to, u64 bytes) {
  using Block = decltype(output.next_block());
  const bool is_aligned = reinterpret_cast<u64>(to) % sizeof(UnitOf<Block>) == 0;
  MERKLIZE_KEEP_LOOP
  for (u64 done = 0; done < bytes; done += sizeof(Block)) {
    const Block block = output.next_block();
    if (is_aligned && bytes - done >= sizeof block) {
      store_words(to + done, block);
    } else {
      const Block staged = block;
      memcpy(to + done, &staged, smaller<u64>(bytes - done, sizeof block));
    }
  }
}

template <class H>
__global__ void __launch_bounds__(tile_threads)
    extend_rows(const __grid_constant__ H hash, const RowsJob job, const __grid_constant__ AnyRows rows) {
  await_earlier_kernels();
  const u64 index = thread_of_grid();
  if (index >= job.count) return;
  MessageReader reader = AnyReading::reader(rows, 0, 0, index);
  store_output(hash::read_message<typename H::Scalar, leaf_chunk_depth>(hash.ordinary(), reader, reader.length()),
               output_for(job, 0, index), job.output_bytes);
}

template <class H, class Reading>
__global__ void __launch_bounds__(tile_threads)
    absorb_rows(const __grid_constant__ H hash, const __grid_constant__ AbsorbJob job,
                const __grid_constant__ AnyRows rows) {
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  if (tree >= job.trees) return;
  Reading::prepare(rows, tree);
  if (thread_of_grid() >= job.count) return;
  const u64 leaf = first_leaf_of_row(thread_of_grid(), job.to.lift);
  auto reader = Reading::reader(rows, 0, tree, leaf);
  reader.skip(job.from.skipped);
  StateStore store{{job.from.states, tree, leaf}, {job.to, tree, leaf}};
  const auto digest = hash.resume(store, reader, job.from.done, job.bytes, job.digests != nullptr);
  if (job.digests != nullptr) store_words(job.digests + leaf * sizeof digest, digest);
  if (job.rest_bytes == 0) return;
  typename H::template Block<> rest;
  reader(rest, job.rest_bytes);
  SavedWords(job.rests, tree, leaf).save(0, rest, job.rest_bytes);
}

/// Reads a span of a message. If that is one aligned line, its whole blocks need none of a MessageReader's tests.
class SpanReader {
 public:
  MERKLIZE_INLINE SpanReader(const AnyRows& rows, MessageReader& reader, u64 tree, u64 row, u32 start, u32 whole_bytes)
      : reader_(reader) {
    const Segment& first = rows.segments[0];
    if (rows.messages[0].segments == 1 && first.is_plain_line() && first.alignment == 16)
      line_ = first.data + (locate_run(first, tree, row).offset + start);
    reader.skip(line_ == nullptr ? start : start + whole_bytes);
  }

  template <unsigned Size>
  MERKLIZE_INLINE void operator()(Array<u32, Size>& block, u32 bytes) {
    if (line_ == nullptr || bytes < sizeof block) return reader_(block, bytes);
    load_packed<vector_bytes<Size>>(block, 0, sizeof block, line_);
    line_ += sizeof block;
  }

 private:
  MessageReader& reader_;
  const u8* line_ = nullptr;
};

/// A block for each message of two chunks or more.
template <class H>
__global__ void __launch_bounds__(long_row_threads, 1024 / long_row_threads)
    hash_long_rows(const __grid_constant__ H roles, const RowsJob job, const __grid_constant__ AnyRows rows) {
  using Ordinary = typename H::Type::Ordinary;
  const Ordinary& hash = roles.ordinary();
  __shared__ Array<Chain, long_row_threads> chains;
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  if (tree >= job.trees) return;
  MessageReader reader = AnyReading::reader(rows, 0, tree, blockIdx.x);
  const u32 start = threadIdx.x * job.span_bytes;
  u32 subtrees = reader.length() == 0 ? 1 : ceil_div(reader.length(), job.span_bytes);

  typename Ordinary::template Output<u32> output{};
  if (threadIdx.x < subtrees) {
    const u32 bytes = smaller(job.span_bytes, reader.length() - start);
    SpanReader span(rows, reader, tree, blockIdx.x, start, bytes - bytes % H::block_bytes);
    output =
        hash::read_chunks<u32, leaf_chunk_depth>(hash, span, bytes, job.first_chunk + start / Ordinary::chunk_bytes);
  }
  // Thread i holds subtree i. An odd one moves up as a chain, and the last to do so is joined before the root.
  Chain chain{};
  for (bool has_output = threadIdx.x < subtrees; subtrees > 1; subtrees = (subtrees + 1) / 2) {
    if (has_output) chain = output.chain();
    if (threadIdx.x < subtrees) chains[threadIdx.x] = chain;
    __syncthreads();
    has_output = 2 * threadIdx.x + 1 < subtrees;
    if (2 * threadIdx.x < subtrees) chain = chains[2 * threadIdx.x];
    if (has_output) output = hash.parent(chain, chains[2 * threadIdx.x + 1]);
    __syncthreads();
  }
  if (threadIdx.x != 0) return;
  if (job.is_subtree) {
    store_words(job.output, output.chain());
  } else if (job.output_bytes == H::digest_bytes) {
    store_words(output_for(job, tree, blockIdx.x), roles.finish(output.digest()));
  } else if constexpr (Extendable<typename H::Type>) {
    store_output(output, output_for(job, tree, blockIdx.x), job.output_bytes);
  }
}

}  // namespace merklize::detail
