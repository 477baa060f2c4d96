// Fills a hash's table of kernels.
#pragma once

#include <new>

#include "merklize/detail/gpu/any_rows.cuh"
#include "merklize/detail/gpu/folded_chunks.cuh"
#include "merklize/detail/gpu/folded_leaves.cuh"
#include "merklize/detail/gpu/plain_rows.cuh"
#include "merklize/detail/gpu/row_kernels.cuh"
#include "merklize/detail/gpu/rows_ahead.cuh"
#include "merklize/detail/gpu/seal.cuh"
#include "merklize/detail/gpu/summit.cuh"

namespace merklize::detail {

/// A reader's instructions are lost among those of a hash that has teams, and its kernels take long to compile.
template <class R>
inline constexpr bool has_few_readers = HasOwnTeam<R>;

/// Only the quickest hashes outrun the cache, and their kernel counts on a last block that is not empty.
template <class H>
constexpr bool takes_folded_leaves() {
  if constexpr (OrdinaryLeaf<H>) return H::cost == 1 && H::block_bytes == folded_block_bytes && !H::Ordinary::pads;
  return false;
}

template <class H, Features Needed, class Variant>
KernelTable fill_kernel_table(const KernelTable* on_fast_doubles) {
  using R = Roles<H, Needed, Variant>;
  static_assert(sizeof(R) <= sizeof(HashArgument) && alignof(R) <= alignof(HashArgument));
  KernelTable table{
      [](const HashFunction& function, HashArgument& argument) { new (&argument) R(function); },
      {Team<R>::threads, has_long_nodes<H>(), HasOwnTeam<R>, has_few_readers<R>, takes_folded_leaves<H>()},
      {},
      on_fast_doubles};
  const auto add = [&](Kernel name, auto* kernel) {
    table.kernels[static_cast<unsigned>(name)] = reinterpret_cast<const void*>(kernel);
  };
  using ForParents =
      Roles<H, Needed, std::conditional_t<std::is_same_v<Variant, AsWritten>, ForBusyWarps, ForParentsOnFastDoubles>>;
  // BLAKE3's rows gain a percent from that form too.
  using ForRows = Roles<H, Needed, std::conditional_t<ChunkedLeaf<H>, ForBusyWarps, Variant>>;
  add(Kernel::digest_tiles, build_tiles<ForParents, NoRows>);
  if constexpr (Needed.injects && !has_few_readers<R>)
    add(Kernel::injecting_tiles, build_tiles<ForParents, HashedRows>);
  if constexpr (!has_few_readers<R>) add(Kernel::row_tiles, build_tiles<ForRows, PlainLeaves<false>>);
  add(Kernel::column_tiles, build_tiles<R, PlainLeaves<true>>);
  add(Kernel::word_tiles, build_tiles<R, AnyLeaves<WordReading>>);
  if constexpr (!has_few_readers<R>) add(Kernel::line_tiles, build_tiles<R, AnyLeaves<LineReading>>);
  add(Kernel::any_tiles, build_tiles<R, AnyLeaves<AnyReading>>);
  add(Kernel::rows_ahead, hash_rows_ahead<R, false>);
  if constexpr (takes_folded_leaves<H>()) {
    add(Kernel::folded_leaves, hash_folded_leaves<R, false>);
    add(Kernel::climbing_folded_leaves, hash_folded_leaves<R, true>);
    if constexpr (ChunkedLeaf<H>) add(Kernel::folded_chunks, hash_folded_chunks<R>);
  }
  add(Kernel::summit, build_summit<R>);
  // Leaves in pieces have kernels of their own, so that other leaves do not pay for their registers.
  if constexpr (Needed.pieces) {
    add(Kernel::pieces_ahead, hash_rows_ahead<R, true>);
    add(Kernel::word_piece_tiles, build_tiles<R, AnyLeaves<WordReading, true>>);
    add(Kernel::any_piece_tiles, build_tiles<R, AnyLeaves<AnyReading, true>>);
  }
  if constexpr (Resumable<H>) {
    if constexpr (!has_few_readers<R>) add(Kernel::absorb_words, absorb_rows<R, WordReading>);
    add(Kernel::absorb_any, absorb_rows<R, AnyReading>);
  }
  if constexpr (Extendable<H>) add(Kernel::extend_rows, extend_rows<R>);
  if constexpr (ChunkedLeaf<H>) add(Kernel::long_rows, hash_long_rows<R>);
  if constexpr (H::binds_length) add(Kernel::seal, seal_trees<R>);
  return table;
}

template <class H, Features Needed>
const KernelTable& kernel_table() {
  if constexpr (HasFastDoubles<H>) {
    static const KernelTable with_doubles = fill_kernel_table<H, Needed, OnFastDoubles>(nullptr);
    static const KernelTable with_integers = fill_kernel_table<H, Needed, AsWritten>(&with_doubles);
    return with_integers;
  } else {
    static const KernelTable table = fill_kernel_table<H, Needed, AsWritten>(nullptr);
    return table;
  }
}

}  // namespace merklize::detail
