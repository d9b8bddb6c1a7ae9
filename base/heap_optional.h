#pragma once

#include <memory>
#include <utility>

#include "base/check.h"

namespace throng::inline base {

/// An optional value stored on the heap, for large values that are usually absent.
template <class T>
class HeapOptional {
 public:
  using value_type = T;  // NOLINT(*-identifier-naming): as in std::optional

  HeapOptional() = default;
  HeapOptional(T value) : value_(std::make_unique<T>(std::move(value))) {}
  HeapOptional(const HeapOptional& other) : value_(other ? std::make_unique<T>(*other) : nullptr) {}
  HeapOptional(HeapOptional&&) noexcept = default;
  HeapOptional& operator=(HeapOptional other) noexcept {
    value_ = std::move(other.value_);
    return *this;
  }
  ~HeapOptional() = default;

  bool has_value() const { return value_ != nullptr; }
  explicit operator bool() const { return has_value(); }
  T& operator*() { return *checked(); }
  const T& operator*() const { return *checked(); }
  T* operator->() { return checked(); }
  const T* operator->() const { return checked(); }

 private:
  T* checked() const {
    THRONG_ASSERT(has_value());
    return value_.get();
  }

  std::unique_ptr<T> value_;
};

}  // namespace throng::inline base
