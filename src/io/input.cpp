#include "io/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "io/mapping.hpp"
#include "io/text.hpp"
#include "support/message.hpp"

namespace merklize::io {
namespace {

// Files of /proc and /sys claim sizes that they do not have, so a small file is read like a pipe.
constexpr u64 least_trusted_size = u64{64} << 10;
constexpr u64 pipe_read_bytes = u64{64} << 10;
constexpr u64 peeked_bytes = u64{64} << 10;

[[noreturn]] void refuse_for_errno() { refuse(std::generic_category().message(errno)); }

/// Whether this is the pipe on standard input under another name, such as /dev/stdin.
bool is_standard_pipe(const struct stat& file) {
  struct stat standard{};
  return S_ISFIFO(file.st_mode) && fstat(STDIN_FILENO, &standard) == 0 && standard.st_dev == file.st_dev &&
         standard.st_ino == file.st_ino;
}

bool is_same_time(const timespec& a, const timespec& b) { return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec; }

}  // namespace

InputFile::InputFile(const std::string& path)
    : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (!descriptor_.is_open() || fstat(descriptor_.get(), &opened_) != 0) refuse_for_errno();
  static bool is_standard_input_taken = false;
  if ((path == "-" || is_standard_pipe(opened_)) && std::exchange(is_standard_input_taken, true))
    refuse("it is named for two things, and can be read only once");
  if (!S_ISREG(opened_.st_mode) || std::cmp_less_equal(opened_.st_size, least_trusted_size)) return;
  const off_t start = lseek(descriptor_.get(), 0, SEEK_CUR);
  if (start < 0 || std::cmp_less_equal(opened_.st_size - start, least_trusted_size)) return;
  start_ = static_cast<u64>(start);
  size_ = static_cast<u64>(opened_.st_size - start);
  lseek(descriptor_.get(), 0, SEEK_END);  // as a later reader of standard input expects
}

// A writer can put the time of modification back, but not the time of the last change.
void InputFile::check_unchanged() const {
  if (!S_ISREG(opened_.st_mode)) return;
  struct stat now{};
  if (fstat(descriptor_.get(), &now) != 0) refuse_for_errno();
  if (now.st_size < opened_.st_size) refuse(file_shrank);
  if (now.st_size != opened_.st_size || !is_same_time(now.st_mtim, opened_.st_mtim) ||
      !is_same_time(now.st_ctim, opened_.st_ctim)) {
    refuse("the file changed while it was being read");
  }
}

u64 InputFile::read(u64 offset, Span<u8> into) const {
  const int descriptor = descriptor_.get();
  u64 done = 0;
  if (peeked_ && offset <= peeked_->size()) {
    done = std::min<u64>(into.size(), peeked_->size() - offset);
    std::copy_n(peeked_->data() + offset, done, into.data());
    if (peeked_->size() < peeked_bytes) return done;
  }
  while (done < into.size()) {
    const Span<u8> rest = into.subspan(done);
    const ssize_t count = size_
                              ? pread(descriptor, rest.data(), rest.size(), static_cast<off_t>(start_ + offset + done))
                              : ::read(descriptor, rest.data(), rest.size());
    if (count < 0 && wait_to_retry(descriptor, POLLIN)) continue;
    if (count < 0) refuse_for_errno();
    if (count == 0 && size_) refuse(file_shrank);
    if (count == 0) break;
    done += static_cast<u64>(count);
  }
  check_unchanged();
  return done;
}

std::string_view InputFile::peek() const {
  if (!peeked_) {
    Bytes start(peeked_bytes);
    start.resize(read(0, start));
    peeked_ = std::move(start);
  }
  return text_of(*peeked_);
}

Input InputFile::input() const {
  const auto lend = [this](u64 offset, u64 bytes, const std::function<void(ByteView)>& use) {
    const bool was_lent = with_mapping(descriptor_.get(), start_ + offset, bytes, use);
    check_unchanged();
    return was_lent;
  };
  return {[this](u64 offset, Span<u8> into) { return read(offset, into); }, size_, lend};
}

Input input_of(ByteView bytes) {
  const auto read = [bytes](u64 offset, Span<u8> into) {
    std::copy_n(bytes.data() + offset, into.size(), into.data());
    return u64{into.size()};
  };
  return {read, bytes.size()};
}

u64 Reader::read(Span<u8> into) {
  const u64 wanted = std::min<u64>(into.size(), input_.size.value_or(~u64{0}) - offset_);
  const u64 count = has_ended_ || wanted == 0 ? 0 : input_.read(offset_, into.first(wanted));
  has_ended_ = count < into.size();
  offset_ += count;
  return count;
}

Input Replay::input(bool is_first) {
  if (source_.size) return source_;
  return {[this, is_first](u64 offset, Span<u8> into) {
    const bool is_kept = offset + into.size() <= most_kept_;
    if (!is_kept && !is_first) throw OutOfReach();
    const u64 start = std::min<u64>(offset, kept_.size());
    const u64 old = std::min<u64>(into.size(), kept_.size() - start);
    std::copy_n(kept_.begin() + static_cast<std::ptrdiff_t>(start), old, into.begin());
    const Span<u8> fresh = into.subspan(old, reader_.read(into.subspan(old)));
    if (is_kept) {
      kept_.insert(kept_.end(), fresh.begin(), fresh.end());
    } else {
      kept_ = {};
      most_kept_ = 0;
    }
    return old + fresh.size();
  }};
}

Bytes read_all(const Input& input, u64 most) {
  Reader reader(input);
  Bytes bytes;
  for (u64 more = std::min(input.size.value_or(0), most) + 1;; more = pipe_read_bytes) {
    const u64 had = bytes.size();
    bytes.resize(had + more);
    bytes.resize(had + reader.read(std::span(bytes).subspan(had)));
    if (bytes.size() < had + more || bytes.size() > most) return bytes;
  }
}

}  // namespace merklize::io
