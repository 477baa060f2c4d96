#include "support/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "support/cores.hpp"

namespace merklize {

void parallel_for(u64 tasks, unsigned threads, const std::function<void(u64, unsigned)>& work) {
  if (threads == 0) threads = tasks > 1 ? usable_cores() : 1;
  std::atomic<u64> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto run = [&](unsigned thread) {
    try {
      for (u64 task = next++; task < tasks && !failed; task = next++) work(task, thread);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::jthread> others;
  for (unsigned thread = 1; thread < std::min<u64>(threads, tasks); ++thread) {
    try {
      others.emplace_back(run, thread);
    } catch (const std::system_error&) {
      break;  // the threads that did start take all the tasks
    }
  }
  run(0);
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace merklize
