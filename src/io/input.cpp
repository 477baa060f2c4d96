#include "io/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/mapping.hpp"
#include "merklize/error.hpp"

namespace merklize::io {
namespace {

// Files of /proc and /sys claim sizes that they do not have, so a small file is read like a pipe.
constexpr u64 least_trusted_size = u64{64} << 10;
constexpr u64 pipe_read_bytes = u64{64} << 10;

[[noreturn]] void refuse_for_errno() { refuse(std::generic_category().message(errno)); }

}  // namespace

InputFile::InputFile(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ < 0) refuse_for_errno();
  struct stat status{};
  const off_t start = lseek(descriptor_, 0, SEEK_CUR);
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) && start >= 0 &&
      status.st_size - start > static_cast<off_t>(least_trusted_size)) {
    start_ = static_cast<u64>(start);
    size_ = static_cast<u64>(status.st_size - start);
    lseek(descriptor_, 0, SEEK_END);  // as a later reader of standard input expects
  }
}

InputFile::~InputFile() { close(descriptor_); }

u64 InputFile::read(u64 offset, std::span<u8> into) const {
  u64 done = 0;
  while (done < into.size()) {
    const std::span<u8> rest = into.subspan(done);
    const ssize_t count = size_
                              ? pread(descriptor_, rest.data(), rest.size(), static_cast<off_t>(start_ + offset + done))
                              : ::read(descriptor_, rest.data(), rest.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) refuse_for_errno();
    if (count == 0 && size_) refuse(file_shrank);
    if (count == 0) break;
    done += static_cast<u64>(count);
  }
  return done;
}

Input InputFile::input() const {
  const auto lend = [this](u64 offset, u64 bytes, const std::function<void(ByteView)>& use) {
    return with_mapping(descriptor_, start_ + offset, bytes, use);
  };
  return {[this](u64 offset, std::span<u8> into) { return read(offset, into); }, size_, lend};
}

Input input_of(ByteView bytes) {
  const auto read = [bytes](u64 offset, std::span<u8> into) {
    std::copy_n(bytes.data() + offset, into.size(), into.data());
    return u64{into.size()};
  };
  return {read, bytes.size()};
}

u64 Reader::read(std::span<u8> into) {
  const u64 wanted = std::min<u64>(into.size(), input_.size.value_or(~u64{0}) - offset_);
  const u64 count = has_ended_ || wanted == 0 ? 0 : input_.read(offset_, into.first(wanted));
  has_ended_ = count < into.size();
  offset_ += count;
  return count;
}

Bytes read_all(const Input& input) {
  Reader reader(input);
  Bytes bytes;
  for (u64 more = input.size.value_or(0) + 1;; more = pipe_read_bytes) {
    const u64 had = bytes.size();
    bytes.resize(had + more);
    bytes.resize(had + reader.read(std::span(bytes).subspan(had)));
    if (bytes.size() < had + more) return bytes;
  }
}

}  // namespace merklize::io
