// What a command is, and how it ends.
#pragma once

#include <exception>
#include <functional>

#include "cli/arguments.hpp"
#include "io/output.hpp"

namespace merklize::cli {

enum class Status : u8 { done, wrong, bad_input, failure };

struct Command {
  std::string_view name;
  std::string_view usage;
  std::string_view summary;
  std::string_view examples;
  std::vector<OptionGroup> groups;
  std::function<Status(const Arguments&, io::Output&)> run;
};

struct Program {
  std::string_view name;
  std::vector<Command> commands;
  /// A line for the end of its help.
  std::string_view note;
};

Command root_command();
Command prove_command();
Command verify_command();
Command hash_command();
Command info_command();

/// Prints "merklize: " on standard error, then the message on one line, whatever it holds.
void tell(std::string_view message);

/// Says what went wrong, and gives the status for it.
Status report(const std::exception& error);

/// Runs the command that `words` name, or prints help, and gives the exit status.
int run_program(const Program& program, std::span<const std::string> words);

}  // namespace merklize::cli
