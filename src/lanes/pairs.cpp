#include "lanes/pairs.hpp"

#include <cstring>

#include "lanes/jobs.hpp"

namespace merklize::cpu {

void PairHasher::operator()(const u8* left, const u8* right, u64 stride, u64 count, u8* to) const {
  using detail::max_lanes;
  if (table_ == nullptr || count == 1) {
    for (u64 i = 0; i < count; ++i)
      copy_digest(one_lane_.node(left + i * stride, right + i * stride).data(), size_, to + i * size_);
    return;
  }
  const auto hash_job = [&](const detail::LaneJob& job, u64 /*done*/) { table_->nodes(function_, job, rule_); };
  if (right == left + size_ && rule_ != detail::NodeRule::sorted) {
    for_each_job(*table_, left, static_cast<i64>(stride), 2 * size_, count, to, size_, hash_job);
    return;
  }
  std::array<u8, max_lanes * 2 * max_digest_bytes> pairs;
  for (u64 done = 0; done < count; done += max_lanes) {
    const u64 group = std::min<u64>(count - done, max_lanes);
    for (u64 i = 0; i < group; ++i) {
      std::array children = {left + (done + i) * stride, right + (done + i) * stride};
      if (rule_ == detail::NodeRule::sorted && std::memcmp(children[0], children[1], size_) > 0)
        std::swap(children[0], children[1]);
      copy_digest(children[0], size_, &pairs[2 * i * size_]);
      copy_digest(children[1], size_, &pairs[(2 * i + 1) * size_]);
    }
    for_each_job(*table_, pairs.data(), 2 * size_, 2 * size_, group, to + done * size_, size_, hash_job);
  }
}

}  // namespace merklize::cpu
