#pragma once

#include <unordered_set>

#include "rbbs/engine/facts/subject.h"

namespace throng::rbbs {

/// Identifies a rule, even after it is reworded. A one-shot statement also gets an id. Random
/// numbers are drawn from these ids, so none is used twice.
using RuleId = Id<struct RuleTag>;

/// The number of something that RBBS keeps only while it is referred to.
struct Reference {
  enum class Kind : std::uint8_t { word, name, place, field, person, group, rule };

  Kind kind = Kind::word;
  std::uint32_t number = 0;

  static Reference to(RuleId rule) { return {Kind::rule, rule.value}; }
  /// The subject must be set. A thing is kept as its word.
  static Reference to(Subject subject) {
    if (subject.kind == Subject::Kind::thing) return {Kind::word, subject.id};
    return {subject.kind == Subject::Kind::group ? Kind::group : Kind::person, subject.id};
  }
};

/// What has been marked as in use, during one collection of garbage.
class References {
 public:
  void add(Reference reference) { codes_.insert(code_of(reference)); }
  /// These two ignore an invalid id and an unset subject.
  void add(RuleId rule) {
    if (rule) add(Reference::to(rule));
  }
  void add(Subject subject) {
    if (subject) add(Reference::to(subject));
  }
  bool contains(Reference reference) const { return codes_.contains(code_of(reference)); }

 private:
  static std::uint64_t code_of(Reference reference) {
    return static_cast<std::uint64_t>(reference.kind) << 32 | reference.number;
  }

  std::unordered_set<std::uint64_t> codes_;
};

}  // namespace throng::rbbs
