// A CPU or a GPU behind one interface, for input that starts in host memory. Get one from cpu::device or gpu::device.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "merklize/plan.hpp"

namespace merklize {

/// Builds one tree at a time, for one thread. Every argument is in host memory, and every call waits.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Host memory that this engine takes input from fastest. It lasts until the next call for more.
  virtual std::span<u8> staging(u64 bytes) = 0;

  /// Replaces the engine's tree. The plan is for one tree. The sources are made by Matrix::chunks, row_major or
  /// ragged, and must outlive the openings.
  virtual void build(const Plan& plan, Sources sources) = 0;
  /// The tree's root or cap, or the layer where its plan stopped.
  virtual Bytes cap() = 0;
  /// The whole node buffer, as TreeRef lays it out.
  virtual Bytes nodes() = 0;
  virtual Proof open(std::span<const u64> positions) = 0;

  // Each of the following may discard the tree.

  /// Gives `output_bytes` for each row.
  virtual Bytes hash_rows(const HashFunction& function, const Matrix& rows, u64 output_bytes) = 0;
  /// For a chunked hash: the chain of a power of two of whole chunks, from chunk `first_chunk` of a longer message.
  virtual Array<u32, 8> hash_subtree(const HashFunction& function, ByteView chunks, u64 first_chunk) = 0;
  /// For any other hash: takes `hasher`, which is the hash::Hasher of that function, through `bytes`.
  virtual void update(const HashFunction& function, void* hasher, ByteView bytes) = 0;
};

/// Engines of one kind, made when first used and kept. It serves one stream or call at a time.
class Device {
 public:
  /// Makes an engine that may use this many threads.
  using Factory = std::function<std::unique_ptr<Engine>(unsigned threads)>;

  Device(Factory factory, unsigned threads, u64 piece_bytes)
      : factory_(std::move(factory)), workers_(threads), piece_bytes_(piece_bytes) {}

  /// An engine of the caller's own, for a tree that is built whole.
  [[nodiscard]] std::unique_ptr<Engine> make_engine() const { return factory_(threads()); }

  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(workers_.size()); }
  /// How much of a stream a worker takes at a time. A power of two.
  [[nodiscard]] u64 piece_bytes() const { return piece_bytes_; }

  /// The engine of one of the threads that share a stream.
  Engine& worker(unsigned thread) {
    if (!workers_.at(thread)) workers_[thread] = factory_(1);
    return *workers_[thread];
  }

 private:
  Factory factory_;
  std::vector<std::unique_ptr<Engine>> workers_;
  u64 piece_bytes_;
};

}  // namespace merklize
