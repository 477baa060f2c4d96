#include "cli/command.hpp"

int main(int argc, char** argv) {
  using namespace merklize::cli;
  const std::vector commands = {root_command(), prove_command(), verify_command(), hash_command(), info_command()};
  return run_program("merklize", commands, std::vector<std::string>(argv + 1, argv + argc));
}
