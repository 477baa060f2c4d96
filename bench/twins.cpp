#include "twins.hpp"

#include <stdexcept>

namespace merklize::bench {

void Twins::time(const Call& in_cpp, const Call& in_c, const Call& plainly) const {
  if (!are_wanted()) return;
  const Bytes expected = in_cpp();
  if (in_c() != expected) throw std::runtime_error(name_ + ": C and C++ disagree");
  if (plainly && plainly() != expected) throw std::runtime_error(name_ + ": the baseline disagrees");
  const double ms = median_ms(in_cpp);
  if (run_.wants(name_)) run_.report({name_, ms, plainly ? std::optional(median_ms(plainly)) : std::nullopt});
  if (run_.wants(name_ + "/c")) run_.report({name_ + "/c", median_ms(in_c), ms});
}

}  // namespace merklize::bench
