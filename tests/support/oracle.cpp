#include "support/oracle.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "rules/hashes.hpp"

namespace merklize::test {

Bytes operator+(Bytes left, const Bytes& right) {
  std::ranges::copy(right, std::back_inserter(left));
  return left;
}

Oracle::Oracle(const Scheme& scheme, std::vector<Rows> matrices) : scheme_(scheme), matrices_(std::move(matrices)) {
  for (const Rows& matrix : matrices_) leaves_ = std::max<u64>(leaves_, matrix.size());
  if (scheme.lift) leaves_ = u64{1} << *scheme.lift;
  while (u64{1} << top_ < leaves_) ++top_;
  top_ -= std::min(top_, scheme.cap_height);
}

Bytes Oracle::masked(Bytes digest) const {
  digest.resize(scheme_.digest_bytes());
  const Mask mask = scheme_.hash.mask.value_or(Mask::first(32));
  for (u64 i = 0; i < digest.size(); ++i) {
    if ((mask.end == Mask::End::first ? i : digest.size() - 1 - i) >= mask.kept_bytes) digest[i] = 0;
  }
  return digest;
}

Bytes Oracle::hash(const Bytes& message) const {
  HashFunction bare = scheme_.hash;
  bare.mask.reset();
  Bytes digest(max_digest_bytes);
  host_table_of(bare).leaf(bare, {}, message, digest.data());
  return masked(digest);
}

Bytes Oracle::pair(Bytes left, Bytes right) const {
  if ((scheme_.sorted_pairs || scheme_.format == Format::openzeppelin) &&
      std::ranges::lexicographical_compare(right, left))
    left.swap(right);
  const bool is_ordinary = scheme_.hash.id != Hash::user && scheme_.hash.info().modulus == 0;
  if (is_ordinary) return hash((scheme_.format == Format::rfc6962 ? Bytes{1} : Bytes{}) + left + right);
  host_table_of(scheme_.hash).node(scheme_.hash, detail::NodeRule::ordered, left.data(), right.data(), left.data());
  return left;
}

const Bytes& Oracle::row_at(const Rows& matrix, u64 position) const {
  const u64 ratio = std::bit_ceil(leaves_) / std::bit_ceil(matrix.size());
  return matrix[scheme_.format == Format::stwo ? 2 * (position / (2 * ratio)) + position % 2 : position / ratio];
}

Bytes Oracle::leaf(u64 position) const {
  Bytes joined;
  for (u64 height = 1; height < 2 * leaves_; height *= 2) {
    for (const Rows& matrix : matrices_) {
      const bool is_in_leaf = scheme_.format == Format::stwo || matrix.size() == leaves_;
      if (is_in_leaf && std::bit_ceil(matrix.size()) == height) joined = joined + row_at(matrix, position);
    }
  }
  if (scheme_.prehashed) return joined;
  if (scheme_.format == Format::rfc6962) return hash(Bytes{0} + joined);
  if (scheme_.format == Format::openzeppelin) return hash(hash(joined));
  if (scheme_.partition_bytes == 0 || scheme_.partition_bytes == joined.size()) return hash(joined);
  Bytes digests;
  for (u64 at = 0; at < joined.size(); at += scheme_.partition_bytes) {
    digests = digests +
              hash({joined.data() + at, joined.data() + std::min<u64>(at + scheme_.partition_bytes, joined.size())});
  }
  return hash(digests);
}

Bytes Oracle::node(unsigned height, u64 first) const {
  if (first >= leaves_) return Bytes(32);
  Bytes& digest = known_nodes_[{height, first}];
  if (!digest.empty()) return digest;
  if (height == 0) return digest = leaf(first);

  const u64 middle = first + (u64{1} << (height - 1));
  if (scheme_.format != Format::plonky3) {
    return digest =
               middle >= leaves_ ? node(height - 1, first) : pair(node(height - 1, first), node(height - 1, middle));
  }
  Bytes injected;
  for (const Rows& matrix : matrices_) {
    if (std::bit_ceil(matrix.size()) << height == std::bit_ceil(leaves_)) injected = injected + row_at(matrix, first);
  }
  const Bytes children = pair(node(height - 1, first), node(height - 1, middle));
  return digest = injected.empty() ? children : pair(children, hash(injected));
}

Bytes Oracle::slot(u64 index) const {
  return index >= leaves_ - 1 ? leaf(2 * leaves_ - 2 - index) : pair(slot(2 * index + 1), slot(2 * index + 2));
}

Bytes Oracle::root() const {
  if (scheme_.format == Format::openzeppelin) return slot(0);
  if (scheme_.format == Format::counted) {
    Bytes prefix = {'m', 'e', 'r', 'k', 'l', 'i', 'z', 'e'};
    for (unsigned i = 0; i < 8; ++i) prefix.push_back(static_cast<u8>(leaves_ >> (8 * i)));
    return hash(prefix + (leaves_ == 0 ? Bytes(scheme_.digest_bytes()) : node(top_, 0)));
  }
  if (leaves_ == 0) return hash({});
  Bytes cap;
  for (u64 first = 0; first < std::bit_ceil(leaves_); first += u64{1} << top_) cap = cap + node(top_, first);
  return cap;
}

void Oracle::collect(unsigned height, u64 first, const std::set<u64>& positions, Siblings& siblings) const {
  const auto is_opened = [&](u64 start, u64 count) {
    return positions.lower_bound(start) != positions.lower_bound(start + count);
  };
  if (height == 0 || !is_opened(first, u64{1} << height)) return;
  const u64 half = u64{1} << (height - 1);
  for (const u64 child : {first, first + half}) {
    const bool exists = child < leaves_ || scheme_.format == Format::plonky3;
    if (exists && !is_opened(child, half)) siblings[{height, child}] = node(height - 1, child);
    collect(height - 1, child, positions, siblings);
  }
}

void Oracle::add_multiproof(Proof& proof) const {
  std::deque<u64> queue;
  for (const u64 position : proof.indices) queue.push_back(2 * leaves_ - 2 - position);
  std::vector<bool> flags;
  while (queue.front() != 0) {
    const u64 index = queue.front();
    const u64 sibling = index % 2 == 1 ? index + 1 : index - 1;
    queue.pop_front();
    flags.push_back(!queue.empty() && queue.front() == sibling);
    if (flags.back()) {
      queue.pop_front();
    } else {
      proof.siblings = proof.siblings + slot(sibling);
    }
    queue.push_back((index - 1) / 2);
  }
  proof.proof_flags = flags;
}

Proof Oracle::proof(const std::set<u64>& positions) const {
  Proof proof{.format = scheme_.format,
              .hash = scheme_.hash.id,
              .leaf_count = leaves_,
              .indices = {positions.begin(), positions.end()}};
  for (const u64 position : positions) {
    Bytes& opened = proof.leaves.emplace_back();
    for (const Rows& matrix : matrices_) opened = opened + row_at(matrix, position);
    const u32 modulus = scheme_.hash.info().modulus;
    for (u64 at = 0; modulus > 0 && at < opened.size(); at += 4) *reinterpret_cast<u32*>(&opened[at]) %= modulus;
  }
  if (scheme_.format == Format::openzeppelin) {
    add_multiproof(proof);
    return proof;
  }
  Siblings siblings;
  for (u64 first = 0; first < leaves_; first += u64{1} << top_) collect(top_, first, positions, siblings);
  for (const auto& [place, digest] : siblings) proof.siblings = proof.siblings + digest;
  return proof;
}

}  // namespace merklize::test
