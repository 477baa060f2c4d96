#include "cli/command.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <new>

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

constexpr std::string_view exit_statuses =
    "\nExit status: 0 done or valid, 1 a wrong proof or a failed check, 2 bad usage or input, 3 a device or resource "
    "failure.\n";

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

void print_overview(const Program& program, io::Output& output) {
  output << "Merkle trees on a GPU or a CPU: roots, proofs and their verification.\n\nUsage:\n";
  for (const Command& command : program.commands)
    output << concat("  ", program.name, " ", command.name, " ", command.usage, "\n      ", command.summary, "\n");
  output << concat("  ", program.name, " COMMAND --help\n  ", program.name, " --version\n\nExamples:\n");
  for (const Command& command : program.commands) output << command.examples.substr(0, command.examples.find('\n') + 1);
  output << "\n" << program.note << exit_statuses;
}

Status dispatch(const Program& program, std::span<const std::string> words, io::Output& output) {
  if (words.empty()) refuse("which command? See ", program.name, " --help");
  if (words[0] == "--version") {
    output << concat(program.name, " ", MERKLIZE_VERSION, "\n");
    return Status::done;
  }
  if (asks_for_help(words[0]) || words[0] == "help") {
    print_overview(program, output);
    return Status::done;
  }
  const auto command = std::ranges::find(program.commands, words[0], &Command::name);
  if (command == program.commands.end())
    refuse("there is no command ", io::quote(without_value(words[0])), ": see ", program.name, " --help");
  if (std::none_of(words.begin(), std::ranges::find(words, "--"), asks_for_help))
    return command->run(Arguments(words.subspan(1), command->groups), output);
  output << concat("Usage: ", program.name, " ", command->name, " ", command->usage, "\n\n", command->summary, "\n",
                   describe_options(command->groups), "\nExamples:\n", command->examples, exit_statuses);
  return Status::done;
}

}  // namespace

void tell(std::string_view message) try {
  io::Output errors(STDERR_FILENO, "standard error");
  errors << concat("merklize: ", io::escape(message, false), "\n");
  errors.flush();
} catch (const io::OutputError&) {  // NOLINT(bugprone-empty-catch): there is nowhere left to report it
}

Status report(const std::exception& error) {
  tell(dynamic_cast<const std::bad_alloc*>(&error) == nullptr ? error.what() : "out of memory");
  return dynamic_cast<const InvalidArgument*>(&error) == nullptr ? Status::failure : Status::bad_input;
}

int run_program(const Program& program, std::span<const std::string> words) try {
  // A closed pipe or a size limit is then an error of write(), which gets its message.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  io::Output output(STDOUT_FILENO, "standard output");
  const Status status = dispatch(program, words, output);
  output.flush();
  return static_cast<int>(status);
} catch (const std::exception& error) {
  return static_cast<int>(report(error));
}

}  // namespace merklize::cli
