// Rows that are too few to fill the card with a thread each. The rows of all such layers are hashed in one launch, and
// each row is shared among threads where its hash allows.
#pragma once

#include "merklize/detail/gpu/readings.cuh"
#include "merklize/detail/gpu/teams.cuh"

namespace merklize::detail {

/// Asks for each block while the one before it is hashed, since there are too few warps to hide the wait.
template <class Block>
class ReadAhead {
 public:
  MERKLIZE_INLINE ReadAhead(WordReader& reader, u32 bytes) : reader_(reader), left_(bytes) { fetch(); }

  MERKLIZE_INLINE void operator()(Block& block, u32 /*bytes*/) {
    block = upcoming_;
    fetch();
  }

 private:
  MERKLIZE_INLINE void fetch() {
    const u32 bytes = smaller<u32>(left_, sizeof(Block));
    left_ -= bytes;
    reader_(upcoming_, bytes);
  }

  WordReader& reader_;
  u32 left_;
  Block upcoming_;
};

/// One block's rows of one layer.
template <class H>
class RowsAhead {
  using Block = typename H::template Block<>;

 public:
  __device__ __forceinline__ RowsAhead(const H& hash, const AheadLayer& layer, const AnyRows& rows, u32 block, u64 tree)
      : hash_(hash),
        layer_(layer),
        rows_(rows),
        table_(reinterpret_cast<AddressPair*>(dynamic_shared_memory() + chain_bytes_of(layer))),
        first_(block * layer.rows_per_block),
        output_(layer.output + tree * layer.tree_stride) {
    fill_word_table(table_, rows, layer.message.first_segment, layer.message.first_segment + layer.message.segments,
                    tree);
  }

  __device__ __forceinline__ void hash() const {
    if constexpr (ChunkedLeaf<typename H::Type>) {
      if (layer_.chunks > 1) return hash_by_chunks();
    } else if constexpr (HasOwnTeam<H>) {
      if (layer_.rows_per_block < tile_threads) return hash_by_teams();
    }
    if (first_ + threadIdx.x >= layer_.count) return;
    WordReader words = reader(threadIdx.x);
    ReadAhead<Block> read(words, words.length());
    store_words(place(threadIdx.x), hash_.leaf(read, words.length()));
  }

 private:
  /// Past the layer's last row, it reads that row again.
  [[nodiscard]] __device__ __forceinline__ WordReader reader(u32 row) const {
    return {&rows_.segments[0], layer_.message, table_, smaller(first_ + row, layer_.count - 1)};
  }

  [[nodiscard]] __device__ __forceinline__ u8* place(u32 row) const {
    return output_ + u64{first_ + row} * H::digest_bytes;
  }

  __device__ __forceinline__ void hash_by_teams() const {
    const OwnTeam<H> team(hash_);
    const u32 row = threadIdx.x / team.threads;
    WordReader words = reader(row);
    const auto digest = team.leaf([&](u32 index) { return words.word(index); }, words.length());
    if (first_ + row < layer_.count) team.store(place(row), digest);
  }

  /// A thread keeps to one row, and takes every so many of its chunks. Subtrees are then joined where the left one
  /// lies.
  __device__ __forceinline__ void hash_by_chunks() const {
    const auto& hash = hash_.ordinary();
    constexpr u32 chunk_bytes = H::Type::Ordinary::chunk_bytes;
    const u32 row = threadIdx.x & (layer_.rows_per_block - 1);
    const u32 mine = threadIdx.x / layer_.rows_per_block;
    const u32 sharers = tile_threads / layer_.rows_per_block;
    const auto chain_of = [&](u32 chunk) {
      return dynamic_shared_memory() + (chunk * layer_.rows_per_block + row) * sizeof(Chain);
    };
    MERKLIZE_KEEP_LOOP
    for (u32 chunk = mine; chunk < layer_.chunks; chunk += sharers) {
      WordReader words = reader(row);
      words.skip(chunk * chunk_bytes);
      const u32 bytes = smaller(words.length() - chunk * chunk_bytes, chunk_bytes);
      ReadAhead<Block> read(words, bytes);
      store_words(chain_of(chunk), hash.template chunk_chain<u32>(chunk, read, bytes));
    }
    MERKLIZE_KEEP_LOOP
    for (u32 span = 1; span < layer_.chunks; span *= 2) {
      __syncthreads();
      const bool is_root = 2 * span >= layer_.chunks;
      MERKLIZE_KEEP_LOOP
      for (u32 left = 2 * span * mine; left + span < layer_.chunks; left += 2 * span * sharers) {
        const Chain joined =
            hash.join_chains(load_words<Chain>(chain_of(left)), load_words<Chain>(chain_of(left + span)), is_root);
        store_words(chain_of(left), joined);
        if (is_root && first_ + row < layer_.count)
          store_words(place(row), hash_.finish(hash::slice<0, H::digest_bytes / 4>(joined)));
      }
    }
  }

  const H& hash_;
  const AheadLayer& layer_;
  const AnyRows& rows_;
  AddressPair* table_;
  u32 first_;
  u8* output_;
};

/// A team needs every register that it can have, or ptxas waits for each shuffle in turn.
template <class H>
inline constexpr unsigned least_resident_row_blocks = HasOwnTeam<H>                     ? 1
                                                      : sizeof(typename H::Scalar) == 4 ? 5
                                                                                        : 3;

template <class H>
__global__ void __launch_bounds__(tile_threads, least_resident_row_blocks<H>)
    hash_rows_ahead(const __grid_constant__ H hash, const __grid_constant__ AheadJob job,
                    const __grid_constant__ AnyRows rows) {
  await_earlier_kernels();
  const u64 tree = tree_of_block();
  if (tree >= job.trees) return;
  u32 number = 0;
  u32 first_block = 0;
  for (; blockIdx.x >= job.layers[number].end_block; ++number) first_block = job.layers[number].end_block;
  RowsAhead<H>(hash, job.layers[number], rows, blockIdx.x - first_block, tree).hash();
}

}  // namespace merklize::detail
