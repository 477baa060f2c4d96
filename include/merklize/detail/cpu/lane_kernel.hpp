// The operations of a LaneTable, for any hash and vector width.
#pragma once

#include "merklize/detail/cpu/lane_job.hpp"
#include "merklize/detail/cpu/lanes.hpp"
#include "merklize/detail/roles.hpp"

namespace merklize::detail {

template <class Word, unsigned Size>
MERKLIZE_INLINE void load_any(Array<Word, Size>& words, const u8* const* from, u64 offset, u32 bytes) {
  MERKLIZE_OUTLINED(Word, load_lanes<Word, Size>)(words, from, offset, bytes);
}

template <class Word, unsigned Size>
MERKLIZE_INLINE void store_whole(const Array<Word, Size>& words, u8* const* to, unsigned lanes, u64 offset) {
  store_lanes(words, to, lanes, offset, sizeof words / Word::count);
}

struct LaneReader {
  const LaneJob& job;
  u64 offset = 0;

  template <class Word, unsigned Size>
  MERKLIZE_INLINE void operator()(Array<Word, Size>& block, u32 bytes) {
    MERKLIZE_OUTLINED(Word, read<Word, Size>)(block, job, offset, bytes);
    offset += bytes;
  }

  template <class Word, unsigned Size>
  MERKLIZE_INLINE static void read(Array<Word, Size>& block, const LaneJob& job, u64 offset, u32 bytes) {
    constexpr u32 block_bytes = sizeof block / Word::count;
    if (job.panel != nullptr) return load_panel(block, job.panel + offset / 4 * sizeof(Word), bytes);
    const bool is_staged = job.stager != nullptr;
    if (is_staged) job.stager->stage(bytes);
    if (is_staged || bytes == block_bytes) {
      load_lanes(block, job.from.data(), is_staged ? 0 : offset, block_bytes);
    } else {
      load_any(block, job.from.data(), offset, bytes);
    }
    if (is_staged) return;
    // Lanes run through too many short stretches for the processor to foresee.
    MERKLIZE_UNROLL
    for (unsigned lane = 0; lane < Word::count; ++lane) prefetch(job.from[lane], job.next_job + offset, block_bytes);
  }
};

/// For whole leaves. BLAKE2, whose block is 16 words, is a tenth slower with AVX2 if each comes from a call.
struct LeafReader : LaneReader {
  template <class Word, unsigned Size>
  MERKLIZE_INLINE void operator()(Array<Word, Size>& block, u32 bytes) {
    if constexpr (Size == 16 && sizeof(Word) > granule_bytes) {
      if (job.lies_whole() && bytes == sizeof block / Word::count) {
        read(block, job, offset, sizeof block / Word::count);
        offset += bytes;
        return;
      }
    }
    LaneReader::operator()(block, bytes);
  }
};

/// With both padding and chunks, messages that end in one block may differ in their number of chunks.
template <class H, class Word = typename H::Scalar>
concept TakesUnevenLanes = OrdinaryLeaf<H> && !(H::Ordinary::pads && ChunkedLeaf<H>) &&
                           requires(const typename H::Ordinary& hash, BlockOf<H, Word> block) {
                             hash.absorb_last(hash.template start<Word>(), block, u32{}, Word{});
                           };

template <class Reader>
struct Uneven : Reader, hash::UnevenReader {
  template <class Word>
  [[nodiscard]] MERKLIZE_INLINE Word missing() const {
    Array<Word, 1> lanes{};
    if (this->job.missing != nullptr && this->offset == this->job.bytes)
      load_panel(lanes, reinterpret_cast<const u8*>(this->job.missing), sizeof(u32));
    return lanes[0];
  }
};

/// The reader, which also serves messages of different lengths if the hash takes them.
template <class R, class Reader>
MERKLIZE_INLINE auto uneven_if_taken(const Reader& read) {
  if constexpr (TakesUnevenLanes<typename R::Type>) {
    return Uneven<Reader>{read, {}};
  } else {
    return read;
  }
}

struct LaneStore {
  const u8* const* from;
  u8* const* to;
  unsigned lanes;

  template <class Word, unsigned Size>
  MERKLIZE_INLINE void load(u32 offset, Array<Word, Size>& words) const {
    load_any(words, from, offset, sizeof words / Word::count);
  }

  template <class Word, unsigned Size>
  MERKLIZE_INLINE void save(u32 offset, const Array<Word, Size>& words) const {
    MERKLIZE_OUTLINED(Word, store_whole<Word, Size>)(words, to, lanes, offset);
  }
};

template <class Word, unsigned Size>
MERKLIZE_INLINE void store_outputs(const Array<Word, Size>& words, const LaneJob& job) {
  MERKLIZE_OUTLINED(Word, store_whole<Word, Size>)(words, job.to.data(), job.lanes, 0);
}

// Each operation is a type, so that an instruction set needs one function to compile them all.

struct HashLeaves {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job) {
    auto read = uneven_if_taken<R>(LeafReader{{job}});
    store_outputs(roles.template leaf<Word>(read, job.bytes), job);
  }
};

struct HashNodes {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job, NodeRule rule) {
    constexpr unsigned size = R::template Digest<Word>::size;
    Array<Word, 2 * size> children;
    LaneReader{job}(children, 2 * R::digest_bytes);
    store_outputs(roles.node(rule, hash::slice<0, size>(children), hash::slice<size, size>(children)), job);
  }
};

struct ExtendLeaves {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job, u64 output_bytes) {
    auto read = uneven_if_taken<R>(LaneReader{job});
    auto output = hash::read_message<Word, leaf_chunk_depth>(roles.ordinary(), read, job.bytes);
    for (u64 done = 0; done < output_bytes; done += R::block_bytes) {
      const auto bytes = static_cast<u32>(smaller<u64>(output_bytes - done, R::block_bytes));
      store_lanes(output.next_block(), job.to.data(), job.lanes, done, bytes);
    }
  }
};

struct ResumeLeaves {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job, const LaneStates& states, u8* const* saved_to) {
    LaneReader read{job};
    LaneStore store{states.from.data(), saved_to, job.lanes};
    const auto digest = roles.template resume<Word>(store, read, states.done, job.bytes, states.is_last);
    if (states.is_last) store_outputs(digest, job);
  }
};

struct HashChunks {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job, u64 first_chunk) {
    auto state = roles.ordinary().template start<Word>();
    for (unsigned lane = 0; lane < Word::count; ++lane) {
      state.counter_low.raw[lane] = static_cast<u32>(first_chunk + lane);
      state.counter_high.raw[lane] = static_cast<u32>((first_chunk + lane) >> 32);
    }
    LaneReader read{job};
    store_outputs(hash::read_blocks<Word>(roles.ordinary(), state, read, job.bytes).chain(), job);
  }
};

struct JoinChains {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job) {
    Array<Word, 16> chains;
    LaneReader{job}(chains, 2 * sizeof(Chain));
    store_outputs(roles.ordinary().parent(hash::slice<0, 8>(chains), hash::slice<8, 8>(chains)).chain(), job);
  }
};

}  // namespace merklize::detail
