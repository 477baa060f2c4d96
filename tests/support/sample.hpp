// Random trees: a scheme, and matrices in any layout, together with the rows that they stand for.
#pragma once

#include <random>
#include <string>

#include "support/backend.hpp"
#include "support/oracle.hpp"

namespace merklize::test {

class Random {
 public:
  explicit Random(u64 seed) : engine_(seed) {}

  u64 below(u64 bound) { return engine_() % bound; }
  bool one_in(u64 odds) { return below(odds) == 0; }
  Bytes bytes(u64 count);

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

/// A matrix that is not in any backend's memory yet.
struct Stored {
  /// With no pointers.
  Matrix view;
  Bytes memory;
  /// Where in `memory` the data begins, or each column.
  std::vector<u64> starts;
  std::vector<u64> offsets;
  /// What each tree must hash.
  std::vector<Rows> rows;

  [[nodiscard]] Matrix place(Backend& backend) const;
};

/// The rows are equally long.
Stored stored_rows(const Rows& rows);
Stored packed_rows(Random& random, u64 rows, u64 row_bytes);
Stored ragged_rows(Random& random, u64 rows, u64 most_bytes);
/// Any element, strides, alignment, order and encoding that give this shape.
Stored random_layout(Random& random, u64 rows, u64 row_bytes, u64 trees = 1);

struct Sample {
  Scheme scheme;
  std::vector<Stored> matrices;
  PlanOptions options = {};

  [[nodiscard]] std::vector<Matrix> place(Backend& backend) const;
  [[nodiscard]] Oracle oracle(u64 tree = 0) const;
  [[nodiscard]] std::string describe() const;
};

/// Each format with each of its hashes, and with each option that changes how nodes are hashed.
std::vector<Scheme> every_scheme();
bool allows(const Scheme& scheme, u64 leaves);
/// One matrix of packed rows.
Sample simple_sample(Random& random, const Scheme& scheme, u64 leaves);
Sample random_sample(Random& random, u64 most_leaves);
/// Leaves of several rows of columns, enough to give so many threads a leaf or a chunk. It has no oracle.
Sample folded_sample(Random& random, u64 least_threads);
/// Five layers, which get a launch each if there are 256 leaves for each multiprocessor. There are 1024 or more, and
/// `cells` has 256 bytes for each.
std::vector<Matrix> folded_layers(const u8* cells, u64 leaves);

/// A tree in a backend's memory.
class Built {
 public:
  Built(Backend& where, const Scheme& scheme, std::vector<Matrix> matrices, const PlanOptions& options = {});
  Built(Backend& where, const Sample& sample) : Built(where, sample.scheme, sample.place(where), sample.options) {}

  [[nodiscard]] Commitment commitment(u64 tree = 0) const {
    return plan.commitment(backend.get(plan.cap(nodes, tree)));
  }
  [[nodiscard]] Proof prove(const std::vector<u64>& positions, u64 tree = 0) const {
    return backend.prove(plan, sources, nodes, positions, tree);
  }

  Backend& backend;
  std::vector<Matrix> sources;
  Plan plan;
  Buffer nodes;
};

}  // namespace merklize::test
