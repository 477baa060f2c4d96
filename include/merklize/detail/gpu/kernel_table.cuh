// Fills a hash's table of kernels.
#pragma once

#include <new>

#include "merklize/detail/gpu/any_rows.cuh"
#include "merklize/detail/gpu/plain_rows.cuh"
#include "merklize/detail/gpu/row_kernels.cuh"
#include "merklize/detail/gpu/seal.cuh"
#include "merklize/detail/gpu/summit.cuh"

namespace merklize::detail {

template <class H>
constexpr bool has_long_nodes() {
  if constexpr (OrdinaryNode<H>) return H::Ordinary::pads && H::block_bytes <= 2 * H::digest_bytes;
  return false;
}

template <class H, Features Needed>
KernelTable fill_kernel_table() {
  using R = Roles<H, Needed>;
  static_assert(sizeof(R) <= sizeof(HashArgument) && alignof(R) <= alignof(HashArgument));
  KernelTable table{[](const HashFunction& function, HashArgument& argument) { new (&argument) R(function); },
                    {Team<R>::threads, has_long_nodes<H>()},
                    {}};
  const auto add = [&](Kernel name, auto* kernel) {
    table.kernels[static_cast<unsigned>(name)] = reinterpret_cast<const void*>(kernel);
  };
  add(Kernel::digest_tiles, build_tiles<Roles<H, Needed, ForBusyWarps>, NoRows>);
  add(Kernel::row_tiles, build_tiles<R, PlainLeaves<false>>);
  add(Kernel::column_tiles, build_tiles<R, PlainLeaves<true>>);
  add(Kernel::word_tiles, build_tiles<R, AnyLeaves<WordReading>>);
  add(Kernel::any_tiles, build_tiles<R, AnyLeaves<AnyReading>>);
  add(Kernel::summit, build_summit<R>);
  // Leaves in pieces have a kernel of their own, so that other leaves do not pay for its registers.
  if constexpr (Needed.pieces) add(Kernel::piece_tiles, build_tiles<R, AnyLeaves<AnyReading, true>>);
  if constexpr (Resumable<H>) {
    add(Kernel::absorb_words, absorb_rows<R, WordReading>);
    add(Kernel::absorb_any, absorb_rows<R, AnyReading>);
  }
  if constexpr (Extendable<H>) add(Kernel::extend_rows, extend_rows<R>);
  if constexpr (ChunkedLeaf<H>) add(Kernel::long_rows, hash_long_rows<R>);
  if constexpr (H::binds_length) add(Kernel::seal, seal_trees<R>);
  return table;
}

template <class H, Features Needed>
const KernelTable& kernel_table() {
  static const KernelTable table = fill_kernel_table<H, Needed>();
  return table;
}

}  // namespace merklize::detail
