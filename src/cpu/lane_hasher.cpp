#include "cpu/lane_hasher.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "cpu/stagers.hpp"
#include "rules/hashes.hpp"

namespace merklize::cpu {

using detail::Chain;
using detail::LaneJob;
using detail::max_lanes;

void LaneHasher::fill_lanes(std::array<const u8*, max_lanes>& addresses, unsigned lanes) const {
  std::fill(addresses.begin() + lanes, addresses.begin() + table_.lanes, addresses[0]);
}

template <class Work>
void LaneHasher::for_each_job(const u8* from, u64 stride, u32 bytes, u64 count, u8* to, u32 output_bytes,
                              const Work& work) const {
  LaneJob job;
  job.bytes = bytes;
  for (u64 done = 0; done < count; done += job.lanes) {
    job.lanes = static_cast<unsigned>(std::min<u64>(count - done, table_.lanes));
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      job.from[lane] = from + (done + lane) * stride;
      job.to[lane] = to + (done + lane) * output_bytes;
    }
    fill_lanes(job.from, job.lanes);
    work(job, done);
  }
}

template <class Work>
void LaneHasher::read_group(const LayerRows& rows, Span<const u64> indices, u32 skipped, const Work& work) const {
  const detail::Segment& segment = rows.feed.first_segment(rows.layer);
  const detail::Form form = skipped == 0 ? rows.feed.form(rows.layer) : detail::Form::other;
  LaneJob job{};
  job.lanes = static_cast<unsigned>(indices.size());
  if (form <= detail::Form::loose_rows) {
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      const detail::Run row = locate_run(segment, rows.tree, indices[lane]);
      job.from[lane] = cell(segment, row.offset, 0);
      job.bytes = row.bytes;
    }
    fill_lanes(job.from, job.lanes);
    work(job);
  } else if (form == detail::Form::packed_columns && job.lanes == table_.lanes) {
    ColumnStager stager(job, segment, rows.tree, indices[0]);
    work(job);
  } else {
    ReaderStager stager(job, hash_.block_bytes);
    for (unsigned lane = 0; lane < job.lanes; ++lane) {
      stager.reader(lane) = rows.feed.reader(rows.layer, rows.tree, indices[lane]);
      stager.reader(lane).skip(skipped);
    }
    job.bytes = stager.reader(0).length() - skipped;
    fill_lanes(job.from, job.lanes);
    work(job);
  }
}

