#pragma once

#include <algorithm>
#include <span>

#include "base/random.h"
#include "proto/watching.pb.h"
#include "rbbs/engine/facts/subject.h"
#include "rbbs/engine/facts/vocabulary.h"

namespace throng::rbbs {

/// Identifies a rule, even after it is reworded. A one-shot statement also gets an id.
using RuleId = Id<struct RuleTag>;

/// Returns whether a noun that counts or ranges over subjects means groups or people.
inline Subject::Kind kind_of(const Noun& noun) {
  return noun.are_groups ? Subject::Kind::group : Subject::Kind::person;
}

void sort_and_deduplicate(auto& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

/// The rule that caused something, and when. `rule` is invalid for what CROWD has reported.
struct Origin {
  RuleId rule;
  Tick tick = 0;

  bool operator==(const Origin&) const = default;
  THRONG_FIELDS(rule, tick);
};

struct Fact {
  Predicate predicate;
  Origin origin;

  THRONG_FIELDS(predicate, origin);
};

/// Says that `other` has a relation, such as friend, to the subject that holds this edge.
struct RelationEdge {
  std::uint32_t relation = 0;
  Subject other;

  friend auto operator<=>(RelationEdge, RelationEdge) = default;
  THRONG_FIELDS(relation, other);
};

/// The facts that rules have set, and the state that CROWD and SMART OBJECT have reported. Only
/// people and things hold facts. A group has any member's facts, and is in a place if all are.
class FactBase {
 public:
  struct Person {
    /// Invalid once the person has left the simulation.
    GroupId group;
    bool is_present = false;
    PlaceId stay_place;
    PersonId beside;
    /// The moods that the person's mind ties to attributes, each with its last reported value.
    std::vector<std::pair<std::uint32_t, bool>> moods;

    THRONG_FIELDS(group, is_present, stay_place, beside, moods);
  };

  struct Group {
    /// Unset for the implicit group of a person who is alone.
    std::optional<std::uint32_t> name;
    std::optional<std::uint32_t> crowd;
    /// In order of id.
    std::vector<PersonId> members;

    THRONG_FIELDS(name, crowd, members);
  };

  struct Reading {
    /// A serialised proto::Datum.
    std::string value;
    std::string missing_reason;

    THRONG_FIELDS(value, missing_reason);
  };

  struct Change {
    Subject subject;
    Predicate predicate;
  };

  explicit FactBase(Seed seed) : seed_(seed) {}

  void apply(const proto::PeopleNews& news);
  void apply(const proto::ObjectNews& news);
  /// For a group, this sets the predicate on every member.
  void set(Subject subject, Predicate predicate, bool holds, Origin origin);
  /// Sets the relation in both directions. The converse of `caller` is `callee`.
  void set(Subject subject, RelationEdge edge, bool holds);
  /// Returns what may have changed since the last call. A person's change also concerns their
  /// group.
  std::vector<Change> take_changes() { return std::exchange(changes_, {}); }
  bool has_changes() const { return !changes_.empty(); }

  /// The trait must not refer to a second subject.
  bool holds(Subject subject, const Trait& trait) const;
  bool holds(Subject subject, const Claim& claim) const;
  bool is_present(Subject subject) const;
  /// Whether the subject is present and all the claims hold for it.
  bool satisfies(const std::vector<Claim>& claims, Subject subject) const;
  bool are_together(Subject one, Subject other) const;
  /// Includes the relations of a person's group, or of a group's members.
  std::vector<RelationEdge> edges_of(Subject subject) const;
  /// Returns every subject that could have `subject` as its partner through a relation.
  std::vector<Subject> possible_partners_of(Subject subject) const;
  /// The facts are sorted by predicate. A group has none of its own.
  std::span<const Fact> facts_of(Subject subject) const { return facts_[subject]; }
  const Reading& reading(std::uint32_t field) const;

  Seed seed() const { return seed_; }
  const Table<PersonId, Person>& people() const { return people_; }
  const Table<GroupId, Group>& groups() const { return groups_; }
  /// Returns an unset subject if CROWD has not reported the group.
  Subject group_named(std::uint32_t name) const;
  /// Takes a name as CROWD reports it: a group's name, or `person 12`.
  Subject find(const std::string& name) const;
  std::string name_of(Subject subject) const;
  /// Returns an empty list for the city and for a thing.
  std::vector<PersonId> people_in(Subject subject) const;
  /// Returns the subject itself, followed by a person's group or a group's members.
  std::vector<Subject> overlapping(Subject subject) const;
  bool contains(Subject subject) const { return subject.id < count_of(subject.kind); }
  /// Visits every subject of that kind, in order of id.
  void for_each(Subject::Kind kind, auto&& visit) const {
    for (std::uint32_t id = 0, count = count_of(kind); id < count; ++id) {
      visit(Subject{kind, id});
    }
  }

  /// Facts may name as their origin the rules with ids below `rule_count`.
  void validate(std::size_t rule_count) const;
  THRONG_FIELDS(vocabulary, people_, groups_, group_named_, facts_, edges_, readings_);

  Vocabulary vocabulary;
  /// Derived from the rules, and therefore not saved.
  SortHierarchy sorts;

 private:
  void apply(const proto::PeopleNews::Person& news, Tick tick);
  void move_to_group(PersonId id, GroupId to);
  void assign_sorts(PersonId id, const proto::PeopleNews::Person& news, Tick tick);
  void replace_observed(const proto::PeopleNews::Person& news, Tick tick);
  void apply_moods(const proto::PeopleNews::Person& news, Tick tick);
  void set_proximity(PersonId id, PlaceId stay_place, PersonId beside);
  void set_own(Subject subject, Predicate predicate, bool holds, Origin origin);
  void mark_changed(Subject subject, Predicate predicate);
  /// A relation holds only while the partner is present, so presence affects the partners too.
  void mark_partners_changed(Subject subject);
  /// Visits the edges of all overlapping subjects, even those to partners who are absent.
  void for_each_edge(Subject subject, auto&& visit) const;
  std::uint32_t count_of(Subject::Kind kind) const;
  bool has_own(Subject subject, Predicate predicate) const;

  Seed seed_;
  Table<PersonId, Person> people_;
  Table<GroupId, Group> groups_;
  std::map<std::uint32_t, GroupId> group_named_;
  SubjectTable<std::vector<Fact>> facts_;
  /// Each list is sorted.
  std::map<Subject, std::vector<RelationEdge>> edges_;
  std::map<std::uint32_t, Reading> readings_;
  std::vector<Change> changes_;
};

}  // namespace throng::rbbs
