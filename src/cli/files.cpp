#include "cli/files.hpp"

#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::cli {
namespace {

/// Its message names its file already.
struct FileFault : InvalidArgument {
  using InvalidArgument::InvalidArgument;
};

}  // namespace

std::vector<std::string> input_names(const Arguments& arguments) {
  if (!arguments.has("matrix"))
    return arguments.operands().empty() ? std::vector<std::string>{"-"} : arguments.operands();
  arguments.allow("matrix", arguments.operands().empty(), "takes the place of FILE");
  std::string name;
  for (const std::string& matrix : arguments.texts("matrix")) name += concat(name.empty() ? "" : " ", matrix);
  return {name};
}

std::string name_in_messages(const std::string& path) { return path == "-" ? "standard input" : path; }

void rethrow_about_file(const std::string& path, const InvalidArgument& error) {
  const bool is_named = dynamic_cast<const FileFault*>(&error) != nullptr;
  throw FileFault(is_named ? error.what() : concat(name_in_messages(path), ": ", error.what()));
}

void with_file(const std::string& path, const std::function<void(const io::InputFile&)>& work) {
  about_file(path, [&] { work(io::InputFile(path)); });
}

Status for_each_file(const std::vector<std::string>& paths, io::Output& output,
                     const std::function<void(const std::string&)>& work) {
  Status status = Status::done;
  for (const std::string& path : paths) {
    try {
      work(path);
    } catch (const InvalidArgument& error) {
      status = report(error);
    }
    output.flush();
  }
  return status;
}

std::pair<std::string, std::string> listing_around(const std::string& name) {
  return listing_around(name, io::escape(name));
}

std::pair<std::string, std::string> listing_around(const std::string& name, const std::string& escaped) {
  return {escaped == name ? "" : "\\", concat("  ", escaped, "\n")};
}

}  // namespace merklize::cli
