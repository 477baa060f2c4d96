// A plan's sources, made ready to read.
#pragma once

#include <vector>

#include "core/digests.hpp"
#include "merklize/plan.hpp"
#include "rows/reader.hpp"

namespace merklize {

/// `position` is a power of two that divides the matrix's place in its message.
Segment make_segment(const Matrix& matrix, u64 position = 16);

class Feed {
 public:
  /// The sources have the plan's shape.
  Feed(const Plan& plan, Sources sources);

  /// In the plan's hashing order.
  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  [[nodiscard]] const LeafRule& leaf_rule() const { return leaf_rule_; }
  /// It has no segments if the step has no matrices.
  [[nodiscard]] Message message(const Step& step) const;
  /// The message's segment, if it has only one, whose rows are leaves that lie in one piece, to be hashed as they are.
  [[nodiscard]] const Segment* plain_rows(const Message& message) const;
  /// The leaves, if they are prehashed and lie like a layer of nodes.
  [[nodiscard]] const Segment* packed_digests() const;

 private:
  LeafRule leaf_rule_;
  std::vector<Segment> segments_;
};

}  // namespace merklize
