// Makes many parents at once on one thread, for the builder and the verifier.
#pragma once

#include "lanes/tables.hpp"
#include "rules/digests.hpp"

namespace merklize::cpu {

class PairHasher {
 public:
  /// The function must outlive it. One that was not compiled for lanes makes a parent at a time.
  PairHasher(const HashFunction& function, detail::NodeRule rule, Vectors vectors = widest_vectors())
      : function_(function), rule_(rule), table_(find_lane_table(function, vectors)), one_lane_(function, rule) {}

  /// Parent i is of `left + i * stride` and `right + i * stride`, and the parents lie together. `to` may be `left`.
  void operator()(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const;

 private:
  const HashFunction& function_;
  u32 size_ = function_.digest_bytes();
  detail::NodeRule rule_;
  const detail::LaneTable* table_;
  /// One lane of a vector is slower than a scalar.
  HostHasher one_lane_;
};

}  // namespace merklize::cpu
