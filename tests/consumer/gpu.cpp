#include <iostream>
#include <merklize/cpu.hpp>
#include <merklize/gpu.hpp>

// Without a GPU, it shows that the kernels link and that the error says why they cannot run.
int main() try {
  using namespace merklize;
  const Matrix nothing = Matrix::chunks({}, 1);
  return gpu::Tree(Scheme::counted(), nothing, cudaStreamLegacy).commitment() ==
                 cpu::Tree(Scheme::counted(), nothing).commitment()
             ? 0
             : 1;
} catch (const merklize::DeviceError& error) {
  std::cout << error.what() << '\n';
  return std::string_view(error.what()).substr(0, 6) == "no GPU" ? 0 : 1;  // NOLINT(*-starts-ends-with): C++17
}
