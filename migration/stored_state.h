#pragma once

#include <nlohmann/json.hpp>

#include "base/sections.h"

namespace throng::migration {

/// A decoded value. A record is an object, a list or a tuple is an array, an absent optional is
/// null, and a variant is an array of its index and its value.
using Json = nlohmann::json;

/// The text of all the files in `layouts_0_1/`.
std::string layouts_of_0_1();

/// Stored state while it is converted to today's layout. Types are given in the notation of
/// base/schema.h, and may name the records in `layouts_0_1/`. All functions throw InputError.
class StoredState {
 public:
  /// Gives the length of each list that 0.1 stored without one, by the name of its section.
  using ListLength =
      std::function<std::optional<std::size_t>(const StoredState&, const std::string&)>;

  /// Splits the positional data of 0.1 into sections. `layout` names a record with a field for each
  /// part of the data, in order. A field `a_b` becomes the section "a b", and a field `a_b.c`
  /// becomes the field `c` of that section.
  StoredState(
      const std::string& layout, std::string_view bytes,
      const ListLength& length = [](auto&&...) { return std::nullopt; });

  /// Takes state that is already in sections.
  explicit StoredState(const StateReader& state);

  Json read(const std::string& section) const;
  /// Adds or replaces a section.
  void write(const std::string& section, std::string_view type, const Json& value);
  void set_version(const std::string& section, std::uint32_t version) {
    sections_.at(section).version = version;
  }
  void remove(const std::string& section) { sections_.erase(section); }

  /// Converts every value of one record type, in all sections. `fields` lists the fields that are
  /// new or have a new type, as in "lane:u8 link:u32", and `convert` must set them. The fields in
  /// `removed` are dropped afterwards.
  void edit_records(const std::string& record, std::string_view fields,
                    const std::vector<std::string>& removed,
                    const std::function<void(Json&)>& convert = {});
  /// Replaces every value of one record type with a value of another type.
  void replace_records(const std::string& record, std::string_view type,
                       const std::function<Json(Json)>& convert);
  /// Decodes data that 0.1 stored inside a string.
  Json decode(std::string_view type, std::string_view bytes);

  /// Returns the sections, for a StateReader.
  std::string encode() const;

 private:
  struct StoredSection {
    const Schema::Type* type = nullptr;
    std::string bytes;
    std::uint32_t version = 1;
  };

  void replace(Schema::Type& record, Schema::Type replacement,
               const std::function<Json(Json)>& convert);

  Schema schema_;
  int edits_ = 0;
  std::map<std::string, StoredSection> sections_;
};

}  // namespace throng::migration
