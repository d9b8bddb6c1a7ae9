#pragma once

#include <array>

#include "base/id.h"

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

/// A table with a row for each subject. A row that was never edited reads as empty.
template <class Row>
class SubjectTable {
 public:
  const Row& operator[](Subject subject) const {
    static const Row empty{};
    const std::vector<Row>& rows = rows_[static_cast<std::size_t>(subject.kind)];
    return subject.id < rows.size() ? rows[subject.id] : empty;
  }
  /// Invalidates references to other rows.
  Row& edit(Subject subject) {
    std::vector<Row>& rows = rows_[static_cast<std::size_t>(subject.kind)];
    if (subject.id >= rows.size()) rows.resize(subject.id + 1);
    return rows[subject.id];
  }
  void for_each(auto&& visit) const {
    for (std::size_t kind = 0; kind < rows_.size(); ++kind) {
      for (std::uint32_t id = 0; id < rows_[kind].size(); ++id) {
        visit(Subject{static_cast<Subject::Kind>(kind), id}, rows_[kind][id]);
      }
    }
  }

  THRONG_FIELDS(rows_);

 private:
  std::array<std::vector<Row>, 4> rows_;
};

}  // namespace throng::rbbs
