#pragma once

// A file's checksums prove only that it is as somebody wrote it. So stored values are checked by
// their type as they are read, before any code can rely on them.

#include <typeinfo>

#include "base/archive.h"
#include "base/file_formats.h"
#include "base/geometry.h"
#include "base/id.h"

namespace throng::inline base {

/// The compiler spells an enumerator by its name, and any other value as a cast, such as `(Pose)7`.
template <auto value>
constexpr bool is_enumerator() {
  const std::string_view signature = __PRETTY_FUNCTION__;
  return signature[signature.find_last_not_of("0123456789]")] != ')';
}

/// The enumerators must have their default values.
template <class Enum, int count = 0>
constexpr int count_enumerators() {
  if constexpr (is_enumerator<static_cast<Enum>(count)>()) {
    return count_enumerators<Enum, count + 1>();
  } else {
    return count;
  }
}

template <class T>
inline constexpr bool is_id = false;
template <class Tag>
inline constexpr bool is_id<Id<Tag>> = true;

/// For each type of id, one more than the highest that has been read.
class IdExtents {
 public:
  void add(const std::type_info& type, std::uint32_t id);
  std::size_t end_of(const std::type_info& type) const;

 private:
  std::vector<std::pair<const std::type_info*, std::uint32_t>> ends_;
};

/// Reads one section. It refuses a value that no enumerator has, a NaN, and a point far outside any
/// city. If a record has a `validate_fields()`, that is called as soon as the record has been read.
class SectionReader : public BasicArchiveReader<SectionReader> {
 public:
  /// With `has_flags`, each field of a record follows a flag that says whether it is present. An
  /// absent field keeps its value.
  SectionReader(const Section& section, std::string_view bytes, bool has_flags, IdExtents& ids)
      : BasicArchiveReader(bytes),
        checks_numbers_(section.is_in_city_coordinates),
        has_flags_(has_flags),
        ids_(ids) {}

  template <class T>
  void read(T& value) {
    BasicArchiveReader::read(value);
    if constexpr (std::is_enum_v<T>) {
      if (static_cast<int>(value) >= count_enumerators<T>()) refuse("has an unknown choice");
    } else if constexpr (std::is_floating_point_v<T>) {
      if (std::isnan(value) && checks_numbers_) refuse("has a value that is not a number");
    } else if constexpr (is_id<T>) {
      if (value) ids_.add(typeid(T), value.value);
    } else if constexpr (requires { value.validate_fields(); }) {
      value.validate_fields();
    }
  }
  void read(Vec2& point);
  void read(Box& box);

  void read_field(auto& field) {
    if (!has_flags_ || next<bool>()) read(field);
  }

 private:
  bool checks_numbers_;
  bool has_flags_;
  /// The corners of an empty box are infinite.
  bool is_in_box_ = false;
  IdExtents& ids_;
};

}  // namespace throng::inline base
