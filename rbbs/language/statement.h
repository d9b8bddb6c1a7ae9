// The syntax tree of the rule language. docs/rules.md explains the terms.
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
  /// Checkpoints store these by position, in Predicate::code, so a new kind goes last.
  enum class Kind : std::uint8_t {
    // Facts, which rules set and clear.
    sort,
    state,
    possession,
    duty,
    mood,
    relation,
    // State that CROWD reports. The first four name a place.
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
    // Membership.
    in_group,
    in_crowd,
    /// Internal: no sentence can name this kind.
    is_person,
  };

  Kind kind = Kind::state;
  /// The word as it was typed. A place's name keeps its double quotes.
  std::string word;
  /// The word's number in the Vocabulary, which Resolver sets.
  std::uint32_t key = 0;

  /// Every operator== in this file compares keys and ignores spelling, so resolve both sides first.
  bool operator==(const Trait& other) const { return kind == other.kind && key == other.key; }
  bool is_fact() const { return kind <= Kind::relation; }
  bool is_place() const { return kind >= Kind::in && kind <= Kind::coming_from; }
};

/// A conjunction of traits, which may be negated as a whole.
struct Claim {
  std::vector<Trait> traits;
  bool is_negated = false;

  bool operator==(const Claim&) const = default;
};

/// A noun phrase: the people or the thing that a clause is about.
struct Noun {
  enum class Kind : std::uint8_t {
    none,
    /// The subject of the rule.
    it,
    /// For example `its friend`.
    partner,
    /// For example `a shopper`, which makes each shopper in turn the subject.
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
  /// The name of a group, a crowd or a thing; or for a partner, the relation.
  std::string name;
  std::uint32_t key = 0;
  /// For `one`, `all` and `nobody`: whether groups or people are meant, and what they must satisfy.
  bool are_groups = false;
  std::vector<Claim> qualifiers;
  /// For `all` and `crowd`: the fraction that is meant.
  double share = 1;

  bool operator==(const Noun& other) const {
    return std::tie(kind, key, are_groups, qualifiers, share) ==
           std::tie(other.kind, other.key, other.are_groups, other.qualifiers, other.share);
  }
  /// Whether the noun's meaning depends on the rule's Binding.
  bool is_bound() const { return kind == Kind::it || kind == Kind::partner; }
  /// Whether a test of this noun is evaluated by counting subjects.
  bool is_collective() const {
    return (kind >= Kind::one && kind <= Kind::nobody) || kind == Kind::crowd;
  }
  bool is_named() const { return kind >= Kind::group && kind <= Kind::person; }
  /// Returns the noun as CROWD's address, or nullopt if only the engine can resolve it.
  std::optional<proto::Who> to_address() const {
    proto::Who who;
    if (share < 1) return std::nullopt;
    if (kind == Kind::group) who.set_group(name);
    if (kind == Kind::crowd) who.set_crowd(name);
    if (kind == Kind::person) who.set_person(key);
    if (kind == Kind::all && qualifiers.empty()) who.set_everybody(true);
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
  /// The second party of a relation or of `with`.
  Noun other;
  /// How a count or an object's field is compared, and with what.
  Comparison comparison = Comparison::equal;
  proto::Datum value;
  /// A range of times of day, which wraps if `until` is earlier. `time_since` uses only `from`.
  Tick from = 0;
  Tick until = 0;
  /// The names of the object and the field that are tested.
  std::string name;
  std::string field;
  /// The field's number in the Vocabulary or, for a collective test, the index of its tally.
  std::uint32_t key = 0;
  std::string text;
};

struct Condition {
  enum class Kind : std::uint8_t { all, any, negation, test };

  /// The default, `all` with no parts, always holds.
  Kind kind = Kind::all;
  std::vector<Condition> parts;
  /// An index into Statement::tests.
  std::size_t test = 0;

  bool operator==(const Condition&) const = default;
};

struct RuleAction {
  enum class Kind : std::uint8_t { order, command, change, fact, pick, give, meet, phone };

  Kind kind = Kind::order;
  Noun who;
  /// Whom the actors follow, meet, phone, go with, take from, give to or are related to.
  Noun other;
  /// The fact to set, or the possession that changes hands.
  Claim claim;
  /// ActionExecutor fills in `who` and `follow`. For `meet`, the order holds the place, if any.
  proto::Order order;
  proto::ObjectCommand command;
  proto::Change change;
  /// If set, the actors' flocking is switched on or off.
  std::optional<bool> together;
  /// The X of `X causes ...`.
  Noun cause;

  bool is_movement() const { return kind == Kind::meet || order.has_go() || order.has_steer(); }
};

struct Schedule {
  std::optional<Tick> time_of_day;
  /// The delay from when the statement takes effect. It is ignored if `time_of_day` is set.
  Tick after = 0;
  /// The period, or zero to fire only once.
  Tick every = 0;
};

/// A rule, a list of actions for now or later, a new sort, or a `forget`.
struct Statement {
  /// The names of the rule and of its parent. Either may be empty.
  std::string name;
  std::string parent;
  bool is_start = false;
  std::optional<Schedule> schedule;
  std::vector<Test> tests;
  Condition condition;
  double chance = 1;
  std::vector<RuleAction> actions;

  /// Set by `a SORT is a kind of BASE_SORT`.
  std::string sort;
  std::string base_sort;
  std::string rule_to_forget;

  std::string text;
  /// The file and line, such as `daily.rules:12`. It is empty for a typed statement.
  std::string source;
};

}  // namespace throng::rbbs
