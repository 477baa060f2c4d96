// Each scheme as docs/schemes.md words it, by recursion. It shares only the hashes' roles with the library.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "merklize/proof.hpp"

namespace merklize::test {

/// A matrix, as the bytes that each row gives a leaf.
using Rows = std::vector<Bytes>;

Bytes operator+(Bytes left, const Bytes& right);

class Oracle {
 public:
  Oracle(const Scheme& scheme, std::vector<Rows> matrices);

  [[nodiscard]] u64 leaves() const { return leaves_; }
  [[nodiscard]] Bytes root() const;
  /// With no `batch_proof`.
  [[nodiscard]] Proof proof(const std::set<u64>& positions) const;

 private:
  using Siblings = std::map<std::pair<unsigned, u64>, Bytes>;

  [[nodiscard]] Bytes masked(Bytes digest) const;
  [[nodiscard]] Bytes hash(const Bytes& message) const;
  [[nodiscard]] Bytes pair(Bytes left, Bytes right) const;
  [[nodiscard]] const Bytes& row_at(const Rows& matrix, u64 position) const;
  [[nodiscard]] Bytes leaf(u64 position) const;
  /// The node over the 2^height leaves from `first`.
  [[nodiscard]] Bytes node(unsigned height, u64 first) const;
  void collect(unsigned height, u64 first, const std::set<u64>& positions, Siblings& siblings) const;
  /// A slot of OpenZeppelin's array.
  [[nodiscard]] Bytes slot(u64 index) const;
  void add_multiproof(Proof& proof) const;

  Scheme scheme_;
  std::vector<Rows> matrices_;
  u64 leaves_ = 0;
  unsigned top_ = 0;
  mutable Siblings known_nodes_;
};

}  // namespace merklize::test
