#include "cpu/batch_hasher.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "core/with_hash.hpp"
#include "cpu/stagers.hpp"

namespace merklize::cpu {
namespace {

/// Sets each lane's reader where its hashing begins, and the length of what follows.
void start_readers(ReaderStager& stager, const RowsJob& job, std::span<const u64> indices, LaneJob& lanes) {
  for (unsigned lane = 0; lane < lanes.lanes; ++lane) {
    const u64 leaf = job.until == nullptr ? indices[lane] : first_leaf_of_row(indices[lane], job.until->lift);
    MessageReader& reader = stager.reader(lane) = {job.feed.segments().data(), job.message, job.tree, leaf};
    lanes.bytes = (job.until == nullptr ? reader.length() : job.until->bytes) - lanes.resumed_bytes;
    if (job.resumed == nullptr) continue;
    reader.skip(lanes.resumed_bytes);
    lanes.states[lane] = job.scratch + (job.resumed->offset + lifted_row(leaf, job.resumed->lift)) * sizeof(Chain);
  }
}

}  // namespace

void copy_message(MessageReader reader, u8* to, u64 bytes) {
  Array<u32, 16> block;
  for (u64 done = 0; done < bytes; done += sizeof block) {
    const auto count = static_cast<u32>(std::min<u64>(bytes - done, sizeof block));
    reader(block, count);
    std::memcpy(to + done, &block, count);
  }
}

void BatchHasher::run(LaneJob& job) const {
  const bool is_simple = job.goal == Goal::output && job.stager == nullptr && job.resumed_bytes == 0;
  if (job.lanes == 1 && is_simple && job.output_bytes == scheme_.digest_bytes()) {
    // One lane of a vector is slower than a scalar.
    std::memcpy(job.to[0], message_digest(scheme_.hash, {job.from[0], job.bytes}).data(), job.output_bytes);
    return;
  }
  for (unsigned lane = job.lanes; lane < kernel_.lanes; ++lane) {
    job.from[lane] = job.from[0];
    if (job.resumed_bytes > 0) job.states[lane] = job.states[0];
  }
  kernel_.run(scheme_.hash, job);
}

void BatchHasher::run_strided(LaneJob job, const u8* from, i64 stride, u64 count, u8* to) const {
  for (u64 done = 0; done < count; done += job.lanes, job.first_chunk += job.lanes) {
    job.lanes = static_cast<unsigned>(std::min<u64>(count - done, kernel_.lanes));
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      job.from[lane] = from + static_cast<i64>(done + lane) * stride;
      job.to[lane] = to + (done + lane) * job.output_bytes;
    }
    run(job);
  }
}

void BatchHasher::hash_pairs(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const {
  const u32 size = scheme_.digest_bytes();
  LaneJob job;
  job.output_bytes = size;
  if (right == left + size && !scheme_.sorts_pairs() && !scheme_.rules().tags) {
    job.bytes = 2 * size;
    run_strided(job, left, static_cast<i64>(stride), count, to);
    return;
  }
  std::array<NodeMessage, max_lanes> messages;
  for (u64 done = 0; done < count; done += max_lanes) {
    const u64 group = std::min<u64>(count - done, max_lanes);
    for (u64 i = 0; i < group; ++i) {
      job.bytes =
          write_node_message(scheme_, left + (done + i) * stride, right + (done + i) * stride, messages[i].data());
    }
    run_strided(job, reinterpret_cast<const u8*>(&messages), sizeof(NodeMessage), group, to + done * size);
  }
}

Chain BatchHasher::hash_subtree(ByteView chunks, u64 first_chunk) const {
  LaneJob job;
  job.goal = Goal::chunk;
  job.bytes = info(scheme_.hash.id).chunk_bytes;
  job.output_bytes = sizeof(Chain);
  job.first_chunk = first_chunk;
  std::vector<Chain> chains(chunks.size() / job.bytes);
  auto* layer = reinterpret_cast<u8*>(chains.data());
  run_strided(job, chunks.data(), job.bytes, chains.size(), layer);
  job.goal = Goal::parent;
  job.bytes = 2 * sizeof(Chain);
  for (u64 parents = chains.size() / 2; parents > 0; parents /= 2) run_strided(job, layer, job.bytes, parents, layer);
  return chains[0];
}

void BatchHasher::hash_long_message(ByteView message, std::span<u8> output) const {
  with_hash(scheme_.hash, [&]<class H>(const H& hash) {
    if constexpr (H::chunk_bytes > 0) {
      hash::Hasher hasher(hash);
      const u64 chunks = message.size() / H::chunk_bytes;
      u64 done = 0;
      while (chunks - done > 1) {
        const u64 count = std::bit_floor(std::min(chunks - done, chunks / 2));
        hasher.add_subtree(hash_subtree(message.subspan(done * H::chunk_bytes, count * H::chunk_bytes), done), count);
        done += count;
      }
      const ByteView rest = message.subspan(done * H::chunk_bytes);
      auto result = hasher.update(rest.data(), rest.size()).output();
      hash::squeeze(result, output.data(), output.size());
    }
  });
}

void BatchHasher::hash_pieces(LaneJob job, const LeafRule& rule) const {
  const u32 size = scheme_.digest_bytes();
  const u32 pieces = rule.pieces(job.bytes);
  Bytes digests(u64{job.lanes} * pieces * size);
  LaneJob piece = job;
  for (u32 index = 0; index < pieces; ++index) {
    piece.bytes = std::min(rule.piece_bytes, job.bytes - index * rule.piece_bytes);
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      if (job.stager == nullptr) piece.from[lane] = job.from[lane] + u64{index} * rule.piece_bytes;
      piece.to[lane] = &digests[(u64{lane} * pieces + index) * size];
    }
    run(piece);
  }
  job.stager = nullptr;
  job.bytes = pieces * size;
  for (unsigned lane = 0; lane < job.lanes; ++lane) job.from[lane] = &digests[u64{lane} * job.bytes];
  run(job);
}

