#pragma once

#include <span>

#include "base/random.h"
#include "proto/watching.pb.h"
#include "rbbs/engine/subject.h"
#include "rbbs/engine/vocabulary.h"

namespace throng::rbbs {

/// Identifies a rule, even after it is reworded. A one-shot statement also gets an id.
using RuleId = Id<struct RuleTag>;

/// The rule that caused something, and when. `rule` is invalid for what CROWD has reported.
struct Origin {
  RuleId rule;
  Tick tick = 0;

  static auto fields(auto& self) { return std::tie(self.rule, self.tick); }
};

struct Fact {
  Topic topic;
  Origin origin;

  static auto fields(auto& self) { return std::tie(self.topic, self.origin); }
};

/// Says that `other` has a relation, such as friend, to the subject that holds this edge.
struct Tie {
  std::uint32_t relation = 0;
  Subject other;

  friend auto operator<=>(Tie, Tie) = default;
  static auto fields(auto& self) { return std::tie(self.relation, self.other); }
};

/// The facts that rules have set, and the state that CROWD and SMART OBJECT have reported. Only
/// people and things hold facts. A group has any member's facts, and is in a place if all are.
class Knowledge {
 public:
  struct Person {
    /// Invalid once the person has left the simulation.
    GroupId group;
    bool is_present = false;
    PlaceId stay;
    PersonId beside;
    /// The moods that the person's mind ties to attributes, each with its last reported value.
    std::vector<std::pair<std::uint32_t, bool>> moods;

    static auto fields(auto& self) {
      return std::tie(self.group, self.is_present, self.stay, self.beside, self.moods);
    }
  };

  struct Group {
    /// Unset for the implicit group of a person who is alone.
    std::optional<std::uint32_t> name;
    std::optional<std::uint32_t> crowd;
    /// In order of id.
    std::vector<PersonId> members;

    static auto fields(auto& self) { return std::tie(self.name, self.crowd, self.members); }
  };

  struct Reading {
    /// A serialised proto::Datum.
    std::string value;
    std::string absence;

    static auto fields(auto& self) { return std::tie(self.value, self.absence); }
  };

  struct Change {
    Subject subject;
    Topic topic;
  };

  explicit Knowledge(Seed seed) : seed_(seed) {}

  void take(const proto::PeopleNews& news);
  void take(const proto::ObjectNews& news);
  /// For a group, this sets the predicate on every member.
  void set(Subject subject, Topic topic, bool holds, Origin origin);
  /// Sets the relation in both directions. The converse of `caller` is `callee`.
  void set(Subject subject, Tie tie, bool holds);
  /// Returns what may have changed since the last call. A person's change also concerns their
  /// group.
  std::vector<Change> take_changes() { return std::exchange(changes_, {}); }
  bool has_changes() const { return !changes_.empty(); }

  /// The trait must not refer to a second subject.
  bool holds(Subject subject, const Trait& trait) const;
  bool holds(Subject subject, const Claim& claim) const;
  bool is_present(Subject subject) const;
  bool are_together(Subject one, Subject other) const;
  /// Includes the relations of a person's group, or of a group's members.
  std::vector<Tie> ties_of(Subject subject) const;
  /// Returns every subject that could have `subject` as its partner through a relation.
  std::vector<Subject> whose_partner(Subject subject) const;
  /// The facts are sorted by predicate. A group has none of its own.
  std::span<const Fact> facts_of(Subject subject) const { return facts_[subject]; }
  const Reading& reading(std::uint32_t field) const;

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
  /// Visits every person or every group, or for any other kind, a single subject.
  void for_each(Subject::Kind kind, auto&& visit) const {
    const std::size_t count = kind == Subject::Kind::person  ? people_.size()
                              : kind == Subject::Kind::group ? groups_.size()
                                                             : 1;
    for (std::uint32_t id = 0; id < count; ++id) {
      visit(Subject{kind, id});
    }
  }

  static auto fields(auto& self) {
    return std::tie(self.vocabulary, self.people_, self.groups_, self.group_named_, self.facts_,
                    self.ties_, self.readings_);
  }

  Vocabulary vocabulary;
  /// Derived from the rules, and therefore not saved.
  Sorts sorts;

 private:
  void take(const proto::PeopleNews::Person& news, Tick tick);
  void move(PersonId id, GroupId to);
  void give_sorts(PersonId id, const proto::PeopleNews::Person& news, Tick tick);
  std::vector<Topic> topics_in(const proto::PeopleNews::Person& news);
  void replace_observed(Subject person, std::vector<Topic> topics, Tick tick);
  void take_moods(const proto::PeopleNews::Person& news, Tick tick);
  void keep_company(PersonId id, PlaceId stay, PersonId beside);
  void set_own(Subject subject, Topic topic, bool holds, Origin origin);
  void note_change(Subject subject, Topic topic);
  /// A relation holds only while the partner is present, so presence affects the partners too.
  void note_change_for_partners(Subject subject);
  bool has_own(Subject subject, Topic topic) const;

  Seed seed_;
  Table<PersonId, Person> people_;
  Table<GroupId, Group> groups_;
  std::map<std::uint32_t, GroupId> group_named_;
  BySubject<std::vector<Fact>> facts_;
  /// Each list is sorted.
  std::map<Subject, std::vector<Tie>> ties_;
  std::map<std::uint32_t, Reading> readings_;
  std::vector<Change> changes_;
};

}  // namespace throng::rbbs
