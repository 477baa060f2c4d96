// Fills a hash's table of operations for one thread of the host.
#pragma once

#include <optional>

#include "merklize/detail/roles.hpp"
#include "merklize/detail/tables.hpp"
#include "merklize/hash/hasher.hpp"

namespace merklize::detail {

/// Reads a message that lies in one piece, after a byte 0 if it has a tag.
struct TaggedReader {
  hash::ByteReader rest;
  u32 tag_bytes;

  template <class Block>
  MERKLIZE_INLINE void operator()(Block& block, u32 bytes) {
    if (tag_bytes == 0) {
      rest(block, bytes);
      return;
    }
    Block untagged;
    rest(untagged, bytes - 1);
    block = {};
    memcpy(reinterpret_cast<u8*>(&block) + 1, &untagged, sizeof block - 1);
    tag_bytes = 0;
  }
};

template <class R>
void host_leaf(const HashFunction& function, const LeafRule& rule, ByteView leaf, u8* to) {
  const R roles(function);
  TaggedReader read{{leaf.data()}, R::features.tags ? rule.tag_bytes() : 0};
  const auto length = static_cast<u32>(read.tag_bytes + leaf.size());
  const auto digest = [&] {
    if constexpr (R::features.pieces) {
      if (rule.has_pieces()) return roles.leaf_in_pieces(rule, read, length);
    }
    return roles.leaf(read, length);
  }();
  memcpy(to, &digest, sizeof digest);
}

template <class R>
void host_node(const HashFunction& function, NodeRule rule, const u8* left, const u8* right, u8* to) {
  Array<typename R::template Digest<>, 2> children;
  memcpy(&children[0], left, R::digest_bytes);
  memcpy(&children[1], right, R::digest_bytes);
  const auto digest = R(function).node(rule, children[0], children[1]);
  memcpy(to, &digest, sizeof digest);
}

template <class R>
class OrdinaryHasher final : public MessageHasher {
  using Ordinary = typename R::Type::Ordinary;

 public:
  explicit OrdinaryHasher(const HashFunction& function) : roles_(function), hasher_(roles_.ordinary()) {}

  void update(ByteView bytes) override { hasher_.update(bytes.data(), bytes.size()); }

  void add_subtree([[maybe_unused]] const Chain& chain, [[maybe_unused]] u64 chunks) override {
    if constexpr (Ordinary::chunk_bytes > 0) hasher_.add_subtree(chain, chunks);
  }

  void write_output(Span<u8> part) override {
    if constexpr (Extendable<typename R::Type>) {
      if (output_ || part.size() != R::digest_bytes) {
        hash::squeeze(output_ ? *output_ : output_.emplace(hasher_.output()), part.data(), part.size());
        return;
      }
    }
    const auto digest = roles_.finish(hasher_.digest());
    memcpy(part.data(), &digest, sizeof digest);
  }

 private:
  R roles_;
  hash::Hasher<Ordinary> hasher_;
  std::optional<decltype(hasher_.output())> output_;
};

template <class H, Features Needed>
inline constexpr HostTable host_table = [] {
  using R = Roles<H, Needed>;
  HostTable table{host_leaf<R>, host_node<R>, H::is_canonical, nullptr, nullptr};
  if constexpr (requires { typename H::OrdinaryRoles; }) {
    if (&H::is_canonical == &H::OrdinaryRoles::is_canonical) table.is_canonical = nullptr;
  }
  if constexpr (Resumable<H>) table.saved_bytes = H::saved_bytes;
  if constexpr (OrdinaryLeaf<H> && H::binds_length) {
    table.start_message = [](const HashFunction& function) -> std::unique_ptr<MessageHasher> {
      return std::make_unique<OrdinaryHasher<R>>(function);
    };
  }
  return table;
}();

/// Whether H declares a step of the ordinary hash that it derives from, whose roles would never call that step.
template <class H, class Word = typename H::Scalar>
concept HidesAStep = OrdinaryLeaf<H> && OrdinaryNode<H> &&
                     (!std::is_base_of_v<decltype(owner_of(&H::template start<Word>)), typename H::Ordinary> ||
                      !std::is_base_of_v<decltype(owner_of(&H::template absorb<Word>)), typename H::Ordinary> ||
                      !std::is_base_of_v<decltype(owner_of(&H::template absorb_last<Word>)), typename H::Ordinary>);

template <class H>
HashFunction register_user_hash(std::string_view name, const LaneTables* lanes, const KernelTable* kernels) {
  static_assert(!HidesAStep<H>,
                "a hash that replaces `start`, `absorb` or `absorb_last` must derive from OrdinaryHash itself");
  return register_hash(table_version, describe<H>(Hash::user, name), host_table<H, user_features>, lanes, kernels);
}

}  // namespace merklize::detail
