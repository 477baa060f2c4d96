// Exceptions as statuses, and the checks of a C caller's pointers.
#pragma once

#include "merklize/merklize.h"
#include "merklize/span.hpp"
#include "support/message.hpp"

namespace merklize::c {

/// Sets this thread's message.
merklize_status report(merklize_status status, std::string_view why) noexcept;
/// For the exception that is being handled.
merklize_status report_exception() noexcept;

/// `call` gives a status, or nothing for success.
template <class Call>
merklize_status guarded(const Call& call) noexcept try {
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    return report(MERKLIZE_OK, "");
  } else {
    return call();
  }
} catch (...) {
  return report_exception();
}

template <class T>
Span<T> given(T* items, std::size_t count, std::string_view what) {
  if (items == nullptr && count > 0) refuse(what, " is a null pointer");
  return {items, count};
}

template <class T>
T& given(T* item, std::string_view what) {
  return given(item, 1, what)[0];
}

}  // namespace merklize::c
