// The emulator's part for folded leaves.
#include <gtest/gtest.h>

#include <cstring>
#include <map>

#include "merklize/detail/roles.hpp"
#include "merklize/detail/rows/row.hpp"
#include "merklize/hash/blake3.hpp"
#include "support/emulator.hpp"

namespace merklize::test {
namespace {

/// What shared memory holds of the band that begins at a leaf. The gaps are poisoned.
Bytes fetch_band(const detail::FoldedLayer& layer, const detail::Segments& segments, u64 tree, u64 first_leaf) {
  const u32 slab_bytes = layer.slab_leaves << layer.log_strip_bytes;
  EXPECT_TRUE(slab_bytes % 16 == 0 && slab_bytes <= detail::max_slab_bytes && layer.slab_pitch >= slab_bytes &&
              layer.slab_pitch % 16 == 0 && layer.slabs * layer.slab_leaves == layer.band_leaves);
  EXPECT_TRUE(first_leaf + layer.band_leaves <= layer.leaves && (first_leaf << layer.log_strip_bytes) % 16 == 0);
  Bytes band;
  for (u32 i = 0; i < layer.message.segments; ++i) {
    const detail::Segment& segment = segments[layer.message.first_segment + i];
    const auto offset = static_cast<i64>(tree * segment.tree_stride + (first_leaf << layer.log_strip_bytes));
    for (u32 slab = 0; slab < (segment.run_bytes >> segment.log_element) * layer.slabs; ++slab) {
      const u8* start = cell(segment, offset, slab / layer.slabs) + u64{slab % layer.slabs} * slab_bytes;
      EXPECT_EQ(reinterpret_cast<u64>(start) % 4, 0);
      band.insert(band.end(), start, start + slab_bytes);
      band.insert(band.end(), layer.slab_pitch - slab_bytes, 0xa5);
    }
  }
  EXPECT_EQ(band.size(), layer.column_offset(layer.columns()));
  band.resize(layer.band_bytes());
  return band;
}

Bytes gather(const detail::FoldedLayer& layer, ByteView strips, Span<const u32> places) {
  const u32 unit = layer.unit;
  Bytes message;
  for (u32 next = 0; message.size() < layer.bytes;) {
    Array<u32, detail::folded_block_bytes / 4> words{};
    auto* block = reinterpret_cast<u8*>(&words);
    for (u32 at = 0; at < sizeof words; at += unit, ++next) {
      EXPECT_TRUE(next < places.size() && places[next] % unit == 0 && places[next] + unit <= strips.size());
      std::copy_n(&strips[places[next]], unit, block + at);
    }
    detail::encode(layer.encoding, words, 0, sizeof words);
    message.insert(message.end(), block, block + sizeof words);
  }
  EXPECT_TRUE(std::all_of(message.begin() + layer.bytes, message.end(), std::logical_not()));
  message.resize(layer.bytes);
  return message;
}

/// One buffer of the kernel for long leaves, which takes a warp's steps as its tables have them.
template <class H>
class StepRunner {
 public:
  StepRunner(const HashFunction& function, const detail::FoldedChunksJob& job, const detail::Segments& segments)
      : hash_(function), job_(job), segments_(segments), buffer_(job.buffer_bytes()) {
    for (u32 i = 0; i < job.all_places(); ++i) places_.push_back(job.place(&segments[0], i));
    for (u32 i = 0; i < job.all_steps(); ++i)
      steps_.push_back(job.step(hash_.ordinary(), i / detail::warp_threads, i % detail::warp_threads));
    for (const u32 frame : {0, 1})
      put(job.frame(frame) + detail::FoldedChunksJob::key, hash_.ordinary().template start<u32>().chain);
  }

  void hash(u64 tree) {
    const detail::FoldedLayer& layer = job_.layer;
    for (u32 band = 0; band <= job_.bands; ++band) {
      const bool has_band = band < job_.bands;
      if (has_band) fetch(tree, band);
      const u32 first = has_band ? 0 : job_.steps;
      for (u32 step = first; step < job_.steps + (has_band ? 0 : job_.outline.joins()); ++step) take(step, band % 2);
      for (u32 leaf = 0; band > 0 && leaf < layer.band_leaves; ++leaf) {
        const auto digest = hash_.finish(get<hash::DigestOf<H>>(job_.frame(1 - band % 2) + job_.chain(leaf, 0)));
        std::memcpy(layer.output + tree * layer.tree_stride + (layer.first_leaf(band - 1) + leaf) * sizeof digest,
                    &digest, sizeof digest);
      }
    }
  }

 private:
  template <class T>
  [[nodiscard]] T get(u32 at) const {
    T value;
    std::memcpy(&value, &buffer_.at(at + sizeof value - 1) + 1 - sizeof value, sizeof value);
    return value;
  }
  template <class T>
  void put(u32 at, const T& value) {
    std::memcpy(&buffer_.at(at + sizeof value - 1) + 1 - sizeof value, &value, sizeof value);
  }

