#pragma once

// Encodes plain data as bytes, field after field, without names. A type lists its fields with
// THRONG_FIELDS. Use this directly only for hashing, and for messages between the processes of one
// program. Whatever is stored goes into sections (base/sections.h), which add names and versions.

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/error.h"
#include "base/heap_optional.h"

namespace throng::inline base {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept Record = requires { T::field_names; };
template <class T>
concept Wrapper = requires { T::is_wrapper; };
template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };
template <class T>
concept MapLike = requires { typename T::mapped_type; };
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>> ||
                   std::is_same_v<T, HeapOptional<typename T::value_type>>;
/// A type that is converted to another for storing.
template <class T>
concept Converted = requires(const T& value) { T::from_stored(value.to_stored()); };
template <class T>
concept Variant = requires(T value) { value.valueless_by_exception(); };

class ArchiveWriter {
 public:
  /// Receives the bytes in pieces, so that a large archive is never in memory whole.
  using Sink = std::function<void(std::string_view)>;

  /// Without a sink, the writer keeps all the bytes for `take`.
  explicit ArchiveWriter(Sink sink = {}) : sink_(std::move(sink)) {}

  void flush() {
    if (sink_ && size_ > 0) sink_({bytes_.data(), std::exchange(size_, 0)});
  }

  template <class T>
  void write(const T& value) {
    if constexpr (Scalar<T>) {
      std::memcpy(extend(sizeof value), &value, sizeof value);
    } else if constexpr (Record<T>) {
      write(T::fields(value));
    } else if constexpr (Wrapper<T>) {
      write(T::wrapped(value));
    } else if constexpr (Converted<T>) {
      write(value.to_stored());
    } else if constexpr (TupleLike<T>) {
      std::apply([this](const auto&... parts) { (write(parts), ...); }, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      write(static_cast<std::uint32_t>(value.size()));
      append(value);
    } else if constexpr (Optional<T>) {
      write(value.has_value());
      if (value) write(*value);
    } else if constexpr (Variant<T>) {
      write(static_cast<std::uint8_t>(value.index()));
      std::visit([this](const auto& held) { write(held); }, value);
    } else if constexpr (!std::is_same_v<T, std::monostate>) {
      write(static_cast<std::uint32_t>(value.size()));
      for (const auto& item : value) {
        write(item);
      }
    }
  }

  /// Adds bytes that are already encoded.
  void append(std::string_view bytes) { bytes.copy(extend(bytes.size()), bytes.size()); }

  std::string take() {
    bytes_.resize(std::exchange(size_, 0));
    return std::exchange(bytes_, {});
  }

 private:
  // The string grows in large steps, because resizing it for each number is slow.
  char* extend(std::size_t count) {
    constexpr std::size_t longest_stride = 1 << 16;
    constexpr std::size_t piece_for_the_sink = 1 << 20;
    if (size_ + count > bytes_.size()) {
      if (size_ >= piece_for_the_sink) flush();
      bytes_.resize(std::max(bytes_.size(), size_ + count + std::min(size_, longest_stride)));
    }
    return bytes_.data() + std::exchange(size_, size_ + count);
  }

  std::string bytes_;
  std::size_t size_ = 0;
  Sink sink_;
};

/// Throws InputError rather than read beyond its bytes.
class ArchiveReader {
 public:
  /// With `has_flags`, each field of a record follows a flag that says whether it is present. An
  /// absent field keeps its value.
  explicit ArchiveReader(std::string_view bytes, bool has_flags = false)
      : rest_(bytes), has_flags_(has_flags) {}

  template <class T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = take(1).front() != 0;
    } else if constexpr (Scalar<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);  // NOLINT(*-data-usage)
    } else if constexpr (Record<T>) {
      std::apply([this](auto&... fields) { (read_field(fields), ...); }, T::fields(value));
    } else if constexpr (Wrapper<T>) {
      read(T::wrapped(value));
    } else if constexpr (Converted<T>) {
      value = T::from_stored(next<decltype(value.to_stored())>());
    } else if constexpr (TupleLike<T>) {
      std::apply([this](auto&... parts) { (read(parts), ...); }, value);
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(next<std::uint32_t>());
    } else if constexpr (Optional<T>) {
      value = next<bool>() ? T(next<typename T::value_type>()) : T();
    } else if constexpr (Variant<T>) {
      read_alternative(value, next<std::uint8_t>());
    } else if constexpr (!std::is_same_v<T, std::monostate>) {
      read_container(value);
    }
  }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse();
    const std::string_view bytes(rest_.data(), count);  // NOLINT(*-data-usage)
    rest_.remove_prefix(count);
    return bytes;
  }

  std::string_view rest() const { return rest_; }

 private:
  void read_field(auto& field) {
    if (!has_flags_ || next<bool>()) read(field);
  }

  template <std::size_t candidate = 0, class T>
  void read_alternative(T& variant, std::size_t index) {
    if constexpr (candidate == std::variant_size_v<T>) {
      throw InputError("stored data is of an unknown type");
    } else if (candidate == index) {
      read(variant.template emplace<candidate>());
    } else {
      read_alternative<candidate + 1>(variant, index);
    }
  }

  template <class T>
  void read_container(T& container) {
    container.clear();
    for (auto left = next<std::uint32_t>(); left > 0; --left) {
      if constexpr (MapLike<T>) {
        container.insert(next<std::pair<typename T::key_type, typename T::mapped_type>>());
      } else if constexpr (requires { container.contains(typename T::value_type()); }) {
        container.insert(next<typename T::value_type>());
      } else {
        container.insert(container.end(), next<typename T::value_type>());
      }
    }
  }

  [[noreturn, gnu::noinline]] static void refuse() {
    throw InputError("stored data ends too early");
  }

  std::string_view rest_;
  bool has_flags_;
};

std::string to_bytes(const auto& value) {
  ArchiveWriter writer;
  writer.write(value);
  return writer.take();
}

template <class T>
T from_bytes(std::string_view bytes) {
  return ArchiveReader(bytes).next<T>();
}

}  // namespace throng::inline base
