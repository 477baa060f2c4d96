#include "io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "merklize/error.hpp"

namespace merklize::io {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{64} << 10;

[[noreturn]] void fail_to_write(const std::string& name) {
  throw OutputError(concat("cannot write ", name, ": ", std::generic_category().message(errno)));
}

/// Takes over the descriptor, even if it is -1 because the file could not be opened.
void write_and_close(int descriptor, const std::string& name, bool must_last,
                     const std::function<void(Output&)>& write) {
  if (descriptor < 0) fail_to_write(name);
  try {
    Output output(descriptor, name);
    write(output);
    output.flush();
    if (must_last && fsync(descriptor) != 0) fail_to_write(name);
  } catch (...) {
    close(descriptor);
    throw;
  }
  if (close(descriptor) != 0) fail_to_write(name);
}

}  // namespace

Output& Output::operator<<(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= buffer_bytes) flush();
  return *this;
}

void Output::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t count = write(descriptor_, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) fail_to_write(name_);
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  buffer_.clear();
}

void write_whole_file(const std::string& path, const std::function<void(Output&)>& write) {
  struct stat existing{};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (exists && !S_ISREG(existing.st_mode)) {
    write_and_close(open(path.c_str(), O_WRONLY | O_CLOEXEC), path, false, write);
    return;
  }
  const std::string target = exists ? std::filesystem::canonical(path).string() : path;
  const std::string partial = concat(target, ".", getpid(), ".partial");
  const int descriptor =
      open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? existing.st_mode & 0777 : 0666);
  if (descriptor < 0) fail_to_write(path);
  if (exists) fchmod(descriptor, existing.st_mode & 0777);  // which the umask has narrowed
  try {
    write_and_close(descriptor, path, true, write);
    if (std::rename(partial.c_str(), target.c_str()) != 0) fail_to_write(path);
  } catch (...) {
    unlink(partial.c_str());
    throw;
  }
}

}  // namespace merklize::io
