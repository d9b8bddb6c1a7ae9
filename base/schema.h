#pragma once

// A schema is a text that describes the layout of encoded data:
//
//   u8 i32 f32 bool text   numbers of that many bits, and strings
//   [T]   ?T               a list, and an optional value
//   (A B)   <A B>          a tuple, and a variant
//   Name{a:A b:B}          a record. Elsewhere in the text, its name alone refers to it
//
// If a schema has several types in a row, the last is the data's. `#` starts a comment.

#include <deque>
#include <map>
#include <set>
#include <typeinfo>

#include "base/archive.h"

namespace throng::inline base {

class SchemaWriter {
 public:
  template <class T>
  void add() {
    if constexpr (std::is_enum_v<T>) {
      add<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
      text_ += "bool";
    } else if constexpr (Scalar<T>) {
      add_number(std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u', sizeof(T));
    } else if constexpr (Record<T>) {
      using Fields = decltype(T::fields(std::declval<T&>()));
      if (add_name(typeid(T)))
        add_parts("{}", adders(static_cast<Fields*>(nullptr)), T::field_names);
    } else if constexpr (Wrapper<T>) {
      add<std::remove_cvref_t<decltype(T::wrapped(std::declval<T&>()))>>();
    } else if constexpr (Converted<T>) {
      add<decltype(std::declval<T>().to_stored())>();
    } else if constexpr (std::is_same_v<T, std::string>) {
      text_ += "text";
    } else if constexpr (std::is_same_v<T, std::monostate>) {
      text_ += "()";
    } else if constexpr (TupleLike<T> || Variant<T>) {
      add_parts(Variant<T> ? "<>" : "()", adders(static_cast<T*>(nullptr)));
    } else if constexpr (Optional<T>) {
      text_ += '?';
      add<typename T::value_type>();
    } else {
      add_parts("[]", {&SchemaWriter::add<std::ranges::range_value_t<T>>});
    }
  }

  const std::string& text() const { return text_; }

 private:
  using Adders = std::vector<void (SchemaWriter::*)()>;

  template <template <class...> class List, class... Parts>
  static Adders adders(List<Parts...>* /*type*/) {
    return {&SchemaWriter::add<std::remove_cvref_t<Parts>>...};
  }
  template <class Part, std::size_t count>
  static Adders adders(std::array<Part, count>* /*type*/) {
    return Adders(count, &SchemaWriter::add<Part>);
  }

  void add_number(char kind, std::size_t size);
  /// Returns whether the record is new, so that its fields must follow.
  bool add_name(const std::type_info& record);
  void add_parts(std::string_view brackets, const Adders& parts, std::string_view names = {});

  std::string text_;
  std::set<std::string> records_;
};

template <class T>
const std::string& schema_of() {
  static const std::string text = [] {
    SchemaWriter writer;
    writer.add<T>();
    return writer.text();
  }();
  return text;
}

/// A parsed schema. Its functions throw InputError.
class Schema {
 public:
  struct Type {
    enum class Kind : std::uint8_t { record, number, text, list, optional, tuple, variant };

    Kind kind = Kind::record;
    /// Of a record, a number or `text`.
    std::string name;
    /// Of a number, in bytes.
    std::size_t size = 0;
    std::vector<const Type*> parts;
    /// Of a record: one for each part.
    std::vector<std::string> field_names;

    /// Reads past one value of this type, and returns its bytes.
    std::string_view skip(ArchiveReader& reader) const;
    /// Reads the count or index that a value begins with, if any, copies it to `copy` if that is
    /// given, and calls `visit` with the index in `parts` of each value inside.
    void for_each_part(ArchiveReader& reader, ArchiveWriter* copy,
                       const std::function<void(std::size_t)>& visit) const;
  };

  explicit Schema(std::string_view text);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  ~Schema() = default;

  const Type& root() const { return *root_; }
  /// Returns the type with this name, which is an empty record if the name is new.
  Type& named(const std::string& name);
  /// Reads one more type from the start of `text`, which may use this schema's records.
  const Type& parse(std::string_view& text, int depth = 0);

 private:
  std::deque<Type> types_;
  std::map<std::string, Type*> by_name_;
  const Type* root_ = nullptr;
};

/// Re-encodes data for a reader with another schema, matching the fields of records by name.
/// Returns nullopt if the data fits as it is, and otherwise bytes with SectionReader's flags.
/// Throws NewerVersion if a stored field has no match, because its value would be lost.
std::optional<std::string> match_fields(std::string_view bytes, const Schema& stored,
                                        const Schema& wanted);

}  // namespace throng::inline base
