// Rows that a tile does not hash: for extended output, up to a shared prefix, or too long for one thread.
#include <algorithm>
#include <bit>

#include "kernels/any_rows.cuh"

namespace merklize::gpu {
namespace {

constexpr unsigned long_row_threads = 256;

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
      memcpy(to + done, &staged, hash::smaller<u64>(bytes - done, sizeof block));
    }
  }
}

template <class H>
__global__ void __launch_bounds__(plain_threads)
    extend_rows(const __grid_constant__ H hash, const RowsJob job, const __grid_constant__ AnyRows rows) {
  await_earlier_kernels();
  const u64 index = thread_of_grid();
  if (index >= job.count) return;
  MessageReader reader(&rows.segments[0], rows.messages[0], 0, index);
  store_output(hash::read_message<typename H::Scalar, leaf_chunk_depth>(hash, reader, reader.length()),
               output_for(job, 0, index), job.output_bytes);
}

template <class H>
__global__ void __launch_bounds__(plain_threads)
    absorb_prefixes(const H hash, const RowsJob job, const __grid_constant__ AnyRows rows, const SharedPrefix prefix) {
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  const u64 row = thread_of_grid();
  if (tree >= job.trees || row >= job.count) return;
  const u64 leaf = first_leaf_of_row(row, prefix.lift);
  MessageReader reader(&rows.segments[0], rows.messages[0], tree, leaf);
  const auto state = resume(hash, rows.resumed, reader, tree, leaf);
  store_words(output_for(job, tree, row),
              absorb_prefix<typename H::Scalar>(hash, state, reader, prefix.bytes - rows.resumed.bytes));
}

struct Spans {
  /// What each thread hashes: a power of two of chunks.
  u32 bytes;
  bool is_subtree;
  u64 first_chunk;
};

template <class H>
__global__ void __launch_bounds__(long_row_threads)
    hash_long_rows(const __grid_constant__ H hash, const RowsJob job, const __grid_constant__ AnyRows rows,
                   const Spans spans) {
  __shared__ Array<Chain, long_row_threads> chains;
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  if (tree >= job.trees) return;
  MessageReader reader(&rows.segments[0], rows.messages[0], tree, blockIdx.x);
  const u32 start = threadIdx.x * spans.bytes;
  u32 subtrees = reader.length() == 0 ? 1 : (reader.length() - 1) / spans.bytes + 1;

  typename H::template Output<u32> output{};
  if (threadIdx.x < subtrees) {
    reader.skip(start);
    output = hash::read_chunks<u32, leaf_chunk_depth>(hash, reader, hash::smaller(spans.bytes, reader.length() - start),
                                                      spans.first_chunk + start / H::chunk_bytes);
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
  if (spans.is_subtree) {
    store_words(job.output, output.chain());
  } else {
    store_output(output, output_for(job, tree, blockIdx.x), job.output_bytes);
  }
}

}  // namespace

void launch_extended_rows(Launcher& launcher, const HashFunction& function, const RowsJob& job, const AnyRows& rows) {
  with_hash(function, [&]<class H>(const H& hash) {
    if constexpr (H::extendable) launch(launcher, extend_rows<H>, thread_each(job.count), hash, job, rows);
  });
}

void launch_prefix(Launcher& launcher, const HashFunction& function, const RowsJob& job, const AnyRows& rows,
                   const SharedPrefix& prefix) {
  with_hash(function, [&]<class H>(const H& hash) {
    if constexpr (may_lift<H>)
      launch(launcher, absorb_prefixes<H>, thread_each(job.count, job.trees), hash, job, rows, prefix);
  });
}

void launch_long_rows(Launcher& launcher, const HashFunction& function, const RowsJob& job, const AnyRows& rows,
                      u32 message_bytes, std::optional<u64> first_chunk) {
  with_hash(function, [&]<class H>(const H& hash) {
    if constexpr (H::chunk_bytes > 0) {
      // As few threads as fill the card, since joining their subtrees leaves lanes idle.
      const u64 to_fill = u64{launcher.multiprocessors()} * 512 / (job.count * job.trees);
      const auto threads = static_cast<u32>(std::clamp<u64>(std::bit_ceil(to_fill), warp_threads, long_row_threads));
      const u32 span = std::max(std::bit_ceil((message_bytes - 1) / threads + 1), H::chunk_bytes);
      launch(launcher, hash_long_rows<H>, {job.count, job.trees, threads}, hash, job, rows,
             Spans{span, first_chunk.has_value(), first_chunk.value_or(0)});
    }
  });
}

}  // namespace merklize::gpu
