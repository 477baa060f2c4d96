#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace merklize::cli;
  const Program program{"merklize",
                        {root_command(), prove_command(), verify_command(), hash_command(), info_command()},
                        "No FILE, or -, is standard input."};
  return run_program(program, std::vector<std::string>(argv + 1, argv + argc));
}
