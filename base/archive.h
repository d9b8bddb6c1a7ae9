#pragma once

// Turns plain data into bytes and back. A type describes itself once,
//
//   static auto fields(auto& self) { return std::tie(self.name, self.position); }
//
// and that description serves for saving, loading and hashing. Changing one changes the format of
// every file that holds the type, so it needs a new format version.

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/boxed.h"
#include "base/error.h"

namespace throng::inline base {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class T>
concept Described = requires(T& value) { T::fields(value); };
template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };
template <class T>
concept MapLike = requires { typename T::mapped_type; };
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>> ||
                   std::is_same_v<T, Boxed<typename T::value_type>>;

/// It has a form of its own for being stored.
template <class T>
concept Opaque = requires(const T& value) { T::from_stored(value.stored()); };

template <class T>
concept Variant = requires(T value) { value.valueless_by_exception(); };

/// Takes an archive in pieces as it is written, so that a large one is never in memory whole.
class ArchiveSink {
 public:
  virtual ~ArchiveSink() = default;

  virtual void begin_part(std::string_view name) = 0;
  virtual void begin_notes() = 0;
  virtual void add(std::string_view bytes) = 0;
};

class ArchiveWriter {
 public:
  /// It keeps all that is written, for `take`.
  ArchiveWriter() = default;
  explicit ArchiveWriter(ArchiveSink& sink) : sink_(&sink) {}

  /// Names what is written from here on, so that a difference between two runs can be placed. The
  /// name must be a literal, and is not written.
  void begin_part(std::string_view name) {
    flush();
    if (sink_ != nullptr) sink_->begin_part(name);
  }
  /// What is written from here on is saved but not hashed, since it changes no result.
  void begin_notes() {
    flush();
    if (sink_ != nullptr) sink_->begin_notes();
  }
  /// Hands the sink what it does not have yet.
  void flush() {
    if (sink_ != nullptr && size_ > 0) sink_->add({bytes_.data(), std::exchange(size_, 0)});
  }

  template <class T>
  void write(const T& value) {
    if constexpr (Scalar<T>) {
      std::memcpy(extend(sizeof value), &value, sizeof value);
    } else if constexpr (Described<T>) {
      write(T::fields(value));
    } else if constexpr (Opaque<T>) {
      write(value.stored());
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

  /// What another archive holds.
  void append(std::string_view bytes) { bytes.copy(extend(bytes.size()), bytes.size()); }

  std::string take() {
    bytes_.resize(std::exchange(size_, 0));
    return std::exchange(bytes_, {});
  }

 private:
  // The string is lengthened in strides, since a call of the library for each number is slow.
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
  ArchiveSink* sink_ = nullptr;
};

/// Throws InputError rather than read beyond its bytes.
class ArchiveReader {
 public:
  explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void read(T& value) {
    if constexpr (std::is_same_v<T, bool>) {
      value = take(1).front() != 0;
    } else if constexpr (Scalar<T>) {
      std::memcpy(&value, take(sizeof value).data(), sizeof value);  // NOLINT(*-data-usage)
    } else if constexpr (Described<T>) {
      auto fields = T::fields(value);
      read(fields);
    } else if constexpr (Opaque<T>) {
      value = T::from_stored(take(next<std::uint32_t>()));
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

 private:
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

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) refuse();
    const std::string_view bytes(rest_.data(), count);  // NOLINT(*-data-usage)
    rest_.remove_prefix(count);
    return bytes;
  }

  [[noreturn, gnu::noinline]] static void refuse() {
    throw InputError("stored data ends too early");
  }

  std::string_view rest_;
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
