// One tree over the leaves of many ranks. They exchange only subtree roots and openings.
//
// Each function calls MPI only on the thread that calls it. `commit` also hashes on the device's threads, so with more
// than one it needs MPI_THREAD_FUNNELED or higher from MPI_Init_thread, and fails under MPI_THREAD_SINGLE.
#pragma once

#include <mpi.h>

#include <functional>
#include <stdexcept>

#include "merklize/stream.hpp"

namespace merklize::mpi {

/// Thrown on every rank, with one message, when any of them has failed.
struct RankError : std::runtime_error {
  RankError(const std::string& message, bool from_bad_argument)
      : std::runtime_error(message), is_bad_argument(from_bad_argument) {}
  /// Whether what the rank threw was an InvalidArgument.
  bool is_bad_argument;
};

/// Collective. Runs `work` on this rank, and throws RankError on all if it threw on any, so that none is left waiting.
void together(MPI_Comm ranks, const std::function<void()>& work);

/// Collective. This rank's number among those on its machine, modulo `gpus`: the GPU for it to use.
int gpu_for_rank(MPI_Comm ranks, int gpus);

/// Collective. Merges the shards of all ranks, however each built its own, and gives every rank the result. It
/// fails if the ranks differ in any field of the scheme, or in the size of the tree.
Committed merge(MPI_Comm ranks, const Scheme& scheme, u64 leaves, Span<const Shard> own_shards);
/// The same for a scheme whose verifier needs the whole tree's shape.
Committed merge(MPI_Comm ranks, const Scheme& scheme, const Shape& shape, Span<const Shard> own_shards);

/// Collective. Each rank streams its share of `input` through its device, and every rank gets the commitment, and
/// the proof of `options.positions`. The input has a size, and the arguments are the same on every rank, but for
/// the device. A rank reads only the ranges that `split` gives it.
Committed commit(MPI_Comm ranks, const Scheme& scheme, Device& device, const Input& input,
                 const StreamOptions& options = {});

}  // namespace merklize::mpi
