// Where a command's hashing runs.
#pragma once

#include <optional>

#include "cli/arguments.hpp"
#include "merklize/device.hpp"
#include "merklize/error.hpp"

namespace merklize::cli {

OptionGroup device_options();

/// The GPUs, a line each, or why there are none.
std::vector<std::string> describe_gpus();
unsigned count_gpus();

struct Workload {
  HashFunction hash;
  /// Unknown for input that cannot be read again, which `auto` leaves to the CPU.
  std::optional<u64> bytes;
  u64 leaf_bytes;
};

class Devices {
 public:
  explicit Devices(const Arguments& arguments);

  /// For a rank of MPI: `gpu` means this one, and `auto` does too if it works.
  Device& gpu_if_any(int ordinal);

  /// Calls `work` on the device that was asked for. Under `auto` that is the faster one, and if the GPU fails, it
  /// is called again on the CPU.
  template <class Work>
  auto run(const Workload& workload, const Work& work) {
    if (choice_ == Choice::automatic && is_gpu_faster(workload)) {
      try {
        return work(gpu());
      } catch (const DeviceError&) {
        gpu_.reset();
        choice_ = Choice::cpu;
      }
    }
    return work(choice_ == Choice::gpu ? gpu() : cpu_);
  }

 private:
  enum class Choice : u8 { automatic, cpu, gpu };

  [[nodiscard]] bool is_gpu_faster(const Workload& workload) const;
  Device& gpu();

  Choice choice_ = Choice::automatic;
  int ordinal_ = 0;
  bool is_numbered_ = false;
  Device cpu_;
  std::optional<Device> gpu_;
};

}  // namespace merklize::cli
