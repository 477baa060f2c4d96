#include <merklize/verify.hpp>

int main() {
  using namespace merklize;
  const Commitment commitment{Scheme::plain(), count_of_leaves(1), digest_of(Hash::blake3, Bytes{7})};
  const auto holds = [&](u8 leaf) {
    return static_cast<bool>(verify(commitment, {Format::plain, Hash::blake3, 1, {0}, {{leaf}}}));
  };
  return holds(7) && !holds(8) ? 0 : 1;
}