  void fetch(u64 tree, u32 band) {
    const detail::FoldedLayer& layer = job_.layer;
    std::ranges::copy(fetch_band(layer, segments_, tree, layer.first_leaf(band)), buffer_.begin());
    for (u32 at = 0; at < layer.column_offset(layer.columns()); at += 16) {
      auto words = get<Array<u32, 4>>(at);
      if (detail::encode(layer.encoding, words, 0, sizeof words)) put(at, words);
    }
  }

  /// No thread sees what another stores in the same step.
  void take(u32 number, u32 frame_of_band) {
    std::map<u32, detail::Chain> stored;
    for (u32 thread = 0; thread < detail::warp_threads; ++thread) {
      const detail::FoldedStep step = steps_.at(number * detail::warp_threads + thread);
      const u32 frame = job_.frame(step.joins ? 1 - frame_of_band : frame_of_band);
      const u32 unit = job_.layer.unit;
      Array<u32, detail::LeafOutline::block_words> words;
      for (u32 at = 0; at < sizeof words; at += 4) {
        const u32 start = (step.joins ? frame : 0) + step.leaf + places_.at(step.places / sizeof(u16) + at / unit);
        ASSERT_EQ(start % unit, 0);
        words[at / 4] = get<u32>(start + at % unit);
      }
      detail::Chain& chain = chains_[thread];
      if (step.from != 0) chain = get<detail::Chain>(frame + step.from);
      chain = typename H::template Output<u32>{{chain, step.chunk, 0, step.flags}, words, step.bytes}.chain();
      EXPECT_TRUE(step.to == 0 || stored.emplace(frame + step.to, chain).second);
    }
    for (const auto& [at, chain] : stored) put(at, chain);
  }

  detail::Roles<H, detail::Features{}> hash_;
  const detail::FoldedChunksJob& job_;
  const detail::Segments& segments_;
  std::vector<u16> places_;
  std::vector<detail::FoldedStep> steps_;
  Bytes buffer_;
  std::array<detail::Chain, detail::warp_threads> chains_{};
};

}  // namespace

void Emulator::run_folded(const gpu::Grid& grid, const detail::FoldedJob& job, const detail::Segments& segments,
                          u64 tree) const {
  const detail::FoldedLayer& layer = job.layer;
  EXPECT_TRUE(grid.threads == detail::warp_threads && layer.band_leaves == grid.threads);
  EXPECT_TRUE(layer.slab_leaves << layer.log_strip_bytes == detail::max_slab_bytes &&
              layer.slab_pitch == detail::max_slab_pitch);
  EXPECT_GE(grid.shared_bytes, layer.band_bytes() + layer.table_bytes());
  ASSERT_TRUE(job.climbs == 0 || (job.climbs <= detail::max_folded_climbs && layer.leaves % (32 << job.climbs) == 0));
  const HostHasher hasher(function_, {});
  std::vector<Digest> nodes(layer.leaves);
  for (u32 number = 0; number * grid.threads < layer.leaves; ++number) {
    const u64 first = layer.first_leaf(number);
    const Bytes band = fetch_band(layer, segments, tree, first);
    for (u32 leaf = 0; leaf < layer.band_leaves; ++leaf) {
      const ByteView strips = ByteView(band).subspan(layer.leaf_offset(leaf));
      nodes.at(first + leaf) = hasher.leaf({}, gather(layer, strips, job.places.items));
    }
  }
  for (u32 climbed = 1; climbed <= job.climbs; ++climbed) {
    for (u64 node = 0; node < layer.leaves >> climbed; ++node)
      nodes[node] = hasher.node(nodes[2 * node].data(), nodes[2 * node + 1].data());
  }
  for (u64 node = 0; node < layer.leaves >> job.climbs; ++node)
    std::copy_n(nodes[node].data(), size_, layer.output + tree * layer.tree_stride + node * size_);
}

void Emulator::run_folded(const gpu::Grid& grid, const detail::FoldedChunksJob& job, const detail::Segments& segments,
                          u64 tree) const {
  EXPECT_EQ(grid.threads, detail::folded_chunks_threads);
  EXPECT_TRUE(job.warps() * detail::warp_threads <= grid.threads && grid.blocks <= job.bands);
  EXPECT_TRUE(job.buffers > 0 && job.buffers <= detail::max_folded_buffers &&
              job.buffer(job.buffers) <= grid.shared_bytes);
  if (function_.id == Hash::blake3_192) {
    StepRunner<hash::Blake3_192>(function_, job, segments).hash(tree);
  } else {
    ASSERT_EQ(function_.id, Hash::blake3);
    StepRunner<hash::Blake3>(function_, job, segments).hash(tree);
  }
}

}  // namespace merklize::test
