#include "io/whole_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>

#include "io/descriptor.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

namespace fs = std::filesystem;

/// Keeps signals waiting while it lives.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

/// A file that will take the target's place. It has no name until it is whole, so the kernel removes it however the
/// program ends. While it must have a name, that is a random one, and signals wait.
class Draft {
 public:
  explicit Draft(const std::string& path) : path_(path), target_(fs::absolute(path)) {
    while (fs::is_symlink(target_)) target_ = target_.parent_path() / fs::read_symlink(target_);
    struct stat existing{};
    const bool exists = stat(target_.c_str(), &existing) == 0;
    const mode_t mode = exists ? existing.st_mode & 0777 : 0666;
    file_.emplace(open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    // Some file systems, such as NFS, have no nameless files, and it takes /proc to name one.
    if (!file_->is_open() || access(proc_path().c_str(), F_OK) != 0)
      file_.emplace(open(take_name().c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    if (!file_->is_open()) fail_to_write(path_);
    if (exists) fchmod(descriptor(), mode);  // which the umask has narrowed
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    if (!name_.empty()) unlink(name_.c_str());
  }

  [[nodiscard]] int descriptor() const { return file_->get(); }  // NOLINT(bugprone-unchecked-optional-access)

  void publish() {
    if (fsync(descriptor()) != 0) fail_to_write(path_);
    // A link cannot replace a file, so that takes a name and a rename.
    if (name_.empty() && link_as(target_)) return;
    if (name_.empty() && !link_as(take_name())) fail_to_write(path_);
    if (std::rename(name_.c_str(), target_.c_str()) != 0) fail_to_write(path_);
    name_.clear();
  }

 private:
  [[nodiscard]] std::string proc_path() const { return concat("/proc/self/fd/", descriptor()); }

  [[nodiscard]] bool link_as(const fs::path& name) const {
    return linkat(AT_FDCWD, proc_path().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  const fs::path& take_name() {
    std::random_device random;
    held_.emplace();
    name_ = target_.parent_path() / concat(".merklize-", random(), "-", random());
    return name_;
  }

  std::string path_;
  fs::path target_;
  std::optional<HeldSignals> held_;
  fs::path name_;
  std::optional<Descriptor> file_;
};

bool is_written_in_place(fs::file_status status) { return fs::is_fifo(status) || fs::is_character_file(status); }

void write_to(int descriptor, const std::string& path, const std::function<void(Output&)>& write) {
  Output output(descriptor, path);
  write(output);
  output.flush();
}

}  // namespace

void check_writable(const std::string& path) try {
  if (path.empty()) refuse("cannot write a file with no name");
  const fs::file_status status = fs::status(path);
  if (fs::exists(status)) {
    if (!fs::is_regular_file(status) && !is_written_in_place(status))
      refuse("cannot write ", path, ": it is ", fs::is_directory(status) ? "a directory" : "not a regular file");
    // The superuser may write anything, but a file that nobody else may write is meant to be kept.
    constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
    if ((status.permissions() & writable) == fs::perms::none) refuse("cannot write ", path, ": it is read-only");
    if (access(path.c_str(), W_OK) != 0) fail_to_write(path);
  }
  if (!is_written_in_place(status)) const Draft trial(path);
} catch (const OutputError& error) {
  refuse(error.what());
} catch (const fs::filesystem_error& error) {
  refuse("cannot write ", path, ": ", error.code().message());
}

void write_whole_file(const std::string& path, const std::function<void(Output&)>& write) {
  if (is_written_in_place(fs::status(path))) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file.is_open()) fail_to_write(path);
    write_to(file.get(), path, write);
    return;
  }
  Draft draft(path);
  write_to(draft.descriptor(), path, write);
  draft.publish();
}

}  // namespace merklize::io
