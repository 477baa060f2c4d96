#include <algorithm>

#include "core/with_hash.hpp"
#include "merklize/stream.hpp"
#include "stream/pieces.hpp"

namespace merklize {
namespace {

constexpr unsigned max_workers = 64;
constexpr u64 blocks_at_a_time = 1024;

template <class H>
Pieces::Work work_for(const HashFunction& function, hash::Hasher<H>& hasher) {
  return [&](Engine& engine, u64 number, ByteView piece) -> InOrder::Action {
    if constexpr (H::chunk_bytes > 0) {
      // The first piece goes in halves, since it may be the whole message, which a subtree must not be.
      const u64 bytes = piece.size() / (number == 0 ? 2 : 1);
      std::vector<Array<u32, 8>> chains;
      for (u64 at = 0; at < piece.size(); at += bytes) {
        chains.push_back(
            engine.hash_subtree(function, piece.subspan(at, bytes), (number * piece.size() + at) / H::chunk_bytes));
      }
      return [&hasher, chains, bytes] {
        for (const auto& chain : chains) hasher.add_subtree(chain, bytes / H::chunk_bytes);
      };
    } else {
      engine.update(function, &hasher, piece);
      return [] {};
    }
  };
}

template <class H>
void give_output(const hash::Hasher<H>& hasher, u64 bytes, const std::function<void(ByteView)>& sink) {
  auto output = hasher.output();
  if constexpr (H::extendable) {
    Bytes piece;
    for (; bytes > 0; bytes -= piece.size()) {
      piece.resize(std::min(bytes, blocks_at_a_time * H::block_bytes));
      hash::squeeze(output, piece.data(), piece.size());
      sink(piece);
    }
  } else {
    const auto digest = output.digest();
    sink({reinterpret_cast<const u8*>(&digest), sizeof digest});
  }
}

}  // namespace

void hash_message(const HashFunction& function, Device& device, const Input& input, u64 output_bytes,
                  const std::function<void(ByteView)>& sink) {
  check_hash(function, output_bytes);
  with_hash(function, [&]<class H>(const H& hash) {
    hash::Hasher hasher(hash);
    const unsigned workers = H::chunk_bytes > 0 ? std::min(device.threads(), max_workers) : 1;
    Pieces pieces(device, device.piece_bytes(), workers, work_for(function, hasher));
    pieces.write(input);
    const ByteView tail = pieces.tail();
    if (pieces.count() == 0 && output_bytes <= device.piece_bytes()) {
      sink(device.worker(0).hash_rows(function, Matrix::row_major(tail, 1, tail.size()), output_bytes));
    } else {
      give_output(hasher.update(tail.data(), tail.size()), output_bytes, sink);
    }
  });
}

}  // namespace merklize
