// What lets a recipe serve both devices. docs/provers.md explains the recipes.
#pragma once

#include <algorithm>
#include <merklize/cpu.hpp>
#include <merklize/provers.hpp>
#if __has_include(<cuda/stream_ref>)
#include <merklize/gpu.hpp>
#endif

namespace recipes {

using namespace merklize;

inline void open_paths(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                       const Openings& openings) {
  cpu::open(plan, sources, nodes, queries, openings);
}

#if __has_include(<cuda/stream_ref>)
inline void open_paths(const Plan& plan, const Sources& sources, ConstBuffer nodes, const Queries& queries,
                       const Openings& openings, cuda::stream_ref stream) {
  gpu::open_async(plan, sources, nodes, queries, openings, stream);
}
#endif

}  // namespace recipes
