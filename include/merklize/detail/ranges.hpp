// What kind of thing a caller has passed as memory. C++17.
#pragma once

#include <type_traits>
#include <utility>

namespace merklize::detail {

template <class T>
using Bare = std::remove_cv_t<std::remove_reference_t<T>>;

/// Anything with `data()` and `size()`: a span, a std::vector, a thrust::device_vector.
template <class Range, class = void>
inline constexpr bool is_contiguous = false;
template <class Range>
inline constexpr bool is_contiguous<
    Range, std::void_t<decltype(std::declval<Range&>().data()), decltype(std::declval<Range&>().size())>> = true;

template <class Range>
using IfContiguous = std::enable_if_t<is_contiguous<Range>, int>;

template <class Range>
auto* address_of(Range& range) {
  if constexpr (std::is_pointer_v<decltype(range.data())>) {
    return range.data();
  } else {
    return range.data().get();
  }
}

template <class Range>
using ElementOf = std::remove_pointer_t<decltype(address_of(std::declval<Range&>()))>;

/// A range that does not own its elements: it has nothing to destroy, and its own constness is not theirs.
template <class Range>
constexpr bool is_view() {
  if constexpr (is_contiguous<Bare<Range>>) {
    return std::is_trivially_destructible_v<Bare<Range>> &&
           std::is_same_v<ElementOf<Bare<Range>>, ElementOf<const Bare<Range>>>;
  }
  return false;
}

/// Whether equal values of T are equal bytes. They are not if it holds pointers or padding.
template <class T>
inline constexpr bool is_plain_data =
    std::is_arithmetic_v<T> || (std::has_unique_object_representations_v<T> && !std::is_pointer_v<T> && !is_view<T>());

/// Storage that says, by a member `Untyped`, that its bytes stand for elements of any type.
template <class Range, class = void>
inline constexpr bool is_untyped = false;
template <class Range>
inline constexpr bool is_untyped<Range, std::void_t<typename Bare<Range>::Untyped>> = true;

/// `Range` is as a forwarding reference deduces it.
template <class Range>
constexpr void require_lasting() {
  static_assert(std::is_lvalue_reference_v<Range> || is_view<Range>(),
                "a view of a temporary container would dangle: give the container a name");
}

template <class T>
constexpr void require_plain_data() {
  static_assert(is_plain_data<std::remove_cv_t<T>>,
                "these elements hold pointers or padding, so their bytes are not their values: for strings, use "
                "Matrix::ragged or Stream::add_leaf");
}

}  // namespace merklize::detail
