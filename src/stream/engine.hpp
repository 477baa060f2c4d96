// What a Device is inside: builders for input in host memory, behind one interface.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "merklize/detail/tables.hpp"
#include "merklize/device.hpp"

namespace merklize::detail {

/// Serves one thread. Every argument is in host memory and has been checked, and every call waits. It keeps no tree.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Host memory that this engine takes input from fastest. It lasts until the next call of `staging` for more.
  virtual Span<u8> staging(u64 bytes) = 0;

  /// Writes the last bytes of the nodes, which are all of them if they hold given leaves. Gives the whole path of each
  /// position.
  virtual Bytes build(const Plan& plan, const Sources& sources, Span<u8> last_nodes, Span<const u64> positions) = 0;
  virtual void hash_rows(const HashFunction& function, const Matrix& rows, Span<u8> output, u64 output_bytes) = 0;
  /// For a chunked hash: the chain of a power of two of whole chunks, from chunk `first_chunk` of a longer message.
  virtual Chain hash_subtree(const HashFunction& function, ByteView chunks, u64 first_chunk) = 0;
};

/// Engines of one kind, made when first used and kept.
class Workers {
 public:
  /// Makes an engine that may use this many threads.
  using Factory = std::function<std::unique_ptr<Engine>(unsigned threads)>;

  Workers(Factory factory, unsigned threads, u64 piece_bytes)
      : factory_(std::move(factory)), engines_(threads), piece_bytes_(piece_bytes) {}

  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(engines_.size()); }
  [[nodiscard]] u64 piece_bytes() const { return piece_bytes_; }

  /// The engine of one of the threads that share a stream.
  Engine& of_thread(unsigned thread) { return made(engines_.at(thread), 1); }
  /// The engine for a job that is done whole.
  Engine& of_all() { return made(whole_, threads()); }

 private:
  Engine& made(std::unique_ptr<Engine>& engine, unsigned threads) {
    if (!engine) engine = factory_(threads);
    return *engine;
  }

  Factory factory_;
  std::vector<std::unique_ptr<Engine>> engines_;
  std::unique_ptr<Engine> whole_;
  u64 piece_bytes_;
};

}  // namespace merklize::detail
