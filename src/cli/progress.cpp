#include "cli/progress.hpp"

#include <unistd.h>

#include <cmath>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string_view>

namespace merklize::cli {
namespace {

constexpr std::chrono::milliseconds redraw_interval(200);
// Less may be someone typing.
constexpr u64 least_bytes_shown = u64{1} << 20;
constexpr int bar_width = 24;
constexpr std::string_view erase_line = "\r\033[K";

std::string describe_bytes(double bytes) {
  const bool is_large = bytes >= 1e9;
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << bytes / (is_large ? 1e9 : 1e6) << (is_large ? " GB" : " MB");
  return text.str();
}

std::string describe_progress(u64 bytes, std::optional<u64> size, double seconds) {
  const auto done = static_cast<double>(bytes);
  const std::string rate = describe_bytes(done / seconds) + "/s";
  if (!size) return describe_bytes(done) + "  " + rate;
  const double share = std::min(done / static_cast<double>(*size), 1.0);
  const auto filled = static_cast<std::size_t>(share * bar_width);
  const auto left = std::lround(std::ceil(seconds / share - seconds));
  std::ostringstream text;
  text << '[' << std::string(filled, '#') << std::string(bar_width - filled, '-') << "] "
       << static_cast<int>(100 * share) << "%  " << rate << "  " << left / 60 << ':' << std::setfill('0')
       << std::setw(2) << left % 60 << " left";
  return text.str();
}

}  // namespace

Progress::Progress(Input input) : input_(std::move(input)) {}

Progress::~Progress() {
  if (drawn_ != start_) std::cerr << erase_line;
}

Input Progress::input() {
  return isatty(STDERR_FILENO) == 0 ? input_ : input_.counted([this](u64 bytes) { advance(bytes); });
}

void Progress::advance(u64 bytes) {
  const u64 done = done_ += bytes;
  const std::unique_lock lock(drawing_, std::try_to_lock);
  const Clock::time_point now = Clock::now();
  if (!lock || done < least_bytes_shown || now - drawn_ < redraw_interval) return;
  drawn_ = now;
  std::cerr << std::string(erase_line) +
                   describe_progress(done, input_.size, std::chrono::duration<double>(now - start_).count());
}

}  // namespace merklize::cli
