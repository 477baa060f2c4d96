#include <algorithm>
#include <climits>
#include <numeric>

#include "merklize/mpi.hpp"
#include "mpi/wire.hpp"
#include "proof/shard.hpp"
#include "rules/leaves.hpp"
#include "support/message.hpp"

namespace merklize::mpi {
namespace {

void check(int status) {
  if (status != MPI_SUCCESS) throw std::runtime_error(concat("an MPI call failed with code ", status));
}

int rank_in(MPI_Comm ranks) {
  int rank = 0;
  check(MPI_Comm_rank(ranks, &rank));
  return rank;
}

int size_of(MPI_Comm ranks) {
  int size = 0;
  check(MPI_Comm_size(ranks, &size));
  return size;
}

/// Every rank's bytes, in the order of the ranks.
std::vector<Bytes> gather_all(MPI_Comm ranks, ByteView own) {
  const u64 own_size = own.size();
  std::vector<u64> sizes(static_cast<std::size_t>(size_of(ranks)));
  check(MPI_Allgather(&own_size, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, ranks));
  const u64 total = std::reduce(sizes.begin(), sizes.end());
  if (total > INT_MAX)
    throw RankError(concat("the ranks have ", total, " bytes of openings, and can exchange at most ", INT_MAX), true);

  const std::vector<int> counts(sizes.begin(), sizes.end());
  std::vector<int> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  Bytes joined(total);
  check(MPI_Allgatherv(own.data(), static_cast<int>(own_size), MPI_BYTE, joined.data(), counts.data(), starts.data(),
                       MPI_BYTE, ranks));
  std::vector<Bytes> each;
  each.reserve(counts.size());
  for (std::size_t rank = 0; rank < counts.size(); ++rank)
    each.emplace_back(joined.begin() + starts[rank], joined.begin() + starts[rank] + counts[rank]);
  return each;
}

/// Compares hashes, so that no key is sent.
void check_agreement(MPI_Comm ranks, const Scheme& scheme, const std::vector<u64>& numbers, std::string_view what) {
  Bytes terms;
  put(terms, scheme);
  for (const u64 number : numbers) put(terms, number);
  const std::vector<Bytes> each = gather_all(ranks, digest_of(Hash::blake3, terms));
  const auto other = std::ranges::find_if(each, [&](const Bytes& digest) { return digest != each[0]; });
  if (other != each.end()) throw RankError(concat("ranks 0 and ", other - each.begin(), " differ in ", what), true);
}

/// Under MPI_THREAD_SINGLE, a process may have no other thread, even one that never calls MPI.
void check_thread_level(const Device& device) {
  int level = MPI_THREAD_SINGLE;
  check(MPI_Query_thread(&level));
  if (level == MPI_THREAD_SINGLE && device.threads() > 1) {
    refuse("hashing on ", device.threads(),
           " threads needs MPI_THREAD_FUNNELED, but MPI gives MPI_THREAD_SINGLE: ask MPI_Init_thread for it, or use "
           "one thread");
  }
}

Input slice(const Input& input, u64 start, u64 bytes) {
  Input part{[&input, start](u64 offset, Span<u8> into) { return input.read(start + offset, into); }, bytes};
  if (input.lend)
    part.lend = [&input, start](u64 offset, u64 count, const auto& use) {
      return input.lend(start + offset, count, use);
    };
  return part;
}

/// The ranks agree on the scheme and on the size, which is a count of leaves or a shape.
template <class Size>
Committed merge_all(MPI_Comm ranks, const Scheme& scheme, const Size& size, Span<const Shard> own_shards) {
  Bytes own;
  together(ranks, [&] {
    for (const Shard& shard : own_shards) {
      check_shard_rules(shard, scheme);
      put(own, shard);
    }
  });
  const std::vector<Bytes> each = gather_all(ranks, own);
  Committed merged;
  together(ranks, [&] {
    std::vector<Shard> shards;
    for (ByteView rest : each) {
      while (!rest.empty()) shards.push_back(take_shard(rest, scheme));
    }
    merged = merklize::merge(scheme, size, shards);
  });
  return merged;
}

}  // namespace

void together(MPI_Comm ranks, const std::function<void()>& work) {
  Bytes own;
  try {
    work();
  } catch (const std::exception& error) {
    put(own, Failure{concat("rank ", rank_in(ranks), ": ", error.what()),
                     dynamic_cast<const InvalidArgument*>(&error) != nullptr});
  } catch (...) {
    put(own, Failure{concat("rank ", rank_in(ranks), " threw something that is no exception"), false});
  }
  for (ByteView told : gather_all(ranks, own)) {
    if (told.empty()) continue;
    const Failure failure = take_failure(told);
    throw RankError(failure.message, failure.is_bad_argument);
  }
}

int gpu_for_rank(MPI_Comm ranks, int gpus) {
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  const int rank = rank_in(machine);
  check(MPI_Comm_free(&machine));
  return rank % std::max(gpus, 1);
}

Committed merge(MPI_Comm ranks, const Scheme& scheme, u64 leaves, Span<const Shard> own_shards) {
  check_agreement(ranks, scheme, {leaves}, "the scheme or the number of leaves");
  return merge_all(ranks, scheme, leaves, own_shards);
}

Committed merge(MPI_Comm ranks, const Scheme& scheme, const Shape& shape, Span<const Shard> own_shards) {
  std::vector<u64> sizes;
  for (const auto& [rows, row_bytes, missing_bytes] : shape)
    sizes.insert(sizes.end(), {rows, row_bytes, missing_bytes});
  check_agreement(ranks, scheme, sizes, "the scheme or the shape");
  return merge_all(ranks, scheme, shape, own_shards);
}

Committed commit(MPI_Comm ranks, const Scheme& scheme, Device& device, const Input& input,
                 const StreamOptions& options) {
  const u64 bytes = input.size.value_or(0);
  std::vector<u64> terms = options.positions;
  terms.insert(terms.end(), {bytes, options.leaf_bytes});
  check_agreement(ranks, scheme, terms, "the scheme, the options or the size of the input");

  u64 leaves = 0;
  std::vector<Shard> shards;
  together(ranks, [&] {
    check_thread_level(device);
    if (!input.size || options.leaf_bytes == 0)
      refuse("ranks can share only an input with a size, in leaves of at least a byte");
    check_streams(scheme);
    leaves = geometry_of(scheme, Shape{shape_of_chunks(bytes, options.leaf_bytes)}).leaves;
    for (const u64 position : options.positions) check_position(position, leaves);
    const auto shares = split(scheme, leaves, static_cast<unsigned>(size_of(ranks)));
    for (const LeafRange& range : shares[static_cast<std::size_t>(rank_in(ranks))]) {
      const u64 start = range.first * options.leaf_bytes;
      shards.push_back(build_shard(scheme, device, range,
                                   slice(input, start, std::min(range.count * options.leaf_bytes, bytes - start)),
                                   options, leaves));
    }
  });
  return merge(ranks, scheme, leaves, shards);
}

}  // namespace merklize::mpi
