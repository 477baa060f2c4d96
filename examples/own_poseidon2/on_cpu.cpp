#include <merklize/cpu_make_hash.hpp>

#include "commit.hpp"
#include "table.hpp"

int main() try {
  return commit_with(merklize::cpu::make_hash<OwnPoseidon2>("own-poseidon2"), merklize::cpu::device()) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
