#include "stream/pieces.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "support/message.hpp"
#include "support/parallel.hpp"

namespace merklize {
namespace {

// What all workers together borrow at a time, unless a piece each is more. A mapping is expensive to make.
constexpr u64 lent_bytes = u64{64} << 20;

u64 copy_some(ByteView from, Span<u8> to) {
  const u64 count = std::min(from.size(), to.size());
  std::copy_n(from.begin(), count, to.begin());
  return count;
}

/// Lent bytes are often a fresh mapping, and a processor ignores a prefetch from a page that is not mapped yet.
void fault_in(ByteView bytes) {
  constexpr u64 mapped_by_a_fault = u64{64} << 10;
  for (u64 at = 0; at < bytes.size(); at += mapped_by_a_fault)
    static_cast<void>(*static_cast<const volatile u8*>(&bytes[at]));
}

u64 read_some(const Input& input, u64 offset, Span<u8> into) {
  const u64 count = into.empty() ? 0 : input.read(offset, into);
  if (count > into.size()) refuse("the input says that it gave ", count, " bytes, but had room for ", into.size());
  return count;
}

u64 read_exactly(const Input& input, u64 offset, Span<u8> into) {
  if (const u64 count = read_some(input, offset, into); count != into.size()) {
    refuse("the input ended after ", offset + count, " of its ", input.size.value_or(0), " bytes");
  }
  return into.size();
}

}  // namespace

void InOrder::add(u64 number, Action action) {
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return is_abandoned_ || number < next_ + window; });
  if (is_abandoned_) return;
  waiting_.emplace(number, std::move(action));
  while (auto first = waiting_.extract(next_)) {
    first.mapped()();
    ++next_;
  }
  advanced_.notify_all();
}

void InOrder::abandon() {
  const std::scoped_lock lock(mutex_);
  is_abandoned_ = true;
  advanced_.notify_all();
}

void Pieces::share(u64 tasks, const std::function<void(detail::Engine&, u64)>& work) {
  parallel_for(tasks, workers_, [&](u64 task, unsigned thread) {
    try {
      work(engines_.of_thread(thread), task);
    } catch (...) {
      results_.abandon();
      throw;
    }
  });
}

void Pieces::run(detail::Engine& engine, u64 number, ByteView piece) {
  results_.add(number, work_(engine, number, piece));
}

u64 Pieces::extend_tail(const std::function<u64(Span<u8>)>& fill) {
  const Span<u8> room = tail_room_.take(piece_bytes_);
  const u64 added = fill(room.subspan(tail_.size()));
  tail_ = room.first(tail_.size() + added);
  if (tail_.size() == piece_bytes_) {
    tail_ = {};
    run(engines_.of_thread(0), count_++, room);
  }
  return added;
}

void Pieces::write(ByteView bytes) {
  const auto copy = [&](Span<u8> room) { return copy_some(bytes, room); };
  if (!tail_.empty()) bytes = bytes.subspan(extend_tail(copy));
  const u64 whole = bytes.size() / piece_bytes_;
  share(whole, [&](detail::Engine& engine, u64 piece) {
    run(engine, count_ + piece, bytes.subspan(piece * piece_bytes_, piece_bytes_));
  });
  count_ += whole;
  bytes = bytes.subspan(whole * piece_bytes_);
  extend_tail(copy);
}

void Pieces::write(const Input& input) {
  if (!input.size) {
    // The first piece is read here, so that a small input starts no thread.
    const u64 before = count_;
    const u64 offset = extend_tail([&](Span<u8> room) { return read_some(input, 0, room); });
    if (count_ > before) read_until_end(input, offset);
    return;
  }
  u64 offset = 0;
  const auto read = [&](Span<u8> room) {
    return read_exactly(input, offset, room.first(std::min<u64>(room.size(), *input.size - offset)));
  };
  if (!tail_.empty()) offset = extend_tail(read);
  const u64 whole = (*input.size - offset) / piece_bytes_;
  const u64 batch = std::bit_floor(std::max<u64>(std::min(lent_bytes / piece_bytes_, whole / 8) / workers_, 1));
  share(detail::ceil_div(whole, batch), [&](detail::Engine& engine, u64 task) {
    const u64 first = task * batch;
    fetch_and_run(engine, input, offset + first * piece_bytes_, count_ + first, std::min(batch, whole - first));
  });
  count_ += whole;
  offset += whole * piece_bytes_;
  extend_tail(read);
}

void Pieces::fetch_and_run(detail::Engine& engine, const Input& input, u64 offset, u64 first, u64 count) {
  const auto run_all = [&](ByteView bytes) {
    for (u64 i = 0; i < count; ++i) {
      fault_in(bytes.subspan(std::min(i + 1, count - 1) * piece_bytes_, piece_bytes_));
      run(engine, first + i, bytes.subspan(i * piece_bytes_, piece_bytes_));
    }
  };
  if (input.lend && input.lend(offset, count * piece_bytes_, run_all)) return;
  const Span<u8> staging = engine.staging(piece_bytes_);
  for (u64 i = 0; i < count; ++i) {
    read_exactly(input, offset + i * piece_bytes_, staging);
    run(engine, first + i, staging);
  }
}

void Pieces::read_until_end(const Input& input, u64 offset) {
  std::mutex reading;
  bool ended = false;
  // Gives false when there is no more to do.
  const auto take_piece = [&](detail::Engine& engine) {
    const Span<u8> staging = engine.staging(piece_bytes_);
    std::unique_lock lock(reading);
    if (std::exchange(ended, true)) return false;  // it stays set if the read throws
    const u64 count = read_some(input, offset, staging);
    if (count < piece_bytes_) {
      extend_tail([&](Span<u8> room) { return copy_some(staging.first(count), room); });
      return false;
    }
    ended = false;
    offset += count;
    const u64 number = count_++;
    lock.unlock();
    run(engine, number, staging);
    return true;
  };
  share(workers_, [&](detail::Engine& engine, u64) {
    try {
      while (take_piece(engine)) {
      }
    } catch (...) {
      const std::scoped_lock lock(reading);
      ended = true;
      throw;
    }
  });
}

}  // namespace merklize
