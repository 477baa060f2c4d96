// The CPU builder, on threads and vector lanes. It writes the same nodes as the GPU builder. Every pointer here is to
// host memory, and a bad call throws before anything is written.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "merklize/device.hpp"
#include "merklize/error.hpp"
#include "merklize/plan.hpp"

namespace merklize::cpu {

enum class Vectors : u8 { portable, avx2, avx512 };

std::string_view name(Vectors vectors);
/// The widest that this processor has. It has all the narrower ones too.
Vectors widest_vectors();
/// The cores that this process may run on.
unsigned available_threads();

struct Options {
  /// At most this many, and fewer for a small job. Zero is all that are available.
  unsigned threads = 0;
  Vectors vectors = widest_vectors();
};

/// Writes `plan.node_bytes()` of `nodes`, and uses `plan.scratch_bytes()` of `scratch`.
void build(const Plan& plan, Sources sources, Buffer nodes, Buffer scratch = {}, const Options& options = {});

/// Opens a tree that `build` made, from the same sources, on this thread. The status word may be left out, and a
/// position out of range then throws.
void open(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries, const Openings& openings,
          const Options& options = {});

/// The proof of `positions`, which may come in any order and repeat. Throws if there is none, or one is out of range.
Proof prove(const Plan& plan, Sources sources, ConstBuffer nodes, std::span<const u64> positions, u64 tree = 0,
            const Options& options = {});

/// Writes each row's digest, joined.
void hash_rows(const HashFunction& function, const Matrix& rows, Buffer digests, const Options& options = {});
/// Writes `output_bytes` for each row. Only an extendable hash gives other than its digest's size.
void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
               const Options& options = {});

/// One layer in place: digest `output_offset + i` of `buffer` becomes the hash of digests `input_offset + 2i` and
/// the next. The two ranges must not overlap.
void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
              const Options& options = {});

/// A built tree that owns its nodes. The sources must outlive its openings.
class Tree {
 public:
  Tree(const Scheme& scheme, Sources sources, const PlanOptions& plan_options = {}, const Options& options = {});

  [[nodiscard]] Commitment commitment(u64 tree = 0) const;
  [[nodiscard]] Proof open(std::span<const u64> positions, u64 tree = 0) const;
  [[nodiscard]] Proof open(std::initializer_list<u64> positions) const { return open(std::span(positions)); }

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] ByteView nodes() const { return {nodes_.get(), plan_.node_bytes()}; }
  [[nodiscard]] TreeRef ref(u64 tree = 0) const { return plan_.ref(nodes(), tree); }

 private:
  Plan plan_;
  std::vector<Matrix> sources_;
  Options options_;
  std::unique_ptr<u8[]> nodes_;
};

/// The CPU, for streams and other code that serves both devices.
Device device(const Options& options = {});

}  // namespace merklize::cpu
