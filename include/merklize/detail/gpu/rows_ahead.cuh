// Hashes the rows of several layers in one launch, in the order in which they are stored. Where they are too few to
// fill the card with a thread each, a row is shared among threads if its hash allows.
#pragma once

#include "merklize/detail/gpu/staged_reader.cuh"
#include "merklize/detail/gpu/teams.cuh"
#include "merklize/detail/rows/word_reader.hpp"

namespace merklize::detail {

/// Fills the tables, and says how the rows can be copied. The whole block calls it.
__device__ __forceinline__ Copying fill_unit_tables(const AheadLayer& layer, const AheadMemory& memory,
                                                    const Segments& segments, u64 tree) {
  auto* addresses = reinterpret_cast<const u8**>(dynamic_shared_memory() + memory.addresses);
  auto* strides = reinterpret_cast<int*>(dynamic_shared_memory() + memory.strides);
  const Segment* segment = &segments[layer.message.first_segment];
  const u32 last = layer.bytes - layer.unit;
  u32 low_bits = 0;
  MERKLIZE_KEEP_LOOP
  for (u32 entry = threadIdx.x, start = 0; entry < memory.entries; start += segment++->leaf_bytes()) {
    const u32 after = start + segment->leaf_bytes();
    const u32 end = after == layer.bytes ? memory.entries : after >> log_unit(layer.unit);
#pragma unroll 2
    for (; entry < end; entry += tile_threads) {
      const u8* address = word_address(*segment, tree, (smaller(entry * layer.unit, last) - start) / 4);
      addresses[entry] = address;
      if (layer.stride == 0) strides[entry] = static_cast<int>(segment->leaf_stride);
      low_bits |= reinterpret_cast<u64>(address) % 16;
    }
  }
  // Only here can the pointers of a column table be seen.
  const bool are_aligned = __syncthreads_and(low_bits == 0 ? 1 : 0) != 0;
  return layer.copying == Copying::down_columns && !are_aligned ? Copying::own_rows : layer.copying;
}

/// One of a layer's tasks, which take turns through its bands.
template <class H, bool InPieces>
class RowsAhead {
  using Reader = StagedReader<H::block_bytes / 4>;
  static constexpr u32 warps = tile_threads / warp_threads;

 public:
  __device__ __forceinline__ RowsAhead(const H& hash, const LeafRule& rule, const AheadLayer& layer, u64 tree, u32 task,
                                       u32 tasks)
      : hash_(hash),
        rule_(rule),
        layer_(layer),
        memory_(layer, H::block_bytes),
        output_(layer.output + tree * layer.tree_stride),
        task_(task),
        tasks_(tasks) {}

  __device__ __forceinline__ void hash(const Segments& segments, u64 tree) const {
    const Copying copying = fill_unit_tables(layer_, memory_, segments, tree);
    const UnitTables tables(layer_, memory_);
    if constexpr (HasOwnTeam<H>) {
      if (layer_.sharers > 1) return hash_by_teams(tables);
    }
    Reader read(layer_, tables, copying);
    if constexpr (ChunkedLeaf<typename H::Type> && !InPieces) {
      if (layer_.chunks > 1) return hash_by_chunks(read);
    }
    MERKLIZE_KEEP_LOOP
    for (u32 band = task_ * warps; band < layer_.bands; band += tasks_ * warps) {
      const RowPlace place = layer_.place(band + warp_, lane_);
      read.begin(place.stored, band + warps <= layer_.whole_bands, 0, layer_.bytes);
      store_words<true>(digest_at(place), leaf(read));
    }
  }

 private:
  [[nodiscard]] __device__ __forceinline__ u8* digest_at(const RowPlace& place) const {
    return output_ + u64{place.leaf} * H::digest_bytes;
  }

  [[nodiscard]] __device__ __forceinline__ auto leaf(Reader& read) const {
    if constexpr (InPieces) {
      return hash_.leaf_in_pieces(rule_, read, layer_.bytes);
    } else if constexpr (H::features.tags) {
      TaggedWords tagged(read, layer_.bytes, rule_.tag_bytes());
      return hash_.leaf(tagged, layer_.bytes + rule_.tag_bytes());
    } else {
      return hash_.leaf(read, layer_.bytes);
    }
  }

