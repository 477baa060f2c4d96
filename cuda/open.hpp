#pragma once

#include "merklize/gpu.hpp"

namespace merklize::gpu {

Opened open_into_new_memory(const Plan& plan, Sources sources, ConstBuffer nodes, const Queries& queries,
                            cuda::stream_ref stream);

}  // namespace merklize::gpu
