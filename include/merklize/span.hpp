// A view of host memory, with the members of std::span, which C++17 lacks. The two convert to each other.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#if __cplusplus >= 202002L
#include <span>
#endif

#include "merklize/detail/ranges.hpp"

namespace merklize {

template <class T>
class Span {
  template <class Pointer>
  using IfItems = std::enable_if_t<std::is_convertible_v<std::remove_pointer_t<Pointer> (*)[], T (*)[]>, int>;

 public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using iterator = T*;
  using const_iterator = const T*;

  constexpr Span() = default;
  constexpr Span(T* data, std::size_t size) : data_(data), size_(size) {}
  template <class Item, IfItems<Item*> = 0>
  constexpr Span(Item* first, Item* last) : Span(first, static_cast<std::size_t>(last - first)) {}
#if __cplusplus >= 202002L
  template <std::contiguous_iterator Iterator, class End>
    requires(!std::is_pointer_v<Iterator> && std::is_constructible_v<std::span<T>, Iterator, End>)
  constexpr Span(Iterator first, End end) : Span(std::span<T>(first, end)) {}
#endif

  /// A temporary container can be read, but not written.
  template <
      class Range, IfItems<decltype(std::data(std::declval<Range&>()))> = 0,
      class = decltype(std::begin(std::declval<Range&>())),
      class = std::enable_if_t<std::is_const_v<T> || std::is_lvalue_reference_v<Range> || detail::is_view<Range>()>>
  constexpr Span(
      Range&& range)  // NOLINT(*-explicit-constructor, *-forwarding-reference-overload, *-missing-std-forward)
      : Span(std::data(range), std::size(range)) {}

  [[nodiscard]] constexpr T* data() const { return data_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  [[nodiscard]] constexpr T* begin() const { return data_; }
  [[nodiscard]] constexpr T* end() const { return data_ + size_; }
  [[nodiscard]] constexpr auto rbegin() const { return std::make_reverse_iterator(end()); }
  [[nodiscard]] constexpr auto rend() const { return std::make_reverse_iterator(begin()); }
  constexpr T& operator[](std::size_t index) const { return data_[index]; }
  [[nodiscard]] constexpr T& front() const { return data_[0]; }
  [[nodiscard]] constexpr T& back() const { return data_[size_ - 1]; }

  [[nodiscard]] constexpr Span first(std::size_t count) const { return {data_, count}; }
  [[nodiscard]] constexpr Span last(std::size_t count) const { return {end() - count, count}; }
  [[nodiscard]] constexpr Span subspan(std::size_t offset) const { return {data_ + offset, size_ - offset}; }
  [[nodiscard]] constexpr Span subspan(std::size_t offset, std::size_t count) const { return {data_ + offset, count}; }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace merklize

#if __cplusplus >= 202002L
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<merklize::Span<T>> = true;
#endif
