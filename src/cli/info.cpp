#include "cli/command.hpp"
#include "cli/devices.hpp"
#include "merklize/cpu.hpp"
#include "merklize/gpu_device.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

Status run_info(const Arguments& arguments, io::Output& output) {
  if (!arguments.operands().empty()) refuse("info takes no arguments");
  output << concat("cpu: ", cpu::available_threads(), " threads, ", cpu::name(cpu::widest_vectors()), " vectors\n");
  for (const std::string& line : describe_gpus()) output << line << "\n";
  output << concat("gpu code: ", gpu::built_architectures(), "\nschemes: ", names_in(all_formats),
                   "\nhashes: ", names_in(all_hashes), "\n");
  return Status::done;
}

}  // namespace

Command info_command() {
  return {"info", "",      "Lists the devices, the vector width, the schemes and the hashes.", "  merklize info\n",
          {},     run_info};
}

}  // namespace merklize::cli
