// Instantiates each recipe, for Compiler.cmake to check as C++17.
#include "recipes/airbender.hpp"
#include "recipes/openvm.hpp"
#include "recipes/plonky3.hpp"
#include "recipes/risc0.hpp"
#include "recipes/sp1.hpp"
#include "recipes/stone.hpp"
#include "recipes/stwo.hpp"
#include "recipes/winterfell.hpp"

// NOLINTBEGIN(misc-use-internal-linkage): it is compiled, and never called
namespace recipes {

struct AnyTranscript {
  void observe(ByteView commitment);
  void send(ByteView digests);
  Span<const u64> positions();
  Queries queries();
};

using Table = Memory<const std::array<u64, 4>* const>;

template <class Tree, class... Stream>
void use_each(AnyTranscript& transcript, Table table, Stream... stream) {
  plonky3<Tree>({}, {}, Hash::blake3, 0, transcript, stream...);
  sp1<Tree>(nullptr, 0, 0, transcript, {}, stream...);
  openvm<Tree>(nullptr, 0, 0, 1, transcript, {}, stream...);
  risc0<Tree>(nullptr, 0, 0, 1, transcript, {}, stream...);
  winterfell<Tree>(nullptr, 0, 0, 0, Hash::blake3, 0, transcript, stream...);
  stwo<Tree>({}, {}, 0, transcript, stream...);
  stone<Tree, std::array<u64, 4>>(table, 0, Hash::keccak256, transcript, stream...);
  airbender<Tree>(nullptr, 0, 0, 0, transcript, {}, stream...);
}

template void use_each<cpu::Tree>(AnyTranscript&, Table);
#if __has_include(<cuda/stream_ref>)
template void use_each<gpu::Tree>(AnyTranscript&, Table, cudaStream_t);
#endif

}  // namespace recipes
// NOLINTEND(misc-use-internal-linkage)
