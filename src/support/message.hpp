// Messages for people, joined from text and numbers.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "merklize/error.hpp"

namespace merklize {

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text](const auto& part) {
    if constexpr (std::is_arithmetic_v<std::remove_cvref_t<decltype(part)>>) {
      text += std::to_string(part);
    } else {
      text += std::string_view(part);
    }
  };
  (append(parts), ...);
  return text;
}

/// Throws InvalidArgument with the parts joined.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) {
  throw InvalidArgument(concat(parts...));
}

/// The `name` of each item, parted by commas.
template <class Items>
std::string names_in(const Items& items) {
  std::string names;
  for (const auto& item : items) names += concat(names.empty() ? "" : ", ", item.name);
  return names;
}

}  // namespace merklize
