#pragma once

#include <array>

#include "base/id.h"

namespace throng::rbbs {

/// Whom or what a rule fires for, and what can have facts.
struct Subject {
  enum class Kind : std::uint8_t { city, person, group, thing };

  /// By default it is nobody in particular.
  Kind kind = Kind::city;
  std::uint32_t id = 0;

  static Subject of(PersonId person) { return {Kind::person, person.value}; }
  static Subject of(GroupId group) { return {Kind::group, group.value}; }
  static Subject thing(std::uint32_t word) { return {Kind::thing, word}; }

  explicit operator bool() const { return kind != Kind::city; }
  friend auto operator<=>(Subject, Subject) = default;
  static auto fields(auto& self) { return std::tie(self.kind, self.id); }
};

/// A row for each subject. One that was never edited reads as empty.
template <class Row>
class BySubject {
 public:
  const Row& operator[](Subject subject) const {
    static const Row empty{};
    const std::vector<Row>& rows = rows_[static_cast<std::size_t>(subject.kind)];
    return subject.id < rows.size() ? rows[subject.id] : empty;
  }
  /// It spoils references to other rows.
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

  static auto fields(auto& self) { return std::tie(self.rows_); }

 private:
  std::array<std::vector<Row>, 4> rows_;
};

}  // namespace throng::rbbs
