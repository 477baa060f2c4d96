// Options and plans.
#include <algorithm>

#include "c/convert.hpp"

using namespace merklize;
using namespace merklize::c;

merklize_status merklize_options_create(merklize_options** options) {
  return guarded([&] {
    given(options, "the place for the options") = nullptr;
    *options = new merklize_options;
  });
}

merklize_status merklize_options_set(merklize_options* options, uint32_t option, uint64_t value) {
  return guarded([&] {
    merklize_options& set = given(options, "the options");
    const auto within = [&](u64 least, u64 most) {
      if (value < least || value > most) refuse("option ", option, " is from ", least, " to ", most, ", not ", value);
      return static_cast<unsigned>(value);
    };
    switch (option) {
      case MERKLIZE_DROPPED_LAYERS:
        set.plan.dropped_layers = within(0, max_dropped_layers);
        break;
      case MERKLIZE_TREES:
        set.plan.trees = within(1, max_trees);
        break;
      case MERKLIZE_GIVEN_LEAVES:
        set.plan.given_leaves = within(0, 1) == 1;
        break;
      case MERKLIZE_TOP_LAYER:
        set.plan.top_layer = within(0, ceil_log2(max_built_leaves));
        break;
      case MERKLIZE_MASK_FIRST:
        set.mask = Mask::first(within(0, max_digest_bytes));
        break;
      case MERKLIZE_MASK_LAST:
        set.mask = Mask::last(within(0, max_digest_bytes));
        break;
      case MERKLIZE_LEAF_ORDER:
        set.order = within(MERKLIZE_AS_GIVEN, MERKLIZE_BY_DIGEST) == MERKLIZE_AS_GIVEN ? LeafOrder::as_given
                                                                                       : LeafOrder::by_digest;
        break;
      case MERKLIZE_INTERLEAVED:
        set.row_form.stripes = u64{1} << Matrix{}.interleaved(value).log_stripes;
        break;
      case MERKLIZE_JOIN_BY_COLUMN:
        set.row_form.joined = within(0, 1) == 1 ? Joined::by_column : Joined::by_row;
        break;
      case MERKLIZE_MISSING_BYTES:
        set.row_form.missing_bytes = within(0, max_leaf_bytes);
        break;
      case MERKLIZE_RAGGED:
        set.row_form.is_ragged = within(0, 1) == 1;
        break;
      case MERKLIZE_SHARD:
        set.is_shard = within(0, 1) == 1;
        break;
      default:
        refuse("there is no option ", option, " in merklize ", MERKLIZE_VERSION);
    }
  });
}

void merklize_options_destroy(merklize_options* options) { delete options; }

merklize_status merklize_plan_create(const merklize_scheme* scheme, const merklize_shape* shape, size_t matrices,
                                     uint32_t dropped_layers, uint64_t trees, merklize_plan** plan,
                                     merklize_sizes* sizes) {
  const merklize_options options{.plan = {dropped_layers, std::max<u64>(trees, 1)}, .mask = {}, .row_form = {}};
  return merklize_plan_create_with(scheme, &options, shape, matrices, plan, sizes);
}

merklize_status merklize_plan_create_with(const merklize_scheme* scheme, const merklize_options* options,
                                          const merklize_shape* shape, size_t matrices, merklize_plan** plan,
                                          merklize_sizes* sizes) {
  return guarded([&] {
    given(plan, "the place for the plan") = nullptr;
    const merklize_options& set = or_defaults(options);
    Plan made(to_scheme(scheme, options), to_shape(shape, matrices, options), set.plan);
    const bool is_ragged = set.row_form.is_ragged;
    if (made.row_bytes() == any_length && !is_ragged) refuse("a plan needs the size of the rows, or MERKLIZE_RAGGED");
    given(sizes, "the place for the sizes") = {.leaves = made.leaves(),
                                               .digest_bytes = made.digest_bytes(),
                                               .node_bytes = made.node_bytes(),
                                               .scratch_bytes = made.scratch_bytes(),
                                               .cap_offset = made.tree_bytes() - made.cap_bytes(),
                                               .cap_bytes = made.cap_bytes(),
                                               .tree_bytes = made.tree_bytes(),
                                               .row_bytes = is_ragged ? 0 : made.row_bytes(),
                                               .path_bytes = made.path_bytes()};
    *plan = new merklize_plan{std::move(made), set.row_form};
  });
}

void merklize_plan_destroy(merklize_plan* plan) { delete plan; }
