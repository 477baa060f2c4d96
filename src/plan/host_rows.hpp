// Looks at sources that lie in host memory.
#pragma once

#include <optional>

#include "merklize/detail/rows/reader.hpp"
#include "merklize/plan.hpp"

namespace merklize {

/// The bytes that an opening shows. The plan must outlive it.
class HostRows {
 public:
  HostRows(const Plan& plan, const Sources& sources);

  [[nodiscard]] u64 length(u64 position) const;
  void copy(u64 tree, u64 position, u8* to) const;
  [[nodiscard]] Bytes leaf(u64 tree, u64 position) const;
  [[nodiscard]] std::vector<Bytes> leaves(u64 tree, Span<const u64> positions) const;

 private:
  [[nodiscard]] detail::MessageReader reader(const detail::Segment& segment, u64 tree, u64 position) const;

  const Plan& plan_;
  std::vector<detail::Segment> segments_;
};

/// Replaces each 32-bit word by its remainder, unless the modulus is zero.
void reduce_words(Span<u8> words, u32 modulus);

/// Throws unless ragged rows lie within their view, and are whole elements of this size.
void check_host_offsets(const Matrix& matrix, unsigned element_bytes);

/// The first leaf that resembles a pair of digests.
std::optional<u64> find_leaf_like_pair(const Plan& plan, const Sources& sources);

/// Throws if a prehashed leaf is no digest of the hash.
void check_prehashed_rows(const Plan& plan, const Sources& sources);

/// Throws for what only the values show: bad offsets, a leaf that could pose as a node, or a prehashed leaf that is no
/// digest. The sources have passed `check_build_sources`.
void check_host_rows(const Plan& plan, const Sources& sources);

}  // namespace merklize
