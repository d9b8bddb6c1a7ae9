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

/// Decodes what an ArchiveWriter has encoded. Throws InputError rather than read beyond its bytes.
/// `Reader` derives from this class, and may hide `read` and `read_field` to add to them.
template <class Reader>
class BasicArchiveReader {
 public:
  template <class T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = take(1).front() != 0;
    } else if constexpr (Scalar<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);  // NOLINT(*-data-usage)
    } else if constexpr (Record<T>) {
      std::apply([this](auto&... fields) { (this->self().read_field(fields), ...); },
                 T::fields(value));
    } else if constexpr (Wrapper<T>) {
      self().read(T::wrapped(value));
    } else if constexpr (Converted<T>) {
      value = T::from_stored(next<decltype(value.to_stored())>());
    } else if constexpr (TupleLike<T>) {
      std::apply([this](auto&... parts) { (this->self().read(parts), ...); }, value);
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

  void read_field(auto& field) { self().read(field); }

  template <class T>
  T next() {
    T value{};
    self().read(value);
    return value;
  }

  /// Calls `read_item` `count` times. Each call must take at least a byte, which bounds the count.
  void read_items(std::uint32_t count, const auto& read_item) {
    // Only through a list can a type contain itself, so this bounds every recursion.
    constexpr int deepest = 100;
    if (count > rest_.size()) refuse("ends too early");
    if (++depth_ > deepest) refuse("is nested too deeply");
    for (; count > 0; --count) {
      read_item();
    }
    --depth_;
  }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse("ends too early");
    const std::string_view bytes(rest_.data(), count);  // NOLINT(*-data-usage)
    rest_.remove_prefix(count);
    return bytes;
  }

  std::string_view rest() const { return rest_; }

 private:
  friend Reader;

  explicit BasicArchiveReader(std::string_view bytes) : rest_(bytes) {}

  Reader& self() { return static_cast<Reader&>(*this); }

  template <std::size_t candidate = 0, class T>
  void read_alternative(T& variant, std::size_t index) {
    if constexpr (candidate == std::variant_size_v<T>) {
      refuse("is of an unknown type");
    } else if (candidate == index) {
      self().read(variant.template emplace<candidate>());
    } else {
      read_alternative<candidate + 1>(variant, index);
    }
  }

  template <class T>
  void read_container(T& container) {
    container.clear();
    read_items(next<std::uint32_t>(), [&] {
      if constexpr (MapLike<T>) {
        container.insert(next<std::pair<typename T::key_type, typename T::mapped_type>>());
      } else if constexpr (requires { container.contains(typename T::value_type()); }) {
        auto item = next<typename T::value_type>();
        // A multiset has a `key_type`. A set without one may assume that each item is new.
        if constexpr (!requires { typename T::key_type; }) {
          if (container.contains(item)) refuse("lists an item twice");
        }
        container.insert(std::move(item));
      } else {
        container.insert(container.end(), next<typename T::value_type>());
      }
    });
  }

  [[noreturn, gnu::noinline]] static void refuse(const char* fault) {
    throw InputError("stored data {}", fault);
  }

  std::string_view rest_;
  int depth_ = 0;
};

/// Trusts the values that it reads. Stored state is read by a SectionReader instead.
class ArchiveReader : public BasicArchiveReader<ArchiveReader> {
 public:
  explicit ArchiveReader(std::string_view bytes) : BasicArchiveReader(bytes) {}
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
