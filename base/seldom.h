#pragma once

#include <tuple>

#include "base/boxed.h"

namespace throng::inline base {

/// A value that nearly always is its default, and then takes only the room of a pointer.
template <class T>
class Seldom {
 public:
  const T& operator*() const { return value_ ? *value_ : usual; }
  const T* operator->() const { return &**this; }
  /// A reference that was read before this does not follow the changes.
  T& edit() {
    if (!value_) value_ = T();
    return *value_;
  }
  /// False if it is sure to be the default.
  bool is_edited() const { return value_.has_value(); }
  /// Back to the default, which ends all references to it.
  void reset() { value_ = {}; }

  static auto fields(auto& self) { return std::tie(self.value_); }

 private:
  static inline const T usual{};

  Boxed<T> value_;
};

}  // namespace throng::inline base
