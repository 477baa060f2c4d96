// The files that a command names: which they are, opening them, and listing them.
#pragma once

#include "cli/command.hpp"
#include "io/input.hpp"
#include "merklize/error.hpp"

namespace merklize::cli {

/// The files that a command reads. With matrices, that is one name for them all.
std::vector<std::string> input_names(const Arguments& arguments);

std::string name_in_messages(const std::string& path);

/// Throws the error with the file's name before it, unless it has been given a name in this way already.
[[noreturn]] void rethrow_about_file(const std::string& path, const InvalidArgument& error);

/// Gives what `work` does, and names the file in any complaint.
template <class Work>
auto about_file(const std::string& path, const Work& work) try {
  return work();
} catch (const InvalidArgument& error) {
  rethrow_about_file(path, error);
}

/// The same, and it opens the file.
void with_file(const std::string& path, const std::function<void(const io::InputFile&)>& work);

/// Calls `work` for each file, carrying on past one that is bad input.
Status for_each_file(const std::vector<std::string>& paths, io::Output& output,
                     const std::function<void(const std::string&)>& work);

/// What stands before and after the hex in a line of "HEX  NAME". A name that has to be escaped puts a backslash first.
std::pair<std::string, std::string> listing_around(const std::string& name);
/// The same, for a name that is escaped in another way.
std::pair<std::string, std::string> listing_around(const std::string& name, const std::string& escaped);

}  // namespace merklize::cli
