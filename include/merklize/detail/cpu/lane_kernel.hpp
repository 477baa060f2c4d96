// The operations of a LaneTable, for any hash and vector width.
#pragma once

#include "merklize/detail/cpu/lane_job.hpp"
#include "merklize/detail/cpu/lanes.hpp"
#include "merklize/detail/roles.hpp"

namespace merklize::detail {

struct LaneReader {
  const LaneJob& job;
  u64 offset = 0;

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    if (job.stager != nullptr) {
      if (const u8* const* columns = job.stager->stage(bytes)) {
        load_columns(block, columns, bytes);
        return;
      }
    }
    load_lanes(block, job.from.data(), offset, bytes);
    if (job.stager != nullptr) return;
    prefetch_next_job(job, offset, block);
    offset += bytes;
  }

  /// Lanes run through too many short stretches for the processor to foresee.
  template <class Word, unsigned Size>
  MERKLIZE_INLINE static void prefetch_next_job(const LaneJob& job, u64 offset, const Array<Word, Size>& block) {
    const auto address = [&](unsigned lane) { return reinterpret_cast<std::uintptr_t>(job.from[lane]); };
    const auto ahead = (address(1) - address(0)) * Word::count + offset;
    MERKLIZE_UNROLL
    for (unsigned lane = 0; lane < Word::count; ++lane) {
      for (unsigned at = 0; at < sizeof block / Word::count; at += 64) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside any object
        __builtin_prefetch(reinterpret_cast<const void*>(address(lane) + ahead + at));
      }
    }
  }
};

struct LaneStore {
  const u8* const* from;
  u8* const* to;
  unsigned lanes;

  template <class Word, unsigned Size>
  MERKLIZE_INLINE void load(u32 offset, Array<Word, Size>& words) const {
    load_lanes(words, from, offset, sizeof words / Word::count);
  }

  template <class Word, unsigned Size>
  MERKLIZE_INLINE void save(u32 offset, const Array<Word, Size>& words) const {
    store_lanes(words, to, lanes, offset, sizeof words / Word::count);
  }
};

template <class Word, unsigned Size>
MERKLIZE_INLINE void store_outputs(const Array<Word, Size>& words, const LaneJob& job) {
  store_lanes(words, job.to.data(), job.lanes, 0, sizeof words / Word::count);
}

// Each operation is a type, so that an instruction set needs one function to compile them all.

struct HashLeaves {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job) {
    LaneReader read{job};
    store_outputs(roles.template leaf<Word>(read, job.bytes), job);
  }
};

struct HashNodes {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job, NodeRule rule) {
    constexpr unsigned size = R::template Digest<Word>::size;
    Array<Word, 2 * size> children;
    load_lanes(children, job.from.data(), 0, 2 * R::digest_bytes);
    LaneReader::prefetch_next_job(job, 0, children);
    store_outputs(roles.node(rule, hash::slice<0, size>(children), hash::slice<size, size>(children)), job);
  }
};

struct ExtendLeaves {
  template <class Word, class R>
  MERKLIZE_INLINE static void run(const R& roles, const LaneJob& job, u64 output_bytes) {
    LaneReader read{job};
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
    load_lanes(chains, job.from.data(), 0, 2 * sizeof(Chain));
    store_outputs(roles.ordinary().parent(hash::slice<0, 8>(chains), hash::slice<8, 8>(chains)).chain(), job);
  }
};

}  // namespace merklize::detail
