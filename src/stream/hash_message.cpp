#include <algorithm>

#include "merklize/stream.hpp"
#include "rules/hashes.hpp"
#include "stream/pieces.hpp"

namespace merklize {
namespace {

constexpr unsigned max_workers = 64;
constexpr u64 blocks_at_a_time = 1024;

/// Each piece of a chunked hash is a subtree, which any engine can hash.
InOrder::Action hash_subtrees(const HashFunction& function, detail::MessageHasher& hasher, detail::Engine& engine,
                              u64 number, ByteView piece) {
  // The first piece goes in halves, since it may be the whole message, which a subtree must not be.
  const u64 bytes = piece.size() / (number == 0 ? 2 : 1);
  const u64 chunk_bytes = function.info().chunk_bytes;
  std::vector<detail::Chain> chains;
  for (u64 at = 0; at < piece.size(); at += bytes)
    chains.push_back(
        engine.hash_subtree(function, piece.subspan(at, bytes), (number * piece.size() + at) / chunk_bytes));
  return [&hasher, chains, chunks = bytes / chunk_bytes] {
    for (const detail::Chain& chain : chains) hasher.add_subtree(chain, chunks);
  };
}

}  // namespace

void hash_message(const HashFunction& function, Device& device, const Input& input, u64 output_bytes,
                  const std::function<void(ByteView)>& sink) {
  check_hash(function, output_bytes);
  const HashInfo& hash = function.info();
  const auto start_message = host_table_of(function).start_message;
  if (start_message == nullptr || hash.element_bytes > 1)
    refuse(hash.name, " is no ordinary hash of bytes, so it takes no message of any length");
  const auto hasher = start_message(function);
  const unsigned workers = hash.chunk_bytes > 0 ? std::min(device.threads(), max_workers) : 1;
  Pieces pieces(device, device.piece_bytes(), workers,
                [&](detail::Engine& engine, u64 number, ByteView piece) -> InOrder::Action {
                  if (hash.chunk_bytes > 0) return hash_subtrees(function, *hasher, engine, number, piece);
                  hasher->update(piece);
                  return [] {};
                });
  pieces.write(input);
  const ByteView tail = pieces.tail();
  Bytes output;
  if (pieces.count() == 0 && output_bytes <= device.piece_bytes()) {
    output.resize(output_bytes);
    workers_of(device).of_thread(0).hash_rows(function, Matrix::row_major(tail, 1, tail.size()), output, output_bytes);
    sink(output);
    return;
  }
  hasher->update(tail);
  for (u64 left = output_bytes; left > 0; left -= output.size()) {
    output.resize(std::min(left, blocks_at_a_time * hash.block_bytes));
    hasher->write_output(output);
    sink(output);
  }
}

}  // namespace merklize