void LaneHasher::hash_pairs(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const {
  const u32 size = hash_.digest_bytes;
  const auto hash_job = [&](const LaneJob& job, u64 /*done*/) {
    if (job.lanes > 1) {
      table_.nodes(function_, job, rule_);
    } else {
      std::memcpy(job.to[0], one_lane_.node(job.from[0], job.from[0] + size).data(), size);
    }
  };
  if (right == left + size && rule_ != detail::NodeRule::sorted) {
    for_each_job(left, stride, 2 * size, count, to, size, hash_job);
    return;
  }
  std::array<u8, max_lanes * 2 * max_digest_bytes> pairs;
  for (u64 done = 0; done < count; done += max_lanes) {
    const u64 group = std::min<u64>(count - done, max_lanes);
    for (u64 i = 0; i < group; ++i) {
      std::array children = {left + (done + i) * stride, right + (done + i) * stride};
      if (rule_ == detail::NodeRule::sorted && std::memcmp(children[0], children[1], size) > 0)
        std::swap(children[0], children[1]);
      std::memcpy(&pairs[2 * i * size], children[0], size);
      std::memcpy(&pairs[(2 * i + 1) * size], children[1], size);
    }
    for_each_job(pairs.data(), 2 * size, 2 * size, group, to + done * size, size, hash_job);
  }
}

Chain LaneHasher::hash_subtree(ByteView chunks, u64 first_chunk) const {
  std::vector<Chain> chains(chunks.size() / hash_.chunk_bytes);
  auto* layer = reinterpret_cast<u8*>(chains.data());
  for_each_job(chunks.data(), hash_.chunk_bytes, hash_.chunk_bytes, chains.size(), layer, sizeof(Chain),
               [&](const LaneJob& job, u64 done) { table_.chunks(function_, job, first_chunk + done); });
  for (u64 parents = chains.size() / 2; parents > 0; parents /= 2) {
    for_each_job(layer, 2 * sizeof(Chain), 2 * sizeof(Chain), parents, layer, sizeof(Chain),
                 [&](const LaneJob& job, u64 /*done*/) { table_.parents(function_, job); });
  }
  return chains[0];
}

void LaneHasher::hash_long_message(ByteView message, Span<u8> output) const {
  const auto hasher = host_table_of(function_).start_message(function_);
  const u64 chunks = message.size() / hash_.chunk_bytes;
  u64 done = 0;
  while (chunks - done > 1) {
    const u64 count = std::bit_floor(std::min(chunks - done, chunks / 2));
    hasher->add_subtree(hash_subtree(message.subspan(done * hash_.chunk_bytes, count * hash_.chunk_bytes), done),
                        count);
    done += count;
  }
  hasher->update(message.subspan(done * hash_.chunk_bytes));
  hasher->write_output(output);
}

void LaneHasher::hash_messages(LaneJob& job, u64 output_bytes) const {
  const bool lie_whole = job.stager == nullptr;
  const bool are_long =
      hash_.binds_length && hash_.chunk_bytes > 0 && job.bytes >= 2 * hash_.chunk_bytes * table_.lanes;
  if (lie_whole && are_long && job.lanes < table_.lanes) {
    for (unsigned lane = 0; lane < job.lanes; ++lane)
      hash_long_message({job.from[lane], job.bytes}, {job.to[lane], output_bytes});
  } else if (output_bytes != hash_.digest_bytes) {
    table_.extend(function_, job, output_bytes);
  } else if (lie_whole && job.lanes == 1) {
    std::memcpy(job.to[0], one_lane_.leaf({}, {job.from[0], job.bytes}).data(), output_bytes);
  } else {
    table_.leaves(function_, job);
  }
}

void LaneHasher::hash_pieces(LaneJob job, const detail::LeafRule& rule) const {
  const u32 size = hash_.digest_bytes;
  const u32 pieces = rule.pieces(job.bytes);
  Bytes digests(u64{job.lanes} * pieces * size);
  LaneJob piece = job;
  for (u32 index = 0, done = 0; index < pieces; ++index, done += piece.bytes) {
    piece.bytes = std::min(rule.longest_piece(), job.bytes - done);
    for (unsigned lane = 0; lane < table_.lanes && job.stager == nullptr; ++lane)
      piece.from[lane] = job.from[lane] + done;
    for (unsigned lane = 0; lane < job.lanes; ++lane) piece.to[lane] = &digests[(u64{lane} * pieces + index) * size];
    hash_messages(piece, size);
  }
  job.stager = nullptr;
  job.bytes = pieces * size;
  for (unsigned lane = 0; lane < job.lanes; ++lane) job.from[lane] = &digests[u64{lane} * job.bytes];
  fill_lanes(job.from, job.lanes);
  hash_messages(job, size);
}

void LaneHasher::hash_rows(const LayerRows& rows, u64 first, u64 count, u8* to, u64 output_bytes) const {
  const detail::LeafRule& rule = rows.feed.leaf_rule();
  if (rule.kind == detail::LeafRule::Kind::prehashed) {
    for (u64 i = 0; i < count; ++i) {
      detail::MessageReader reader = rows.feed.reader(rows.layer, rows.tree, first + i);
      copy_message(reader, to + i * output_bytes, output_bytes);
    }
    return;
  }
  std::vector<u64> indices(count);
  std::iota(indices.begin(), indices.end(), first);
  // Lanes go in step, so rows of one length are brought together.
  const detail::Segment& segment = rows.feed.first_segment(rows.layer);
  const bool lengths_differ = segment.layout == Layout::ragged || segment.missing_bytes > 0;
  const auto length = [&](u64 index) { return locate_run(segment, rows.tree, index).bytes; };
  if (segment.layout == Layout::ragged && !std::ranges::is_sorted(indices, {}, length))
    std::ranges::sort(indices, {}, length);

  for (Span<const u64> rest = indices; !rest.empty();) {
    std::size_t group = std::min<std::size_t>(rest.size(), table_.lanes);
    while (lengths_differ && length(rest[group - 1]) != length(rest[0])) --group;
    read_group(rows, rest.first(group), 0, [&](LaneJob& job) {
      for (unsigned lane = 0; lane < job.lanes; ++lane) job.to[lane] = to + (rest[lane] - first) * output_bytes;
      if (rule.has_pieces()) {
        hash_pieces(job, rule);
      } else {
        hash_messages(job, output_bytes);
      }
    });
    rest = rest.subspan(group);
  }
}

void LaneHasher::absorb(const LayerRows& rows, const detail::AbsorbJob& job, u64 first, u64 count, u8* digests) const {
  for (u64 done = 0; done < count; done += table_.lanes) {
    const auto lanes = static_cast<unsigned>(std::min<u64>(count - done, table_.lanes));
    std::array<u64, max_lanes> leaves;
    std::array<u8*, max_lanes> saved_to;
    detail::LaneStates states{{}, job.from.done, digests != nullptr};
    for (unsigned lane = 0; lane < lanes; ++lane) {
      leaves[lane] = detail::first_leaf_of_row(first + done + lane, job.to.lift);
      states.from[lane] = job.from.states.of_leaf(rows.tree, leaves[lane]);
      saved_to[lane] = job.to.of_leaf(rows.tree, leaves[lane]);
    }
    fill_lanes(states.from, lanes);
    read_group(rows, {leaves.data(), lanes}, job.from.skipped, [&](LaneJob& lane_job) {
      for (unsigned lane = 0; lane < lanes && states.is_last; ++lane)
        lane_job.to[lane] = digests + (done + lane) * hash_.digest_bytes;
      lane_job.bytes = job.bytes;
      table_.resume(function_, lane_job, states, saved_to.data());
    });
    for (unsigned lane = 0; lane < lanes && job.rest_bytes > 0; ++lane) {
      detail::MessageReader reader = rows.feed.reader(rows.layer, rows.tree, leaves[lane]);
      reader.skip(job.bytes);
      std::array<u8, detail::max_block_bytes> rest;
      copy_message(reader, rest.data(), job.rest_bytes, hash_.block_bytes);
      std::memcpy(job.rests.of_leaf(rows.tree, leaves[lane]), rest.data(), job.rest_bytes);
    }
  }
}

}  // namespace merklize::cpu
