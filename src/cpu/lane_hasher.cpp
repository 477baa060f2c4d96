#include "cpu/lane_hasher.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "cpu/stagers.hpp"
#include "lanes/jobs.hpp"
#include "rules/hashes.hpp"

namespace merklize::cpu {

using detail::Chain;
using detail::LaneJob;
using detail::max_lanes;

LayerRows::LayerRows(const Feed& rows, unsigned of_layer, u32 skipped_bytes, u32 bytes)
    : feed(rows), layer(of_layer), skipped(skipped_bytes) {
  if (feed.message(layer).segments == 0) return;
  if (skipped > 0 || feed.form(layer) > detail::Form::loose_rows) panels = Panels::of(feed, layer, skipped, bytes);
  are_lines = !panels && skipped == 0 && feed.message(layer).segments == 1 &&
              feed.first_segment(layer).form <= detail::Form::loose_rows;
}

template <class Work>
void LaneHasher::read_panels(const Panels& panels, u64 tree, Span<const u64> indices, const Work& work) const {
  Panel panel(panels, table_.vector_bytes, indices.size());
  LaneJob job{};
  for (u64 first = 0; first < indices.size(); first += panel.capacity()) {
    const u64 count = std::min(panel.capacity(), indices.size() - first);
    panel.fill(tree, indices.subspan(first, count));
    for (u64 done = 0; done < count; done += job.lanes) {
      job.lanes = static_cast<unsigned>(std::min<u64>(count - done, table_.lanes));
      job.bytes = panels.bytes;
      job.panel = panel.words_of(done);
      work(job, first + done);
    }
  }
}

template <class Work>
void LaneHasher::read_rows(const LayerRows& rows, u64 tree, Span<const u64> indices, const Work& work) const {
  if (rows.panels) return read_panels(*rows.panels, tree, indices, work);
  const detail::Segment& segment = rows.feed.first_segment(rows.layer);
  for (u64 done = 0; done < indices.size();) {
    LaneJob job{};
    // Lanes go in step, so a job ends where the length changes.
    for (; job.lanes < table_.lanes && done + job.lanes < indices.size(); ++job.lanes) {
      const detail::Run row = locate_run(segment, tree, detail::lifted_row(indices[done + job.lanes], segment.lift));
      if (job.lanes > 0 && row.bytes != job.bytes) break;
      job.bytes = row.bytes;
      if (rows.are_lines) job.from[job.lanes] = segment.data + row.offset;
    }
    if (rows.are_lines) {
      fill_lanes(job.from, job.lanes);
      job.next_job = static_cast<u64>(job.from[1] - job.from[0]) * table_.lanes;
      work(job, done);
    } else {
      ReaderStager stager(job, hash_.block_bytes);
      for (unsigned lane = 0; lane < job.lanes; ++lane) {
        stager.reader(lane) = rows.feed.reader(rows.layer, tree, indices[done + lane]);
        stager.reader(lane).skip(rows.skipped);
      }
      job.bytes = stager.reader(0).length() - rows.skipped;
      fill_lanes(job.from, job.lanes);
      work(job, done);
    }
    done += job.lanes;
  }
}

Chain LaneHasher::hash_subtree(ByteView chunks, u64 first_chunk) const {
  std::vector<Chain> chains(chunks.size() / hash_.chunk_bytes);
  auto* layer = reinterpret_cast<u8*>(chains.data());
  for_each_job(table_, chunks.data(), hash_.chunk_bytes, hash_.chunk_bytes, chains.size(), layer, sizeof(Chain),
               [&](const LaneJob& job, u64 done) { table_.chunks(function_, job, first_chunk + done); });
  for (u64 parents = chains.size() / 2; parents > 0; parents /= 2) {
    for_each_job(table_, layer, 2 * sizeof(Chain), 2 * sizeof(Chain), parents, layer, sizeof(Chain),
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

void LaneHasher::hash_in_lanes(const LaneJob& job, u64 output_bytes) const {
  if (output_bytes == hash_.digest_bytes) {
    table_.leaves(function_, job);
  } else {
    table_.extend(function_, job, output_bytes);
  }
}

void LaneHasher::hash_messages(const LaneJob& job, u64 output_bytes, const detail::LeafRule& rule) const {
  const bool are_long = hash_.binds_length && hash_.chunk_bytes > 0 && rule.tag_bytes() == 0 &&
                        job.bytes >= 2 * hash_.chunk_bytes * table_.lanes;
  if (job.lies_whole() && are_long && job.lanes < table_.lanes) {
    for (unsigned lane = 0; lane < job.lanes; ++lane)
      hash_long_message({job.from[lane], job.bytes_of(lane)}, {job.to[lane], output_bytes});
  } else if (job.lies_whole() && job.lanes == 1 && output_bytes == hash_.digest_bytes) {
    std::memcpy(job.to[0], one_lane_.leaf(rule, {job.from[0], job.bytes}).data(), output_bytes);
  } else if (job.missing != nullptr || rule.tag_bytes() > 0) {
    LaneJob staged = job;
    LineStager stager(staged, rule.tag_bytes(), hash_.block_bytes);
    hash_in_lanes(staged, output_bytes);
  } else {
    hash_in_lanes(job, output_bytes);
  }
}

void LaneHasher::hash_pieces(LaneJob job, const detail::LeafRule& rule, Bytes& digests) const {
  const u32 size = hash_.digest_bytes;
  const u32 pieces = rule.pieces(job.bytes);
  digests.resize(u64{job.lanes} * pieces * size);
  LaneJob piece = job;
  for (u32 index = 0, done = 0; index < pieces; ++index, done += piece.bytes) {
    piece.bytes = std::min(rule.longest_piece(), job.bytes - done);
    for (unsigned lane = 0; lane < table_.lanes && job.lies_whole(); ++lane) piece.from[lane] = job.from[lane] + done;
    if (job.panel != nullptr) piece.panel = job.panel + done / sizeof(u32) * table_.vector_bytes;
    for (unsigned lane = 0; lane < job.lanes; ++lane) piece.to[lane] = &digests[(u64{lane} * pieces + index) * size];
    hash_messages(piece, size);
  }
  job.missing = nullptr;
  job.stager = nullptr;
  job.panel = nullptr;
  job.next_job = 0;
  job.bytes = pieces * size;
  for (unsigned lane = 0; lane < job.lanes; ++lane) job.from[lane] = &digests[u64{lane} * job.bytes];
  fill_lanes(job.from, job.lanes);
  hash_messages(job, size);
}

LengthClasses LaneHasher::classes_of(const detail::LeafRule& rule) const {
  if (!table_.takes_uneven_lanes || rule.kind == detail::LeafRule::Kind::in_pieces) return {};
  return {hash_.block_bytes, rule.tag_bytes(), hash_.pads};
}

void LaneHasher::hash_rows(const LayerRows& rows, u64 tree, const RowRuns& runs, u8* to, u64 output_bytes) const {
  const detail::LeafRule& rule = rows.feed.leaf_rule();
  const bool is_prehashed = rule.kind == detail::LeafRule::Kind::prehashed;
  Bytes piece_digests;
  const auto hash_job = [&](const LaneJob& job, u64 /*done*/ = 0) {
    if (rule.has_pieces()) {
      hash_pieces(job, rule, piece_digests);
    } else {
      hash_messages(job, output_bytes, rows.are_lines ? rule : detail::LeafRule{});
    }
  };
  const detail::Segment& segment = rows.feed.first_segment(rows.layer);
  if (rows.are_lines && segment.form <= detail::Form::even_rows && runs.runs == 1 && !is_prehashed) {
    const detail::Run first = locate_run(segment, tree, runs.first);
    for_each_job(table_, segment.data + first.offset, segment.leaf_stride, first.bytes, runs.count, to, output_bytes,
                 hash_job);
    return;
  }
  if (rows.are_lines && segment.layout == Layout::ragged && !is_prehashed) {
    for_each_ragged_job({segment, tree, runs.first, runs.count, to, output_bytes}, classes_of(rule), table_.lanes,
                        hash_job);
    return;
  }
  const RowOrder order = order_rows(rows.feed, rows.layer, runs);
  const auto output_of = [&](u64 at) { return to + order.places[at] * output_bytes; };
  if (is_prehashed) {
    for (u64 at = 0; at < order.indices.size(); ++at) {
      detail::MessageReader reader = rows.feed.reader(rows.layer, tree, order.indices[at]);
      copy_message(reader, output_of(at), output_bytes);
    }
    return;
  }
  read_rows(rows, tree, order.indices, [&](LaneJob& job, u64 done) {
    for (unsigned lane = 0; lane < job.lanes; ++lane) job.to[lane] = output_of(done + lane);
    hash_job(job);
  });
}

void LaneHasher::keep_rest(const LayerRows& rows, u64 tree, const detail::AbsorbJob& job, u64 leaf,
                           const u8* in_panel) const {
  u8* to = job.rests.of_leaf(tree, leaf);
  if (in_panel != nullptr) {
    const u64 step = table_.vector_bytes;
    const u8* from = in_panel + job.bytes / sizeof(u32) * step;
    for (const u8* end = to + job.rest_bytes; to < end; to += sizeof(u32), from += step)
      std::memcpy(to, from, sizeof(u32));
    return;
  }
  detail::MessageReader reader = rows.feed.reader(rows.layer, tree, leaf);
  reader.skip(job.bytes);
  std::array<u8, detail::max_block_bytes> rest;
  copy_message(reader, rest.data(), job.rest_bytes, hash_.block_bytes);
  std::memcpy(to, rest.data(), job.rest_bytes);
}

void LaneHasher::absorb(const LayerRows& rows, u64 tree, const detail::AbsorbJob& job, u64 first, u64 count,
                        u8* digests) const {
  std::vector<u64> leaves(count);
  for (u64 i = 0; i < count; ++i) leaves[i] = detail::first_leaf_of_row(first + i, job.to.lift);
  const auto resume = [&](LaneJob& lane_job, u64 done) {
    std::array<u8*, max_lanes> saved_to;
    detail::LaneStates states{{}, job.from.done, digests != nullptr};
    for (unsigned lane = 0; lane < lane_job.lanes; ++lane) {
      states.from[lane] = job.from.states.of_leaf(tree, leaves[done + lane]);
      saved_to[lane] = job.to.of_leaf(tree, leaves[done + lane]);
      if (digests != nullptr) lane_job.to[lane] = digests + (done + lane) * hash_.digest_bytes;
    }
    fill_lanes(states.from, lane_job.lanes);
    lane_job.bytes = job.bytes;
    const u64 state_bytes = u64{job.to.stride} * table_.lanes;
    detail::prefetch(saved_to[0], 2 * state_bytes, state_bytes);
    table_.resume(function_, lane_job, states, saved_to.data());
    for (unsigned lane = 0; lane < lane_job.lanes && job.rest_bytes > 0; ++lane)
      keep_rest(rows, tree, job, leaves[done + lane],
                lane_job.panel == nullptr ? nullptr : lane_job.panel + lane * sizeof(u32));
  };
  const u32 tag_bytes = rows.are_lines ? rows.feed.message(rows.layer).tag_bytes : 0;
  read_rows(rows, tree, leaves, [&](LaneJob& lane_job, u64 done) {
    if (tag_bytes == 0) {
      resume(lane_job, done);
    } else {
      LineStager stager(lane_job, tag_bytes, hash_.block_bytes);
      resume(lane_job, done);
    }
  });
}

}  // namespace merklize::cpu
