#pragma once

#include <array>

#include "rbbs/engine/facts/row_table.h"

namespace throng::rbbs {

/// A person, a group, a thing or the city: what a rule fires for, or a fact is about.
struct Subject {
  /// Checkpoints store these by position.
  enum class Kind : std::uint8_t { city, person, group, thing };

  /// The default, the city, also serves as "unset".
  Kind kind = Kind::city;
  std::uint32_t id = 0;

  static Subject of(PersonId person) { return {Kind::person, person.value}; }
  static Subject of(GroupId group) { return {Kind::group, group.value}; }
  static Subject thing(std::uint32_t word) { return {Kind::thing, word}; }

  explicit operator bool() const { return kind != Kind::city; }
  friend auto operator<=>(Subject, Subject) = default;
  THRONG_FIELDS(kind, id);
};

/// A RowTable for subjects of all kinds.
template <class Row>
class SubjectTable {
 public:
  const Row& operator[](Subject subject) const { return rows_[index_of(subject)][{subject.id}]; }
  Row& edit(Subject subject) { return rows_[index_of(subject)].edit({subject.id}); }
  void erase(Subject subject) { rows_[index_of(subject)].erase({subject.id}); }
  void erase_if(auto&& is_unwanted) {
    for (std::size_t kind = 0; kind < rows_.size(); ++kind) {
      rows_[kind].erase_if(
          [&](Key id, Row& row) { return is_unwanted(subject_at(kind, id), row); });
    }
  }
  void for_each(auto&& visit) const {
    for (std::size_t kind = 0; kind < rows_.size(); ++kind) {
      rows_[kind].for_each([&](Key id, const Row& row) { visit(subject_at(kind, id), row); });
    }
  }

  void validate() const {
    for (const RowTable<Key, Row>& table : rows_) {
      table.validate();
    }
  }
  THRONG_FIELDS(rows_);

 private:
  using Key = Id<Subject>;

  static std::size_t index_of(Subject subject) { return static_cast<std::size_t>(subject.kind); }
  static Subject subject_at(std::size_t kind, Key id) {
    return {static_cast<Subject::Kind>(kind), id.value};
  }

  std::array<RowTable<Key, Row>, 4> rows_;
};

}  // namespace throng::rbbs