void BatchHasher::hash_group(const RowsJob& job, std::span<const u64> indices, u64 first, u8* to) const {
  const LeafRule& rule = job.feed.leaf_rule();
  const Segment& segment = job.feed.segments()[job.message.first_segment];
  LaneJob lanes;
  lanes.lanes = static_cast<unsigned>(indices.size());
  lanes.output_bytes = job.output_bytes;
  lanes.goal = job.until == nullptr ? Goal::output : Goal::state;
  lanes.resumed_bytes = job.resumed == nullptr ? 0 : job.resumed->bytes;
  for (unsigned lane = 0; lane < lanes.lanes; ++lane) lanes.to[lane] = to + (indices[lane] - first) * job.output_bytes;

  std::optional<ColumnStager> columns;
  std::optional<ReaderStager> readers;
  if (job.feed.plain_rows(job.message) != nullptr) {
    for (unsigned lane = 0; lane < lanes.lanes; ++lane) {
      const Row row = locate_row(segment.matrix, job.tree, indices[lane]);
      lanes.from[lane] = cell(segment.matrix, row.offset, 0);
      lanes.bytes = row.bytes;
    }
  } else if (ColumnStager::serves(job.message, segment)) {
    columns.emplace(lanes, segment.matrix, job.tree, indices[0]);
  } else {
    start_readers(readers.emplace(lanes, scheme_.hash), job, indices, lanes);
  }

  const u64 chunk_bytes = info(scheme_.hash.id).chunk_bytes;
  if (rule.piece_bytes > 0) {
    hash_pieces(lanes, rule);
  } else if (lanes.stager == nullptr && lanes.lanes < kernel_.lanes && chunk_bytes > 0 &&
             lanes.bytes >= 2 * chunk_bytes * kernel_.lanes) {
    for (unsigned lane = 0; lane < lanes.lanes; ++lane)
      hash_long_message({lanes.from[lane], lanes.bytes}, {lanes.to[lane], job.output_bytes});
  } else {
    run(lanes);
  }
}

void BatchHasher::hash_rows(const RowsJob& job, u64 first, u64 count, u8* to) const {
  const Segment* segments = job.feed.segments().data();
  if (job.feed.leaf_rule().prehashed) {
    for (u64 i = 0; i < count; ++i)
      copy_message({segments, job.message, job.tree, first + i}, to + i * job.output_bytes, job.output_bytes);
    return;
  }
  std::vector<u64> indices(count);
  std::iota(indices.begin(), indices.end(), first);
  // Lanes go in step, so rows of one length are brought together.
  const Matrix& matrix = segments[job.message.first_segment].matrix;
  const bool lengths_differ = matrix.layout == Layout::ragged || matrix.missing_bytes > 0;
  const auto length = [&](u64 index) { return locate_row(matrix, job.tree, index).bytes; };
  if (matrix.layout == Layout::ragged && !std::ranges::is_sorted(indices, {}, length))
    std::ranges::sort(indices, {}, length);

  for (std::span<const u64> rest = indices; !rest.empty();) {
    std::size_t group = std::min<std::size_t>(rest.size(), kernel_.lanes);
    while (lengths_differ && length(rest[group - 1]) != length(rest[0])) --group;
    hash_group(job, rest.first(group), first, to);
    rest = rest.subspan(group);
  }
}

}  // namespace merklize::cpu
