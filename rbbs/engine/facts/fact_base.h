#pragma once

#include <span>

#include "base/random.h"
#include "proto/watching.pb.h"
#include "rbbs/engine/facts/sort_hierarchy.h"
#include "rbbs/engine/facts/sorted_list.h"
#include "rbbs/engine/facts/vocabulary.h"

namespace throng::rbbs {

/// Returns whether a noun that counts or ranges over subjects means groups or people.
inline Subject::Kind kind_of(const Noun& noun) {
  return noun.are_groups ? Subject::Kind::group : Subject::Kind::person;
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

/// Returns the relation in the other direction, which is the same except for `caller` and `callee`.
inline std::uint32_t converse_of(std::uint32_t relation) {
  const bool is_a_call = relation == word::caller || relation == word::callee;
  return is_a_call ? word::caller + word::callee - relation : relation;
}

/// The facts that rules have set, and the state that CROWD and SMART OBJECT have reported. Only
/// people and things hold facts. A group has any member's facts, and is in a place if all are.
/// Somebody who has left reads as a subject without a group, members or facts.
class FactBase {
 public:
  struct Person {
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
  /// Sets the relation in both directions.
  void set(Subject subject, RelationEdge edge, bool holds);
  /// Removes what is known of who is in these places, or goes to or from them.
  void forget_places(std::span<const std::uint32_t> sorted_places);
  void forget_readings() { readings_.clear(); }
  /// Frees whoever has left and is not in `used`, with their relations. Then adds to `used` what
  /// the rest refers to, and frees the words and names that are not in it.
  void collect_garbage(References& used);

  /// Returns what may have changed since the last call. A person's change also concerns their
  /// group, and a change of a sort also concerns its ancestors.
  std::vector<Change> take_changes() { return std::exchange(changes_, {}); }
  bool has_changes() const { return !changes_.empty(); }
  /// Visits the predicate and, for a sort, each of its ancestors.
  void for_each_implied(Predicate predicate, auto&& visit) const {
    visit(predicate);
    if (predicate.kind() != Trait::Kind::sort) return;
    sorts.for_each_ancestor(predicate.key(), [&](std::uint32_t ancestor) {
      visit(Predicate::of(Trait::Kind::sort, ancestor));
    });
  }

  /// The trait must not refer to a second subject.
  bool holds(Subject subject, const Trait& trait) const;
  bool holds(Subject subject, const Claim& claim) const;
  bool is_present(Subject subject) const;
  /// Whether the subject is a person who has left the world, or a group without members.
  bool has_left(Subject subject) const;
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
  const RowTable<PersonId, Person>& people() const { return people_; }
  const RowTable<GroupId, Group>& groups() const { return groups_; }
  /// Returns an unset subject if CROWD has not reported the group, or it has been freed.
  Subject group_named(std::uint32_t name) const;
  /// Takes a name as CROWD reports it: a group's name, or `person 12`.
  Subject find(const std::string& name) const;
  std::string name_of(Subject subject) const;
  /// Returns an empty list for the city and for a thing.
  std::vector<PersonId> people_in(Subject subject) const;
  /// Returns the subject itself, followed by a person's group or a group's members.
  std::vector<Subject> overlapping(Subject subject) const;
  /// Whether the subject can be referred to. That includes every person who has left.
  bool contains(Subject subject) const;
  /// Visits, in order of id, the people or the groups that have not been freed, or else the city.
  void for_each(Subject::Kind kind, auto&& visit) const {
    const auto visit_row = [&](auto id, const auto&) { visit(Subject::of(id)); };
    if (kind == Subject::Kind::person) people_.for_each(visit_row);
    if (kind == Subject::Kind::group) groups_.for_each(visit_row);
    if (kind == Subject::Kind::city) visit(Subject());
  }

  /// `is_known` says whether a fact may name a rule as its origin.
  void validate(const std::function<bool(RuleId)>& is_known) const;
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
  void mark_changed(Subject subject, Predicate predicate) {
    changes_.push_back({subject, predicate});
  }
  /// A relation holds only while the partner is present, so presence affects the partners too.
  void mark_partners_changed(Subject subject);
  /// Visits the edges of all overlapping subjects, even those to partners who are absent.
  void for_each_edge(Subject subject, auto&& visit) const;
  bool has_own(Subject subject, Predicate predicate) const;
  void free_departed(References& used);
  void add_references(References& used) const;
  void validate_membership() const;

  Seed seed_;
  RowTable<PersonId, Person> people_;
  RowTable<GroupId, Group> groups_;
  std::map<std::uint32_t, GroupId> group_named_;
  SubjectTable<std::vector<Fact>> facts_;
  /// Each list is sorted.
  std::map<Subject, std::vector<RelationEdge>> edges_;
  std::map<std::uint32_t, Reading> readings_;
  std::vector<Change> changes_;
};

}  // namespace throng::rbbs
