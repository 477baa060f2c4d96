// Runs a LaneJob, for any hash and vector width.
#pragma once

#include "core/with_hash.hpp"
#include "cpu/lane_job.hpp"
#include "cpu/lanes.hpp"
#include "rows/leaf.hpp"

namespace merklize::cpu {

struct LaneReader {
  const LaneJob& job;
  u64 offset = 0;

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    if (job.stager != nullptr) job.stager->stage(bytes);
    load_lanes(block, job.from.data(), offset, bytes);
    if (job.stager != nullptr) return;
    // Lanes run through too many short stretches for the processor to foresee, so ask for the next job's blocks.
    constexpr unsigned lanes = std::remove_cvref_t<decltype(block[0])>::count;
    const auto ahead =
        (reinterpret_cast<std::uintptr_t>(job.from[1]) - reinterpret_cast<std::uintptr_t>(job.from[0])) * lanes +
        offset;
    MERKLIZE_UNROLL
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const auto next = reinterpret_cast<std::uintptr_t>(job.from[lane]) + ahead;
      for (unsigned at = 0; at < sizeof block / lanes; at += 64) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie outside any object
        __builtin_prefetch(reinterpret_cast<const void*>(next + at));
      }
    }
    offset += bytes;
  }
};

template <class Word, class H>
MERKLIZE_INLINE auto inner_output(const H& hash, const LaneJob& job, LaneReader& read) {
  if (job.goal == Goal::parent) {
    typename H::template Block<Word> chains;
    read(chains, H::block_bytes);
    return hash.parent(hash::slice<0, 8>(chains), hash::slice<8, 8>(chains));
  }
  auto state = hash.template start<Word>();
  for (unsigned lane = 0; lane < Word::count; ++lane) {
    state.counter_low.raw[lane] = static_cast<u32>(job.first_chunk + lane);
    state.counter_high.raw[lane] = static_cast<u32>((job.first_chunk + lane) >> 32);
  }
  return hash::read_blocks<Word>(hash, state, read, job.bytes);
}

template <class Word, class H>
MERKLIZE_INLINE void store_output(auto output, const LaneJob& job) {
  if constexpr (H::extendable) {
    if (job.output_bytes != H::digest_bytes) {
      for (u64 done = 0; done < job.output_bytes; done += H::block_bytes) {
        const auto bytes = static_cast<u32>(hash::smaller<u64>(job.output_bytes - done, H::block_bytes));
        store_lanes(output.next_block(), job.to.data(), job.lanes, done, bytes);
      }
      return;
    }
  }
  store_lanes(output.digest(), job.to.data(), job.lanes, 0, H::digest_bytes);
}

template <class H, unsigned VectorBytes>
MERKLIZE_INLINE void run_lanes(const HashFunction& function, const LaneJob& job) {
  using Word = Lanes<typename H::Scalar, VectorBytes>;
  const H hash = make_hash<H>(function);
  LaneReader read{job};
  if constexpr (H::chunk_bytes > 0) {
    if (job.goal != Goal::output) {
      store_lanes(inner_output<Word>(hash, job, read).chain(), job.to.data(), job.lanes, 0, sizeof(Chain));
      return;
    }
  }
  if constexpr (may_lift<H>) {
    auto state = hash.template start<Word>();
    if (job.resumed_bytes > 0) load_lanes(state.chain, job.states.data(), 0, sizeof(Chain));
    state.bytes = job.resumed_bytes;
    if (job.goal == Goal::state) {
      store_lanes(absorb_prefix<Word>(hash, state, read, job.bytes), job.to.data(), job.lanes, 0, sizeof(Chain));
    } else {
      store_output<Word, H>(hash::read_blocks<Word>(hash, state, read, job.bytes), job);
    }
  } else {
    store_output<Word, H>(hash::read_message<Word, leaf_chunk_depth>(hash, read, job.bytes), job);
  }
}

/// `Target::run<H>` is `run_lanes` compiled for vectors of `Target::bytes`.
template <class Target>
LaneKernel kernel_of(Hash id) {
  return with_hash(id, []<class H>(const H&) {
    return LaneKernel{Target::bytes / sizeof(typename H::Scalar), Target::template run<H>};
  });
}

}  // namespace merklize::cpu
