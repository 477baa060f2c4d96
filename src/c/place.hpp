// The builder that a merklize_place names.
#pragma once

#include "merklize/cpu.hpp"
#include "merklize/merklize.h"
#ifdef MERKLIZE_HAS_GPU
#include "merklize/gpu.hpp"
#include "merklize/gpu_device.hpp"
#endif

namespace merklize::c {

/// Each member is the call of that name in cpu.hpp.
struct OnCpu {
  cpu::Options options;

  void build(auto&&... arguments) const { cpu::build(arguments..., options); }
  void absorb(auto&&... arguments) const { cpu::absorb(arguments..., options); }
  void open(auto&&... arguments) const { cpu::open(arguments..., options); }
  void hash_rows(auto&&... arguments) const { cpu::hash_rows(arguments..., options); }
  void merklize(auto&&... arguments) const { cpu::merklize(arguments..., options); }
  [[nodiscard]] Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions,
                            u64 tree) const {
    return cpu::prove(plan, sources, nodes, positions, tree, options);
  }
  static Device device(int /*ordinal*/, unsigned threads) { return cpu::device({.threads = threads}); }
  static void load_kernels(const Plan& /*plan*/) {}
  static void release_kept_memory() {}
};

#ifdef MERKLIZE_HAS_GPU
/// Their twins in gpu.hpp.
struct OnGpu {
  cuda::stream_ref stream;

  void build(auto&&... arguments) const { gpu::build_async(arguments..., stream); }
  void absorb(auto&&... arguments) const { gpu::absorb_async(arguments..., stream); }
  void open(auto&&... arguments) const { gpu::open_async(arguments..., stream); }
  void hash_rows(auto&&... arguments) const { gpu::hash_rows_async(arguments..., stream); }
  void merklize(auto&&... arguments) const { gpu::merklize_async(arguments..., stream); }
  [[nodiscard]] Proof prove(const Plan& plan, const Sources& sources, ConstBuffer nodes, Span<const u64> positions,
                            u64 tree) const {
    return gpu::prove(plan, sources, nodes, positions, stream, tree);
  }
  static Device device(int ordinal, unsigned threads) { return gpu::device(ordinal, threads); }
  static void load_kernels(const Plan& plan) { gpu::load_kernels(plan); }
  static void release_kept_memory() { gpu::release_kept_memory(); }
};
#endif

/// Calls `work` with one of those.
template <class Work>
auto at_place(merklize_place place, const Work& work) {
  if (place.on_gpu == 0) return work(OnCpu{{.threads = place.threads}});
#ifdef MERKLIZE_HAS_GPU
  return work(OnGpu{static_cast<cudaStream_t>(place.stream)});
#else
  throw DeviceError("no GPU: this build has no CUDA code");
#endif
}

}  // namespace merklize::c
