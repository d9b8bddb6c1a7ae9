#pragma once

// Semantic actions for noun_grammar.h and rule_grammar.h.

#include "rbbs/language/order_meaning.h"

namespace throng::rbbs::meaning {

inline double take_share(Draft& d) {
  const double share = take_last(d.numbers);
  if (share < 0 || share > 1) throw InputError("a share or a chance must be from 0% to 100%");
  return share;
}

using enum Trait::Kind;
using NounKind = Noun::Kind;

inline void add_trait(Draft& d, Trait::Kind kind, std::string word = "") {
  d.claim.traits.push_back({kind, std::move(word)});
}

inline void end_test(Draft& d, Test::Kind kind) {
  d.test.kind = kind;
  d.test.text = trim(d.text);
  d.test.claim = d.claim;
  d.conditions.push_back({Condition::Kind::test, {}, d.statement().tests.size()});
  d.statement().tests.push_back(std::move(d.test));
  d.end_clause();
}

/// After `a shopper`, later clauses get `it`, so that they mean the same shopper.
inline Noun take_subject(Draft& d) {
  if (d.subject.kind == NounKind::none)
    throw InputError(
        "it does not say whom it is about; begin with \"group G\", \"a person\" or the like");
  return d.subject.kind == NounKind::one ? std::exchange(d.subject, {NounKind::it}) : d.subject;
}

inline void set_time_range(Draft& d, Tick from, Tick until) {
  std::tie(d.test.from, d.test.until) = std::pair{from, until};
}

inline void join_conditions(Draft& d, Condition::Kind kind) {
  Condition second = take_last(d.conditions);
  if (d.conditions.back().kind != kind) d.conditions.back() = {kind, {d.conditions.back()}};
  d.conditions.back().parts.push_back(std::move(second));
}

inline void set_action_with_other(Draft& d, RuleAction::Kind kind) {
  d.action.kind = kind;
  d.action.other = d.take_noun();
}

inline void set_transfer(Draft& d, RuleAction::Kind kind) {
  d.action.kind = kind;
  d.action.claim = {{{possession, d.names.front()}}};
}

constexpr Meanings rule_meanings{
    // Nouns.
    [](Of<g::Group>, Draft& d) { d.nouns.push_back({NounKind::group, d.name}); },
    [](Of<g::Crowd>, Draft& d) { d.nouns.push_back({NounKind::crowd, d.name}); },
    [](Of<g::Person>, Draft& d) { d.nouns.push_back({NounKind::person, "", d.count}); },
    [](Of<g::Pronoun>, Draft& d) { d.nouns.push_back({NounKind::it, fold(d.text)}); },
    [](Of<g::Partner>, Draft& d) { d.nouns.push_back({NounKind::partner, d.name}); },
    [](Of<g::ThingName>, Draft& d) { d.nouns.push_back({NounKind::thing, strip_quotes(d.text)}); },
    [](Of<g::ObjectSubject>, Draft& d) { d.nouns.push_back({NounKind::thing, d.names.back()}); },
    [](Of<g::NewOne>, Draft& d) { d.nouns.push_back({NounKind::one}); },
    [](Of<g::NewAll>, Draft& d) { d.nouns.push_back({NounKind::all}); },
    [](Of<g::NewNobody>, Draft& d) { d.nouns.push_back({NounKind::nobody}); },
    [](Of<g::Groups>, Draft& d) { d.nouns.back().are_groups = true; },
    [](Of<g::SortQualifier>, Draft& d) { d.nouns.back().qualifiers.push_back({{{sort, d.name}}}); },
    [](Of<g::SaveClaim>, Draft& d) { d.saved_claims.push_back(std::exchange(d.claim, {})); },
    [](Of<g::Qualifier>, Draft& d) {
      if (d.test.other.kind != NounKind::none)
        throw InputError("what follows \"who\" cannot name somebody else; say it with \"if\"");
      d.nouns.back().qualifiers.push_back(std::exchange(d.claim, take_last(d.saved_claims)));
    },
    [](Of<g::Percentage>, Draft& d) { d.numbers.back() /= 100; },
    [](Of<g::Fraction>, Draft& d) {
      const std::string word = fold(d.text);
      d.numbers.push_back(word == "half"        ? 0.5
                          : word == "a third"   ? 1.0 / 3
                          : word == "a quarter" ? 0.25
                          : word == "a fifth"   ? 0.2
                                                : 0.1);
    },
    [](Of<g::Share>, Draft& d) { d.nouns.back().share = take_share(d); },
    [](Of<g::Subject>, Draft& d) { d.subject = d.take_noun(); },

    // Descriptions.
    [](Of<g::FactText>, Draft& d) {
      if (strip_quotes(d.text) == d.text) require_plain_fact(d.text);
      d.name = strip_quotes(d.text);
    },
    [](AnyOf<g::NegationWord, g::DoNot, g::IsNot, g::NoneOf, g::EventOff>, Draft& d) {
      d.claim.is_negated = !d.claim.is_negated;
    },
    [](Of<g::OfGroup>, Draft& d) { add_trait(d, in_group, d.name); },
    [](Of<g::OfCrowd>, Draft& d) { add_trait(d, in_crowd, d.name); },
    [](Of<g::InPlace>, Draft& d) { add_trait(d, in, std::exchange(d.place, "")); },
    [](Of<g::AtPlace>, Draft& d) { add_trait(d, at, std::exchange(d.place, "")); },
    [](Of<g::Arrival>, Draft& d) { add_trait(d, at, d.place); },
    [](Of<g::Entering>, Draft& d) { add_trait(d, in, d.place); },
    [](Of<g::Towards>, Draft& d) { add_trait(d, going_to, d.place); },
    [](Of<g::Source>, Draft& d) { add_trait(d, coming_from, d.place); },
    [](Of<g::Indoors>, Draft& d) { add_trait(d, indoors, "indoors"); },
    [](Of<g::Outdoors>, Draft& d) { add_trait(d, indoors, "outdoors"); },
    [](Of<g::CompassDirection>, Draft& d) { add_trait(d, heading, fold(d.text)); },
    [](Of<g::MannerAdverb>, Draft& d) {
      add_trait(d, manner, fold(d.text) == "in a hurry" ? "quickly" : fold(d.text));
    },
    [](AnyOf<g::Walking, g::Walks>, Draft& d) { add_trait(d, doing, "walking"); },
    [](Of<g::ActivityWord>, Draft& d) {
      add_trait(d, doing, fold(d.text) == "waiting" ? "standing" : fold(d.text));
    },
    [](Of<g::Using>, Draft& d) { add_trait(d, using_object, d.name); },
    [](Of<g::OfSort>, Draft& d) { add_trait(d, sort, d.name); },
    [](Of<g::State>, Draft& d) { add_trait(d, state, d.name); },
    [](Of<g::Duty>, Draft& d) { add_trait(d, duty, d.name); },
    [](AnyOf<g::Possession, g::Picked>, Draft& d) { add_trait(d, possession, d.name); },
    [](Of<g::Mood>, Draft& d) { add_trait(d, mood, d.name); },
    [](Of<g::RelationTrait>, Draft& d) { add_trait(d, relation, d.name); },
    [](Of<g::Relation>, Draft& d) { d.test.other = d.take_noun(); },
    [](Of<g::With>, Draft& d) {
      add_trait(d, with);
      d.test.other = d.take_noun();
    },

    // Conditions.
    [](Of<g::ClaimTest>, Draft& d) {
      d.test.who = take_subject(d);
      end_test(d, Test::Kind::claim);
    },
    [](Of<g::ComparisonWord>, Draft& d) {
      const std::string word = fold(d.text);
      d.is_on = true;
      d.test.comparison = word == "exactly"    ? Comparison::equal
                          : word == "at least" ? Comparison::at_least
                          : word == "at most"  ? Comparison::at_most
                          : word == "more than" || word == "over" || word == "above"
                              ? Comparison::more
                              : Comparison::fewer;
    },
    [](Of<g::Quantity>, Draft& d) {
      if (!d.is_on) d.test.comparison = Comparison::at_least;
      d.test.value.set_number(d.count);
    },
    [](Of<g::CountTest>, Draft& d) {
      d.test.who = d.take_noun();
      end_test(d, Test::Kind::count);
    },
    [](Of<g::After>, Draft& d) { set_time_range(d, d.times.back(), ticks_per_day); },
    [](Of<g::Before>, Draft& d) { set_time_range(d, 0, d.times.back()); },
    [](Of<g::Between>, Draft& d) { set_time_range(d, d.times.front(), d.times.back()); },
    [](Of<g::Exactly>, Draft& d) {
      set_time_range(d, d.times.back(), d.times.back() + 60 * ticks_per_second);
    },
    [](Of<g::TimeOfDayTest>, Draft& d) { end_test(d, Test::Kind::time_of_day); },
    [](Of<g::ElapsedTest>, Draft& d) {
      d.test.from = d.time;
      end_test(d, Test::Kind::time_since);
    },
    [](Of<g::ObjectTest>, Draft& d) {
      d.test.name = d.names.back();
      d.test.field = d.names.size() > 1 ? d.names.front() : "state";
      d.test.value = d.datum;
      if (d.test.comparison != Comparison::equal && !d.datum.has_number())
        throw InputError("only numbers can be compared for size");
      end_test(d, Test::Kind::object);
    },
    [](Of<g::EventTest>, Draft& d) {
      d.test.who = {NounKind::thing, d.name};
      add_trait(d, state, "on");
      end_test(d, Test::Kind::claim);
    },
    [](Of<g::Negation>, Draft& d) {
      d.conditions.back() = {Condition::Kind::negation, {d.conditions.back()}};
    },
    [](Of<g::AndAlso>, Draft& d) { join_conditions(d, Condition::Kind::all); },
    [](Of<g::OrElse>, Draft& d) { join_conditions(d, Condition::Kind::any); },
    [](Of<g::If>, Draft& d) { d.statement().condition = d.conditions.back(); },

    // Actions.
    [](AnyOf<g::Goods, g::RuleCalled>, Draft& d) { d.names.push_back(d.name); },
    [](Of<g::Pick>, Draft& d) { set_transfer(d, RuleAction::Kind::pick); },
    [](Of<g::Drop>, Draft& d) {
      set_transfer(d, RuleAction::Kind::fact);
      d.action.claim.is_negated = true;
    },
    [](Of<g::Give>, Draft& d) {
      set_transfer(d, RuleAction::Kind::give);
      d.action.other = d.take_noun();
    },
    [](Of<g::MeetingPlace>, Draft& d) {
      *d.order().mutable_go()->add_goals()->mutable_at() = d.spot;
    },
    [](Of<g::Meet>, Draft& d) { set_action_with_other(d, RuleAction::Kind::meet); },
    [](Of<g::Phone>, Draft& d) { set_action_with_other(d, RuleAction::Kind::phone); },
    [](Of<g::CarryOn>, Draft& d) { d.order().set_release(true); },
    [](Of<g::GoTowards>, Draft& d) {
      const float speed = d.plan.hurries() ? 1.8F : 1.3F;
      const std::string& way = d.claim.traits.back().word;
      d.order().mutable_steer()->set_east(way == "east" ? speed : way == "west" ? -speed : 0);
      d.order().mutable_steer()->set_north(way == "north" ? speed : way == "south" ? -speed : 0);
    },
    [](Of<g::SetFact>, Draft& d) {
      if (d.claim.traits.size() != 1 || !d.claim.traits.front().is_fact())
        throw InputError(
            "\"{}\" can be tested, but not made so; give an order, such as \"goes to the park\"",
            trim(d.text));
      d.action.kind = RuleAction::Kind::fact;
      d.action.claim = d.claim;
      d.action.other = d.test.other;
    },
    [](Of<g::Causes>, Draft& d) {
      d.action.cause = take_subject(d);
      d.action.who = d.take_noun();
    },
    [](Of<g::ActionClause>, Draft& d) {
      if (d.action.cause.kind == NounKind::none) d.action.who = take_subject(d);
    },
    [](Of<g::AnyAction>, Draft& d) {
      d.statement().actions.push_back(std::move(d.action));
      d.end_clause();
    },
    [](Of<g::AndThen>, Draft& d) {
      if (!d.statement().actions.back().order.go().goals().empty())
        throw InputError(
            "actions do not wait for a walk to end; put what follows \"then\" in a rule under this "
            "one");
    },

    // Rules.
    [](Of<g::Chance>, Draft& d) { d.statement().chance = take_share(d); },
    [](Of<g::Daily>, Draft& d) { d.statement().schedule = {d.times.back(), 0, ticks_per_day}; },
    [](Of<g::AtTime>, Draft& d) { d.statement().schedule = {d.times.back()}; },
    [](Of<g::Every>, Draft& d) { d.statement().schedule = {std::nullopt, d.time, d.time}; },
    [](Of<g::Later>, Draft& d) { d.statement().schedule = {std::nullopt, d.time}; },
    [](Of<g::Unscheduled>, Draft& d) {
      if (d.statement().schedule) throw InputError("a sentence can say only once when it is for");
    },
    [](Of<g::Schedule>, Draft& d) { d.end_clause(); },
    [](Of<g::StartRule>, Draft& d) { d.statement().is_start = true; },
    [](Of<g::RuleName>, Draft& d) {
      if (d.name.empty()) throw InputError("a rule's name cannot be empty");
      d.statement().name = d.name;
    },
    [](Of<g::Parent>, Draft& d) {
      if (d.statement().is_start) throw InputError("a start rule comes under no other");
      d.statement().parent = d.name;
    },
    [](Of<g::NewSort>, Draft& d) { d.statement().sort = d.name; },
    [](Of<g::KindOf>, Draft& d) { d.statement().base_sort = d.name; },
    [](Of<g::Forget>, Draft& d) { d.statement().rule_to_forget = d.name; },
    [](Of<g::Statement>, Draft& d) { d.sentence.verb = Sentence::Verb::statement; },
};

}  // namespace throng::rbbs::meaning
