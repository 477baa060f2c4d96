// Times one case on the GPU, through the call that it names. Everything runs on the default stream.
#pragma once

#include <list>

#include "case.hpp"
#include "merklize/gpu.hpp"
#include "merklize/merklize.h"

namespace merklize::bench {

inline const cuda::stream_ref stream{cudaStream_t{nullptr}};
inline constexpr merklize_place on_default_stream{1, 0, nullptr};

/// Until the stream is idle.
double time_on_stream(const std::function<void()>& enqueue);
gpu::DeviceBuffer device_input(u64 bytes);
void require(bool holds, const std::string& name);

class OnGpu {
 public:
  /// `roots` are what every timed call must give.
  OnGpu(Case task, Bytes roots);

  double time_build(Interface interface, bool in_batches);
  /// These two come after a build.
  double time_opening();
  /// One launch for the leaves and one for each layer, all trees side by side. It serves plain trees of one matrix.
  double time_layer_by_layer();

 private:
  Case task_;
  Bytes roots_;
  Plan plan_;
  gpu::DeviceBuffer input_;
  std::list<gpu::DeviceBuffer> tables_;
  Sources sources_;
  gpu::DeviceBuffer nodes_;
};

}  // namespace merklize::bench
