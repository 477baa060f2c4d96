#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>

#include "measure.hpp"
#include "support/message.hpp"

namespace merklize::bench {
namespace {

constexpr std::string_view usage = R"(Usage: merklize-bench [--cpu] [--json] [--random SEED] [FILTER...]

Times the cases whose names contain a FILTER, in which * stands for anything, or all of them.
Each root is checked before its time is shown. docs/performance.md has the method.
--random draws shapes of every kind that provers have, and shows the worst first.

  merklize-bench blake3/digests 'keccak256/*/2^22x256'
  merklize-bench --json > results.json
  merklize-bench --cpu
)";

constexpr int name_width = 68;

void print_row(const Result& result) {
  const auto cell = [](std::optional<double> value, double scale, int decimals) {
    std::cout << std::setw(13);
    if (value) {
      std::cout << std::fixed << std::setprecision(decimals) << *value * scale;
    } else {
      std::cout << "-";
    }
  };
  std::cout << std::left << std::setw(name_width) << result.name << std::right;
  cell(result.ms, 1, 4);
  cell(result.baseline_ms, 1, 4);
  cell(result.hashes, 1e-6 / result.ms, 3);
  cell(result.ceiling_share, 100, 1);
  std::cout << '\n' << std::flush;
}

nlohmann::ordered_json to_json(const Result& result) {
  const auto or_null = [](std::optional<double> value) { return value ? nlohmann::ordered_json(*value) : nullptr; };
  return {{"name", result.name},
          {"ms", result.ms},
          {"baseline_ms", or_null(result.baseline_ms)},
          {"ceiling_share", or_null(result.ceiling_share)},
          {"hashes", or_null(result.hashes)}};
}

std::string run_on_device(const Run& run, bool on_cpu) {
  if (on_cpu) return run_on_cpu(run);
#ifdef MERKLIZE_HAS_GPU
  return run_on_gpu(run);
#else
  throw DeviceError("no GPU: this build has no CUDA code. --cpu times the CPU");
#endif
}

std::optional<std::uint64_t> take_seed(std::vector<std::string>& arguments) {
  const auto option = std::ranges::find(arguments, "--random");
  if (option == arguments.end()) return std::nullopt;
  const std::string text = option + 1 == arguments.end() ? "" : option[1];
  std::uint64_t seed = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seed);
  if (error != std::errc() || *end != '\0') refuse("--random takes a whole number");
  arguments.erase(option, option + 2);
  return seed;
}

void run_benchmark(std::vector<std::string> filters) {
  const bool as_json = std::erase(filters, "--json") > 0;
  const bool on_cpu = std::erase(filters, "--cpu") > 0;
  const std::optional<std::uint64_t> seed = take_seed(filters);
  for (const std::string& filter : filters) {
    if (filter.starts_with('-')) refuse("there is no option ", filter, ": see --help");
  }
  const auto wants = [&](const std::string& name) {
    return filters.empty() || std::ranges::any_of(filters, [&](const std::string& filter) {
             return fnmatch(concat("*", filter, "*").c_str(), name.c_str(), 0) == 0;
           });
  };
  std::vector<Result> results;
  const auto report = [&](const Result& result) {
    if (!as_json && results.empty())
      std::cout << std::left << std::setw(name_width) << "case"
                << "           ms  baseline ms   G hashes/s    % ceiling\n";
    if (!as_json && !seed) print_row(result);
    results.push_back(result);
  };
  const Run run{wants, report, seed};
  const std::string device = run_on_device(run, on_cpu);
  if (!seed) time_verification(run);
  if (results.empty()) refuse("no case matches");
  if (seed) std::ranges::sort(results, {}, &Result::ceiling_share);
  if (seed && !as_json) std::ranges::for_each(results, print_row);
  auto cases = nlohmann::ordered_json::array();
  for (const Result& result : results) cases.push_back(to_json(result));
  std::cout << (as_json ? nlohmann::ordered_json{{"device", device}, {"cases", cases}}.dump(1) : "on " + device)
            << '\n';
}

}  // namespace
}  // namespace merklize::bench

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (std::ranges::count(arguments, "--help") > 0) {
    std::cout << merklize::bench::usage;
  } else {
    merklize::bench::run_benchmark(arguments);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "merklize-bench: " << error.what() << '\n';
  return dynamic_cast<const merklize::InvalidArgument*>(&error) == nullptr ? 3 : 2;
}
