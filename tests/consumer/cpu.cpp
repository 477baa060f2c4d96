#include <merklize/cpu.hpp>
#include <merklize/verify.hpp>

int main() {
  using namespace merklize;
  const Bytes data(1 << 20, 7);
  const cpu::Tree tree(Scheme::counted(), Matrix::chunks(data, 1024));
  return verify(tree.commitment(), tree.open({5})) ? 0 : 1;
}