  /// A task is part of one band, and a unit is a word.
  __device__ __forceinline__ void hash_by_teams(const UnitTables& tables) const {
    const OwnTeam<H> team(hash_);
    const u32 number = (task_ * tile_threads + threadIdx.x) / team.threads;
    const RowPlace place = layer_.place(number / warp_threads, number % warp_threads);
    const auto word = [&](u32 index) {
      const u64 address = tables.address(tables.addresses + 8 * index, place.stored);
      return load_aligned<4>(reinterpret_cast<const u8*>(address))[0];  // NOLINT(performance-no-int-to-ptr)
    };
    team.store(digest_at(place), team.leaf(word, layer_.bytes));
  }

  /// A warp keeps to one band, and takes every so many of its chunks. Subtrees are then joined where the left one lies.
  __device__ __forceinline__ void hash_by_chunks(Reader& read) const {
    const auto& hash = hash_.ordinary();
    constexpr u32 chunk_bytes = H::Type::Ordinary::chunk_bytes;
    const u32 sharers = layer_.sharers;
    const u32 bands_at_once = warps >> ceil_log2(sharers);
    const u32 mine = warp_ & (sharers - 1);
    const u32 my_band = warp_ >> ceil_log2(sharers);
    const auto chain_of = [&](u32 chunk) {
      return dynamic_shared_memory() +
             (memory_.chains + ((my_band * layer_.chunks + chunk) * warp_threads + lane_) * sizeof(Chain));
    };
    MERKLIZE_KEEP_LOOP
    for (u32 first = task_ * bands_at_once; first < layer_.bands; first += tasks_ * bands_at_once) {
      const RowPlace place = layer_.place(first + my_band, lane_);
      MERKLIZE_KEEP_LOOP
      for (u32 chunk = mine; chunk < layer_.chunks; chunk += sharers) {
        const u32 bytes = smaller(layer_.bytes - chunk * chunk_bytes, chunk_bytes);
        read.begin(place.stored, first + bands_at_once <= layer_.whole_bands, chunk * chunk_bytes, bytes);
        store_words(chain_of(chunk), hash.template chunk_chain<u32>(chunk, read, bytes));
      }
      __syncthreads();
      MERKLIZE_KEEP_LOOP
      for (u32 span = 1; span < layer_.chunks; span *= 2) {
        const bool is_root = 2 * span >= layer_.chunks;
        // The last sharers had the fewest chunks.
        MERKLIZE_KEEP_LOOP
        for (u32 left = 2 * span * (sharers - 1 - mine); left + span < layer_.chunks; left += 2 * span * sharers) {
          const Chain joined =
              hash.join_chains(load_words<Chain>(chain_of(left)), load_words<Chain>(chain_of(left + span)), is_root);
          store_words(chain_of(left), joined);
          if (is_root) store_words(digest_at(place), hash_.finish(hash::slice<0, H::digest_bytes / 4>(joined)));
        }
        __syncthreads();
      }
    }
  }

  const H& hash_;
  const LeafRule& rule_;
  const AheadLayer& layer_;
  AheadMemory memory_;
  u8* output_;
  u32 task_;
  u32 tasks_;
  u32 lane_ = threadIdx.x % warp_threads;
  u32 warp_ = threadIdx.x / warp_threads;
};

/// A team needs every register that it can have, or ptxas waits for each shuffle in turn.
template <class H>
inline constexpr unsigned least_resident_row_blocks = [] {
  if (HasOwnTeam<H>) return 1U;
  if constexpr (requires { H::Type::resident_threads; }) return H::Type::resident_threads / tile_threads;
  if (sizeof(typename H::Scalar) == 8 || H::block_bytes > 64) return 4U;
  return H::Type::cost == 1 ? most_resident_row_blocks : 6U;
}();

template <class H, bool InPieces>
__global__ void __launch_bounds__(tile_threads, least_resident_row_blocks<H>)
    hash_rows_ahead(const __grid_constant__ H hash, const __grid_constant__ AheadJob job,
                    const __grid_constant__ Segments segments) {
  // Leaves in pieces are a tree's only rows, and their kernel has no register to spare.
  constexpr Overlap alone;
  const OverlapScope scope(InPieces ? alone : job.overlap);
  const u64 tree = tree_of_block();
  if (tree >= job.trees) return;
  u32 number = 0;
  u32 first_task = 0;
  MERKLIZE_KEEP_LOOP
  for (u32 task = blockIdx.x;;) {
    for (; task >= job.layers[number].end_task; ++number) first_task = job.layers[number].end_task;
    const AheadLayer& layer = job.layers[number];
    RowsAhead<H, InPieces>(hash, job.rule, layer, tree, task - first_task, layer.end_task - first_task)
        .hash(segments, tree);
    task += gridDim.x;
    if (task >= job.tasks) return;
    __syncthreads();
  }
}

}  // namespace merklize::detail
