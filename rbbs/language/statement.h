// What a sentence of the rule language says. docs/rules.md explains the words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/id.h"
#include "base/time.h"
#include "proto/objects.pb.h"

namespace throng::rbbs {

/// One thing that can be true of a person.
struct Trait {
  enum class Kind : std::uint8_t {
    // Facts, which rules switch on and off.
    sort,
    state,
    possession,
    duty,
    mood,
    relation,
    // What CROWD tells. The first four name a place.
    in,
    at,
    going_to,
    coming_from,
    doing,
    manner,
    heading,
    indoors,
    using_object,
    with,
    // Who they are.
    in_group,
    in_crowd,
    /// No sentence names this one.
    is_person,
  };

  Kind kind = Kind::state;
  /// As it was typed. A place's name stays in its double quotes.
  std::string word;
  /// What the engine knows the word by.
  std::uint32_t key = 0;

  /// Like the others here, this is for those that have been resolved, and ignores their spelling.
  bool operator==(const Trait& other) const { return kind == other.kind && key == other.key; }
  bool is_a_fact() const { return kind <= Kind::relation; }
  bool names_a_place() const { return kind >= Kind::in && kind <= Kind::coming_from; }
};

/// That all those traits hold, or that they do not all hold.
struct Claim {
  std::vector<Trait> traits;
  bool is_denied = false;

  bool operator==(const Claim&) const = default;
};

/// Whom or what a clause is about.
struct Noun {
  enum class Kind : std::uint8_t {
    none,
    /// The subject of the rule.
    it,
    /// `its friend`.
    partner,
    /// `a shopper`, which makes each in turn the subject.
    one,
    all,
    nobody,
    group,
    crowd,
    person,
    /// Anything else that can have facts, such as `the weather`, a place or an object.
    thing,
  };

  Kind kind = Kind::none;
  /// A group's, a crowd's or a thing's; or the relation that a partner has.
  std::string name;
  std::uint32_t key = 0;
  /// For `one`, `all` and `nobody`: whether they are groups or people, and what they must be like.
  bool are_groups = false;
  std::vector<Claim> qualities;
  /// For `all` and a crowd.
  double share = 1;

  bool operator==(const Noun& other) const {
    return std::tie(kind, key, are_groups, qualities, share) ==
           std::tie(other.kind, other.key, other.are_groups, other.qualities, other.share);
  }
  /// Whether it depends on whom the rule is tried for.
  bool is_bound() const { return kind == Kind::it || kind == Kind::partner; }
  /// Whether a test of it is one of how many are like that.
  bool is_collective() const {
    return (kind >= Kind::one && kind <= Kind::nobody) || kind == Kind::crowd;
  }
  bool is_named() const { return kind >= Kind::group && kind <= Kind::person; }
  /// Unset unless CROWD knows it by these words alone.
  std::optional<proto::Who> who() const {
    proto::Who who;
    if (share < 1) return std::nullopt;
    if (kind == Kind::group) who.set_group(name);
    if (kind == Kind::crowd) who.set_crowd(name);
    if (kind == Kind::person) who.set_person(key);
    if (kind == Kind::all && qualities.empty()) who.set_everybody(true);
    return who.who_case() == proto::Who::WHO_NOT_SET ? std::nullopt : std::optional(who);
  }
};

enum class Comparison : std::uint8_t { equal, at_least, at_most, more, fewer };

/// A condition that has no `and` or `or` in it.
struct Test {
  enum class Kind : std::uint8_t { claim, count, time_of_day, time_since, object };

  Kind kind = Kind::claim;
  Noun who;
  Claim claim;
  /// For a relation, and for `with`.
  Noun other;
  /// For a count, and for an object's value.
  Comparison comparison = Comparison::equal;
  proto::Datum value;
  /// A time of day runs past midnight if `until` is the earlier.
  Tick from = 0;
  Tick until = 0;
  /// An object's, and its variable.
  std::string name;
  std::string field;
  /// What the engine knows that variable by, or the count.
  std::uint32_t key = 0;
  std::string text;
};

struct Condition {
  enum class Kind : std::uint8_t { all, any, negation, test };

  /// By default, it always holds.
  Kind kind = Kind::all;
  std::vector<Condition> parts;
  /// A position in its statement's tests.
  std::size_t test = 0;

  bool operator==(const Condition&) const = default;
};

/// One action.
struct Deed {
  enum class Kind : std::uint8_t { order, command, change, fact, pick, give, meet, phone };

  Kind kind = Kind::order;
  Noun who;
  /// Whom they follow, meet, phone, go with, take from, give to or are related to.
  Noun other;
  /// The fact, or what changes hands.
  Claim claim;
  /// Its `who` and `follow` are left to be filled in. For a meeting, it has the place, if any.
  proto::Order order;
  proto::ObjectCommand command;
  proto::Change change;
  /// Whether they are to keep together from now on.
  std::optional<bool> together;
  /// What the sentence gives as the cause.
  Noun cause;

  bool is_a_walk() const { return kind == Kind::meet || order.has_go() || order.has_steer(); }
};

struct Schedule {
  std::optional<Tick> time_of_day;
  /// From when it is said, unless there is a time of day.
  Tick after = 0;
  /// Zero for once.
  Tick every = 0;
};

/// A rule; or actions, for now or for later; or a new sort.
struct Statement {
  /// A rule's, and that of the one which it comes under.
  std::string name;
  std::string parent;
  bool is_start = false;
  std::optional<Schedule> schedule;
  std::vector<Test> tests;
  Condition condition;
  double chance = 1;
  std::vector<Deed> deeds;

  /// For `a SORT is a kind of KIND`.
  std::string sort;
  std::string kind;
  /// For `forget rule`.
  std::string forgets;

  std::string text;
};

}  // namespace throng::rbbs
