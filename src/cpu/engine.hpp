#pragma once

#include "merklize/cpu.hpp"
#include "stream/engine.hpp"

namespace merklize::cpu {

std::unique_ptr<detail::Engine> make_engine(const Options& options);

}  // namespace merklize::cpu
