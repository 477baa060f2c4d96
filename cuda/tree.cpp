#include "gather.hpp"
#include "merklize/gpu.hpp"
#include "open.hpp"
#include "plan/checks.hpp"
#include "plan/segment.hpp"
#include "runtime/context.hpp"
#include "runtime/errors.hpp"
#include "runtime/launcher.hpp"
#include "runtime/pointers.hpp"
#include "support/message.hpp"

namespace merklize::gpu {

struct Tree::State {
  Plan plan;
  Sources sources;
  BoundStream stream;
  MemoryResource resource;
  DeviceBuffer nodes = {};
  /// For ragged rows: the first that lay outside its view, or all ones.
  DeviceBuffer first_bad_row = {};

  void look_for_bad_rows() {
    const detail::Segment rows = make_segment(sources[0]);
    if (rows.layout != Layout::ragged || rows.leaves == 0) return;
    first_bad_row = DeviceBuffer(sizeof(u64), stream.handle(), resource);
    const u8* word = first_bad_row.data();
    check(cudaMemsetAsync(first_bad_row.data(), 0xff, sizeof(u64), stream.handle()), "checking ragged rows");
    Launcher(plan.scheme().hash, stream.handle())
        .launch(find_bad_row_kernel(), {detail::ceil_div(rows.leaves, gather_threads), 1, gather_threads},
                {&rows, static_cast<const void*>(&word)});
  }

  void check_rows() const {
    if (first_bad_row.size() == 0) return;
    u64 row = 0;
    copy_async(&row, first_bad_row.data(), sizeof row, stream.handle());
    wait(stream.handle());
    if (row < plan.leaves()) refuse_ragged_row(row, sources[0].extent);
  }
};

Tree::Tree(const Scheme& scheme, const Sources& sources, cuda::stream_ref stream, const PlanOptions& options,
           MemoryResource resource) {
  check_no_given_leaves(options);
  state_ = std::make_unique<State>(
      State{Plan(scheme, shape_of(sources), options), sources, BoundStream(stream.get()), std::move(resource)});
  State& made = *state_;
  const Call call("Tree", made.stream.context());
  made.nodes = DeviceBuffer(made.plan.node_bytes(), stream, made.resource);
  const DeviceBuffer scratch(made.plan.scratch_bytes(), stream, made.resource);
  build_async(made.plan, sources, made.nodes, scratch, stream);
  made.look_for_bad_rows();
}

Tree::Tree(Tree&&) noexcept = default;
Tree& Tree::operator=(Tree&&) noexcept = default;
Tree::~Tree() = default;

const Tree::State& Tree::state() const {
  if (!state_) refuse("the tree has been moved from");
  return *state_;
}

const Plan& Tree::plan() const { return state().plan; }
ConstBuffer Tree::nodes() const { return state().nodes; }

Commitment Tree::commitment(u64 tree) const {
  const State& built = state();
  const Call call("Tree::commitment", built.stream.context());
  built.check_rows();
  return built.plan.commitment(download(cap(tree), built.stream.handle()));
}

Proof Tree::open(Span<const u64> positions, u64 tree) const {
  const State& built = state();
  const Call call("Tree::open", built.stream.context());
  built.check_rows();
  return prove_with(built.plan, built.sources, built.nodes, positions, tree, built.stream.handle(), built.resource);
}

Opened Tree::open_async(const Queries& queries) const {
  const State& built = state();
  const Call call("Tree::open_async", built.stream.context());
  const Plan& planned = built.plan;
  const u64 count = std::min<u64>(queries.positions.size(), max_queries);
  const auto allocate = [&](u64 bytes) { return DeviceBuffer(bytes, built.stream.handle(), built.resource); };
  Opened opened{allocate(planned.row_bytes() == any_length ? 0 : count * planned.row_bytes()),
                allocate(count * planned.path_bytes()), allocate(sizeof(u32))};
  gpu::open_async(planned, built.sources, built.nodes, queries, {opened.rows, opened.paths, opened.status.as<u32>()},
                  built.stream.handle());
  return opened;
}

}  // namespace merklize::gpu
