#pragma once

#include "base/fields.h"
#include "base/heap_optional.h"

namespace throng::inline base {

/// A value that nearly always equals its default, and then takes only the space of a pointer.
template <class T>
class SparseValue {
 public:
  const T& operator*() const { return value_ ? *value_ : default_value; }
  const T* operator->() const { return &**this; }
  /// Allocates the value if needed. References obtained earlier may still point to the default.
  T& edit() {
    if (!value_) value_ = T();
    return *value_;
  }
  /// If this returns false, the value is certain to be the default.
  bool is_edited() const { return value_.has_value(); }
  /// Restores the default, which invalidates all references to the value.
  void reset() { value_ = {}; }

  THRONG_STORED_AS(value_);

 private:
  static inline const T default_value{};

  HeapOptional<T> value_;
};

}  // namespace throng::inline base
