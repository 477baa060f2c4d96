#include <malloc.h>

#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace merklize::cli;
  // Left to adjust these itself, glibc keeps the freed copies of long rows, which takes a stream past its limit.
  // NOLINTBEGIN(concurrency-mt-unsafe): there is no other thread yet
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
  const Program program{"merklize",
                        {root_command(), prove_command(), verify_command(), hash_command(), info_command()},
                        "No FILE, or -, is standard input."};
  return run_program(program, std::vector<std::string>(argv + 1, argv + argc));
}
