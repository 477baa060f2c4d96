#include "cli/devices.hpp"

#include <algorithm>
#include <chrono>
#include <climits>
#include <cmath>

#include "io/text.hpp"
#include "merklize/cpu.hpp"
#include "merklize/gpu_device.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr u64 max_threads = 1024;

// What `auto` assumes, from the H100 host in docs/performance.md. Rates are in bytes a second.
constexpr double gpu_start_seconds = 0.35;
constexpr double gpu_feed_rate = 25e9;
constexpr double thread_feed_rate = 4e9;
constexpr double thread_read_rate = 6e9;
/// Threads share cores and memory, so n of them hash about n to this power times as fast as one.
constexpr double thread_scaling = 0.85;
/// No hash is so slow that less than this pays for starting a GPU.
constexpr u64 least_gpu_bytes = u64{16} << 20;

/// How long one thread takes to build a byte into a tree, by trying it.
double measure_seconds_per_byte(const Workload& workload) {
  const HashInfo& hash = workload.hash.info();
  const u64 leaf_bytes =
      std::clamp<u64>(workload.leaf_bytes, hash.element_bytes, 4096) / hash.element_bytes * hash.element_bytes;
  const Bytes sample(leaf_bytes * std::clamp<u64>((u64{128} << 10) / leaf_bytes, 32, 512), 1);
  const Scheme scheme = hash.binds_length ? Scheme::plain(hash.hash) : Scheme::plonky3(hash.hash);
  double best = 1;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    const cpu::Tree tree(scheme, Matrix::chunks(sample, leaf_bytes), {}, {.threads = 1});
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best / static_cast<double>(sample.size());
}

}  // namespace

OptionGroup device_options() {
  return {"Where it runs",
          {{"device", "DEVICE", "auto (the default), cpu, gpu or gpu:N. Only auto ever falls back to the CPU"},
           {"threads", "N", "at most this many; by default, one a core"}}};
}

std::vector<std::string> describe_gpus() try {
  std::vector<std::string> lines;
  for (const gpu::Card& card : gpu::cards()) {
    lines.push_back(concat("gpu:", lines.size(), ": ", card.name, ", sm_", card.architecture, ", ",
                           card.multiprocessors, " multiprocessors, ", card.memory_bytes >> 20, " MiB"));
  }
  return lines;
} catch (const DeviceError& error) {
  return {concat("gpu: ", error.what())};
}

unsigned count_gpus() try { return static_cast<unsigned>(gpu::cards().size()); } catch (const DeviceError&) {
  return 0;
}

Devices::Devices(const Arguments& arguments)
    : cpu_(cpu::device({.threads = static_cast<unsigned>(arguments.number("threads", 1, max_threads).value_or(0))})) {
  const std::string name = arguments.text("device").value_or("auto");
  const std::optional<u64> ordinal = name.starts_with("gpu:") ? parse_u64(name.substr(4)) : std::nullopt;
  is_numbered_ = ordinal && *ordinal <= INT_MAX;
  if (!is_numbered_ && name != "auto" && name != "cpu" && name != "gpu")
    refuse("--device is auto, cpu, gpu or gpu:N, not ", io::quote(name));
  choice_ = name == "auto" ? Choice::automatic : name == "cpu" ? Choice::cpu : Choice::gpu;
  ordinal_ = static_cast<int>(ordinal.value_or(0));
}

bool Devices::is_gpu_faster(const Workload& workload) const {
  if (!workload.bytes || *workload.bytes < least_gpu_bytes) return false;
  // A GPU gives a leaf to a thread, so a few long ones leave it idle.
  if (workload.leaf_bytes > (u64{16} << 10)) return false;
  const auto bytes = static_cast<double>(*workload.bytes);
  const double threads = std::min(cpu_.threads(), cpu::available_threads());
  const double on_gpu = (gpu_ ? 0 : gpu_start_seconds) + bytes / std::min(gpu_feed_rate, threads * thread_feed_rate);
  return on_gpu <
         bytes * (1 / thread_read_rate + measure_seconds_per_byte(workload)) / std::pow(threads, thread_scaling);
}

Device& Devices::gpu() { return gpu_ ? *gpu_ : gpu_.emplace(gpu::device(ordinal_, cpu_.threads())); }

Device& Devices::gpu_if_any(int ordinal) try {
  if (!is_numbered_) ordinal_ = ordinal;
  return choice_ == Choice::cpu ? cpu_ : gpu();
} catch (const DeviceError&) {
  if (choice_ == Choice::gpu) throw;
  return cpu_;
}

}  // namespace merklize::cli
