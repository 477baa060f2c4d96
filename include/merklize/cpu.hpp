// The CPU builder, on threads and vector lanes. It writes the same nodes as the GPU builder. Every pointer here is to
// host memory, and a bad call throws before anything is written.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "merklize/batches.hpp"
#include "merklize/device.hpp"
#include "merklize/error.hpp"
#include "merklize/plan.hpp"

namespace merklize::cpu {

enum class Vectors : u8 { portable, avx2, avx512 };

std::string_view name(Vectors vectors);
/// The widest that this processor has. It has all the narrower ones too.
Vectors widest_vectors();
/// The cores that this process may run on, or fewer if its control group has a CPU quota.
unsigned available_threads();

struct Options {
  /// At most this many, and fewer for a small job. Zero is all that are available.
  unsigned threads = 0;
  Vectors vectors = widest_vectors();
};

/// Writes `plan.node_bytes()` of `nodes`, and uses `plan.scratch_bytes()` of `scratch`.
void build(const Plan& plan, const Sources& sources, Buffer nodes, Buffer scratch = {}, const Options& options = {});

/// Takes the next batch into `batches.state_bytes()` of `states`. The last batch writes layer 0 of `nodes`.
void absorb(ColumnBatches& batches, const Batch& batch, Buffer states, Buffer nodes, const Options& options = {});
/// Builds the layers above, once every batch is in. `shorter` are the plan's matrices that enter above layer 0.
void build(const ColumnBatches& batches, const Sources& shorter, Buffer nodes, const Options& options = {});

/// Opens a tree that `build` made, from the same sources, on this thread. The status word may be left out, and a
/// bad query then throws.
void open(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries, const Openings& openings,
          const Options& options = {});

/// The proof of `positions`, which may come in any order and repeat. Throws if there is none, or one is out of range.
Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions, u64 tree = 0,
            const Options& options = {});

/// Writes each row's digest, joined.
void hash_rows(const HashFunction& function, const Matrix& rows, Buffer digests, const Options& options = {});
/// Writes `output_bytes` for each row. Only an extendable hash gives other than its digest's size.
void hash_rows(const HashFunction& function, const Matrix& rows, Buffer output, u64 output_bytes,
               const Options& options = {});

/// One layer in place: digest `output_offset + i` of `buffer` becomes the parent of digests `input_offset + 2i` and
/// the next. The two ranges must not overlap.
void merklize(const HashFunction& function, Buffer buffer, u64 input_offset, u64 output_offset, u64 parents,
              const Options& options = {});

/// The CPU, for streams and other code that serves both devices.
Device device(const Options& options = {});

/// Leaves in the order of their digests. Equal ones keep their order.
struct SortedLeaves {
  /// For each position in the tree, which of the given leaves goes there.
  std::vector<u64> indices;
  /// Layer 0, for a plan with `given_leaves`.
  Bytes digests;
};

SortedLeaves sort_leaves(const Scheme& scheme, const Sources& sources, const Options& options = {});

/// A built tree that owns its nodes, in host memory. The sources must outlive its openings.
class Tree {
 public:
  /// Throws OutOfHostMemory if there is no room.
  Tree(const Scheme& scheme, const Sources& sources, const PlanOptions& plan_options = {}, const Options& options = {});
  /// The same tree, hashed by any device. The sources are in host memory, and none is a column table.
  Tree(const Scheme& scheme, const Sources& sources, Device& device, const PlanOptions& plan_options = {});

  [[nodiscard]] Commitment commitment(u64 tree = 0) const;
  /// `indices` count the leaves as they were given. The proof's own are their positions in the tree.
  [[nodiscard]] Proof open(Span<const u64> indices, u64 tree = 0) const;
  [[nodiscard]] Proof open(std::initializer_list<u64> indices) const { return open(Span<const u64>(indices), 0); }
  /// The bytes that a proof shows for a leaf: the opened row of each matrix, joined.
  [[nodiscard]] Bytes leaf(u64 index, u64 tree = 0) const;
  /// Where a leaf is in the tree, which differs from where it was given only under LeafOrder::by_digest.
  [[nodiscard]] u64 position(u64 index) const;

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] ByteView nodes() const { return {nodes_.get(), plan_.node_bytes()}; }
  [[nodiscard]] TreeRef ref(u64 tree = 0) const { return plan_.ref(nodes(), tree); }

 private:
  void fill(detail::Engine& engine);

  Plan plan_;
  Sources sources_;
  Options options_;
  std::unique_ptr<u8[]> nodes_;
  std::vector<u64> positions_;
};

}  // namespace merklize::cpu
