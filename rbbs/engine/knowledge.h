#pragma once

#include <span>

#include "base/random.h"
#include "proto/watching.pb.h"
#include "rbbs/engine/subject.h"
#include "rbbs/engine/vocabulary.h"

namespace throng::rbbs {

/// A rule keeps this when it is reworded. A statement that is carried out once has one too.
using RuleId = Id<struct RuleTag>;

/// What made something so, and when. It names no rule for what CROWD has told.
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

/// That `other` is somebody's friend, or the like.
struct Tie {
  std::uint32_t relation = 0;
  Subject other;

  friend auto operator<=>(Tie, Tie) = default;
  static auto fields(auto& self) { return std::tie(self.relation, self.other); }
};

/// What the rules know: the facts that they have made, and what CROWD and SMART OBJECT have told.
/// Only people and things have facts. A group has those that any member has, and is where all are.
class Knowledge {
 public:
  struct Person {
    /// None once they have left.
    GroupId group;
    bool is_present = false;
    PlaceId stay;
    PersonId beside;
    /// Those that their mind ties to attributes, each with whether it held when CROWD last told.
    std::vector<std::pair<std::uint32_t, bool>> moods;

    static auto fields(auto& self) {
      return std::tie(self.group, self.is_present, self.stay, self.beside, self.moods);
    }
  };

  struct Group {
    /// Unset for somebody who is alone.
    std::optional<std::uint32_t> name;
    std::optional<std::uint32_t> crowd;
    /// In order of id.
    std::vector<PersonId> members;

    static auto fields(auto& self) { return std::tie(self.name, self.crowd, self.members); }
  };

  struct Reading {
    /// A proto::Datum.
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
  /// For a group, of all its members.
  void set(Subject subject, Topic topic, bool holds, Origin origin);
  /// A relation goes both ways, and the other way from a caller is a callee.
  void set(Subject subject, Tie tie, bool holds);
  /// Each may have changed since this was last called. What changes a person may change their
  /// group.
  std::vector<Change> take_changes() { return std::exchange(changes_, {}); }
  bool has_changes() const { return !changes_.empty(); }

  /// For any trait that names nobody else.
  bool holds(Subject subject, const Trait& trait) const;
  bool holds(Subject subject, const Claim& claim) const;
  bool is_present(Subject subject) const;
  bool are_together(Subject one, Subject other) const;
  /// Also those of their group, or of its members.
  std::vector<Tie> ties_of(Subject subject) const;
  /// All who may have that one as a partner, through a relation.
  std::vector<Subject> whose_partner(Subject subject) const;
  /// In order of topic. A group has none of its own.
  std::span<const Fact> facts_of(Subject subject) const { return facts_[subject]; }
  const Reading& reading(std::uint32_t field) const;

  const Table<PersonId, Person>& people() const { return people_; }
  const Table<GroupId, Group>& groups() const { return groups_; }
  /// None unless CROWD has told of it.
  Subject group_named(std::uint32_t name) const;
  /// By what CROWD calls them: a group's name, or `person 12`.
  Subject find(const std::string& name) const;
  std::string name_of(Subject subject) const;
  /// Empty for the city and for a thing.
  std::vector<PersonId> people_in(Subject subject) const;
  /// Itself, and its group or its members.
  std::vector<Subject> overlapping(Subject subject) const;
  /// Visits all people or all groups, or else the city.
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
  /// From the rules, and so not state.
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
  /// Somebody has a friend only while that friend is there.
  void note_change_for_partners(Subject subject);
  bool has_own(Subject subject, Topic topic) const;

  Seed seed_;
  Table<PersonId, Person> people_;
  Table<GroupId, Group> groups_;
  std::map<std::uint32_t, GroupId> group_named_;
  BySubject<std::vector<Fact>> facts_;
  /// Each in order.
  std::map<Subject, std::vector<Tie>> ties_;
  std::map<std::uint32_t, Reading> readings_;
  std::vector<Change> changes_;
};

}  // namespace throng::rbbs
