#pragma once

// Semantic actions for noun_grammar.h and rule_grammar.h.

#include "rbbs/language/order_meaning.h"
#include "rbbs/language/words.h"

namespace throng::rbbs::meaning {

// Nouns.

inline void mean(Of<g::Group>, Draft& d) {
  d.people.push_back({Noun::Kind::group, d.name});
}
inline void mean(Of<g::Crowd>, Draft& d) {
  d.people.push_back({Noun::Kind::crowd, d.name});
}
inline void mean(Of<g::Person>, Draft& d) {
  d.people.push_back({Noun::Kind::person, "", d.count});
}
inline void mean(Of<g::Pronoun>, Draft& d, std::string_view text) {
  d.people.push_back({Noun::Kind::it, fold(text)});
}
inline void mean(Of<g::Partner>, Draft& d) {
  d.people.push_back({Noun::Kind::partner, d.name});
}
inline void mean(Of<g::ThingName>, Draft& d, std::string_view text) {
  d.people.push_back({Noun::Kind::thing, inside_quotes(text)});
}
inline void mean(Of<g::ObjectThing>, Draft& d) {
  d.people.push_back({Noun::Kind::thing, d.things.back()});
}
inline void mean(Of<g::NewOne>, Draft& d) {
  d.people.push_back({Noun::Kind::one});
}
inline void mean(Of<g::NewAll>, Draft& d) {
  d.people.push_back({Noun::Kind::all});
}
inline void mean(Of<g::NewNobody>, Draft& d) {
  d.people.push_back({Noun::Kind::nobody});
}
inline void mean(Of<g::Groups>, Draft& d) {
  d.people.back().are_groups = true;
}
inline void mean(Of<g::SortQuality>, Draft& d) {
  d.people.back().qualities.push_back({{{Trait::Kind::sort, d.name}}});
}
inline void mean(Of<g::Aside>, Draft& d) {
  d.claims_aside.push_back(std::exchange(d.claim, {}));
}
inline void mean(Of<g::Quality>, Draft& d) {
  if (d.test.other.kind != Noun::Kind::none)
    throw InputError("what follows \"who\" cannot name somebody else; say it with \"if\"");
  d.people.back().qualities.push_back(std::exchange(d.claim, std::move(d.claims_aside.back())));
  d.claims_aside.pop_back();
}
inline void mean(Of<g::Percentage>, Draft& d) {
  d.numbers.back() /= 100;
}
inline void mean(Of<g::Fraction>, Draft& d, std::string_view text) {
  const std::string word = fold(text);
  d.numbers.push_back(word == "half"        ? 0.5
                      : word == "a third"   ? 1.0 / 3
                      : word == "a quarter" ? 0.25
                      : word == "a fifth"   ? 0.2
                                            : 0.1);
}
inline double take_share(Draft& d) {
  const double share = d.numbers.back();
  d.numbers.pop_back();
  if (share < 0 || share > 1) throw InputError("a share or a chance must be from 0% to 100%");
  return share;
}
inline void mean(Of<g::Share>, Draft& d) {
  d.people.back().share = take_share(d);
}
inline void mean(Of<g::Subject>, Draft& d) {
  d.subject = d.take_noun();
}

// Descriptions.

using enum Trait::Kind;

inline void note(Draft& d, Trait::Kind kind, std::string word = "") {
  d.claim.traits.push_back({kind, std::move(word)});
}
inline void deny(Draft& d) {
  d.claim.is_denied = !d.claim.is_denied;
}

inline void mean(Of<g::BareSite>, Draft& d, std::string_view text) {
  d.place = text;
}
inline void mean(Of<g::Words>, Draft& d, std::string_view text) {
  if (inside_quotes(text) == text) require_plain_fact(text);
  d.name = inside_quotes(text);
}
inline void mean(Of<g::Errand>, Draft& d, std::string_view text) {
  d.name = inside_quotes(text);
}
inline void mean(Of<g::Denial>, Draft& d) {
  deny(d);
}
inline void mean(Of<g::DoNot>, Draft& d) {
  deny(d);
}
inline void mean(Of<g::IsNot>, Draft& d) {
  deny(d);
}
inline void mean(Of<g::NoneOf>, Draft& d) {
  deny(d);
}
inline void mean(Of<g::OfGroup>, Draft& d) {
  note(d, in_group, d.name);
}
inline void mean(Of<g::OfCrowd>, Draft& d) {
  note(d, in_crowd, d.name);
}
inline void mean(Of<g::InPlace>, Draft& d) {
  note(d, in, std::exchange(d.place, ""));
}
inline void mean(Of<g::AtPlace>, Draft& d) {
  note(d, at, std::exchange(d.place, ""));
}
inline void mean(Of<g::Arrival>, Draft& d) {
  note(d, at, d.place);
}
inline void mean(Of<g::Entering>, Draft& d) {
  note(d, in, d.place);
}
inline void mean(Of<g::Bound>, Draft& d) {
  note(d, going_to, d.place);
}
inline void mean(Of<g::Source>, Draft& d) {
  note(d, coming_from, d.place);
}
inline void mean(Of<g::Indoors>, Draft& d) {
  note(d, indoors, "indoors");
}
inline void mean(Of<g::Outdoors>, Draft& d) {
  note(d, indoors, "outdoors");
}
inline void mean(Of<g::Bearing>, Draft& d, std::string_view text) {
  note(d, heading, fold(text));
}
inline void mean(Of<g::Manner>, Draft& d, std::string_view text) {
  note(d, manner, fold(text) == "in a hurry" ? "quickly" : fold(text));
}
inline void mean(Of<g::Walking>, Draft& d) {
  note(d, doing, "walking");
}
inline void mean(Of<g::Walks>, Draft& d) {
  note(d, doing, "walking");
}
inline void mean(Of<g::Doing>, Draft& d, std::string_view text) {
  note(d, doing, fold(text) == "waiting" ? "standing" : fold(text));
}
inline void mean(Of<g::Using>, Draft& d) {
  note(d, using_object, d.name);
}
inline void mean(Of<g::OfSort>, Draft& d) {
  note(d, sort, d.name);
}
inline void mean(Of<g::State>, Draft& d) {
  note(d, state, d.name);
}
inline void mean(Of<g::Duty>, Draft& d) {
  note(d, duty, d.name);
}
inline void mean(Of<g::Possession>, Draft& d) {
  note(d, possession, d.name);
}
inline void mean(Of<g::Picked>, Draft& d) {
  note(d, possession, d.name);
}
inline void mean(Of<g::Mood>, Draft& d) {
  note(d, mood, d.name);
}
inline void mean(Of<g::Tie>, Draft& d) {
  note(d, relation, d.name);
}
inline void mean(Of<g::Relation>, Draft& d) {
  d.test.other = d.take_noun();
}
inline void mean(Of<g::With>, Draft& d) {
  note(d, with);
  d.test.other = d.take_noun();
}

// Conditions.

inline void end_test(Draft& d, Test::Kind kind, std::string_view text) {
  d.test.kind = kind;
  d.test.text = trim(text);
  d.test.claim = d.claim;
  d.conditions.push_back({Condition::Kind::test, {}, d.statement().tests.size()});
  d.statement().tests.push_back(std::move(d.test));
  d.end_clause();
}
inline const Noun& subject_of(const Draft& d) {
  if (d.subject.kind == Noun::Kind::none)
    throw InputError(
        "it does not say whom it is about; begin with \"group G\", \"a person\" or the like");
  return d.subject;
}
/// After `a shopper`, later clauses get `it`, so that they mean the same shopper.
inline Noun take_subject(Draft& d) {
  return subject_of(d).kind == Noun::Kind::one ? std::exchange(d.subject, {Noun::Kind::it})
                                               : d.subject;
}

inline void mean(Of<g::Claiming>, Draft& d, std::string_view text) {
  d.test.who = take_subject(d);
  end_test(d, Test::Kind::claim, text);
}
inline void mean(Of<g::Comparing>, Draft& d, std::string_view text) {
  const std::string word = fold(text);
  d.is_on = true;
  d.test.comparison = word == "exactly"    ? Comparison::equal
                      : word == "at least" ? Comparison::at_least
                      : word == "at most"  ? Comparison::at_most
                      : word == "more than" || word == "over" || word == "above"
                          ? Comparison::more
                          : Comparison::fewer;
}
inline void mean(Of<g::Quantity>, Draft& d) {
  if (!d.is_on) d.test.comparison = Comparison::at_least;
  d.test.value.set_number(d.count);
}
inline void mean(Of<g::Counting>, Draft& d, std::string_view text) {
  d.test.who = d.take_noun();
  end_test(d, Test::Kind::count, text);
}
inline void span_the_day(Draft& d, Tick from, Tick until) {
  std::tie(d.test.from, d.test.until) = std::pair{from, until};
}
inline void mean(Of<g::After>, Draft& d) {
  span_the_day(d, d.times_of_day.back(), ticks_per_day);
}
inline void mean(Of<g::Before>, Draft& d) {
  span_the_day(d, 0, d.times_of_day.back());
}
inline void mean(Of<g::Between>, Draft& d) {
  span_the_day(d, d.times_of_day.front(), d.times_of_day.back());
}
inline void mean(Of<g::Exactly>, Draft& d) {
  span_the_day(d, d.times_of_day.back(), d.times_of_day.back() + 60 * ticks_per_second);
}
inline void mean(Of<g::Timing>, Draft& d, std::string_view text) {
  end_test(d, Test::Kind::time_of_day, text);
}
inline void mean(Of<g::Elapsed>, Draft& d, std::string_view text) {
  d.test.from = d.time;
  end_test(d, Test::Kind::time_since, text);
}
inline void mean(Of<g::ObjectTest>, Draft& d, std::string_view text) {
  d.test.name = d.things.back();
  d.test.field = d.things.size() > 1 ? d.things.front() : "state";
  d.test.value = d.datum;
  if (d.test.comparison != Comparison::equal && !d.datum.has_number())
    throw InputError("only numbers can be compared for size");
  end_test(d, Test::Kind::object, text);
}
inline void mean(Of<g::EventOff>, Draft& d) {
  deny(d);
}
inline void mean(Of<g::EventTest>, Draft& d, std::string_view text) {
  d.test.who = {Noun::Kind::thing, d.name};
  note(d, state, "on");
  end_test(d, Test::Kind::claim, text);
}
inline void mean(Of<g::Negation>, Draft& d) {
  d.conditions.back() = {Condition::Kind::negation, {d.conditions.back()}};
}
inline void join_conditions(Draft& d, Condition::Kind kind) {
  Condition second = std::move(d.conditions.back());
  d.conditions.pop_back();
  if (d.conditions.back().kind != kind) d.conditions.back() = {kind, {d.conditions.back()}};
  d.conditions.back().parts.push_back(std::move(second));
}
inline void mean(Of<g::AndAlso>, Draft& d) {
  join_conditions(d, Condition::Kind::all);
}
inline void mean(Of<g::OrElse>, Draft& d) {
  join_conditions(d, Condition::Kind::any);
}
inline void mean(Of<g::If>, Draft& d) {
  d.statement().condition = d.conditions.back();
}

// Actions.

inline void hand_over(Draft& d, Deed::Kind kind) {
  d.deed.kind = kind;
  d.deed.claim = {{{possession, d.things.front()}}};
}
inline void mean(Of<g::Goods>, Draft& d) {
  d.things.push_back(d.name);
}
inline void mean(Of<g::Giver>, Draft& d) {
  d.deed.other = d.take_noun();
}
inline void mean(Of<g::Pick>, Draft& d) {
  hand_over(d, Deed::Kind::pick);
}
inline void mean(Of<g::Drop>, Draft& d) {
  hand_over(d, Deed::Kind::fact);
  d.deed.claim.is_denied = true;
}
inline void mean(Of<g::Give>, Draft& d) {
  hand_over(d, Deed::Kind::give);
  d.deed.other = d.take_noun();
}
inline void mean(Of<g::Rendezvous>, Draft& d) {
  *d.order().mutable_go()->add_goals()->mutable_at() = d.spot;
}
inline void mean(Of<g::Meet>, Draft& d) {
  d.deed.kind = Deed::Kind::meet;
  d.deed.other = d.take_noun();
}
inline void mean(Of<g::Phone>, Draft& d) {
  d.deed.kind = Deed::Kind::phone;
  d.deed.other = d.take_noun();
}
inline void mean(Of<g::CarryOn>, Draft& d) {
  d.order().set_release(true);
}
inline void mean(Of<g::GoTowards>, Draft& d) {
  const float pace = d.plan.hurries() ? 1.8F : 1.3F;
  const std::string& way = d.claim.traits.back().word;
  d.order().mutable_steer()->set_east(way == "east" ? pace : way == "west" ? -pace : 0);
  d.order().mutable_steer()->set_north(way == "north" ? pace : way == "south" ? -pace : 0);
}
inline void mean(Of<g::Becoming>, Draft& d, std::string_view text) {
  if (d.claim.traits.size() != 1 || !d.claim.traits.front().is_a_fact())
    throw InputError(
        "\"{}\" can be tested, but not made so; give an order, such as \"goes to the park\"",
        trim(text));
  d.deed.kind = Deed::Kind::fact;
  d.deed.claim = d.claim;
  d.deed.other = d.test.other;
}
inline void mean(Of<g::Effect>, Draft& d) {
  d.deed.cause = take_subject(d);
  d.deed.who = d.take_noun();
}
inline void mean(Of<g::Acting>, Draft& d) {
  if (d.deed.cause.kind == Noun::Kind::none) d.deed.who = take_subject(d);
}
inline void mean(Of<g::AnyDeed>, Draft& d) {
  d.statement().deeds.push_back(std::move(d.deed));
  d.end_clause();
}
inline void mean(Of<g::AndThen>, Draft& d) {
  if (!d.statement().deeds.back().order.go().goals().empty())
    throw InputError(
        "actions do not wait for a walk to end; put what follows \"then\" in a rule under this "
        "one");
}

// Rules.

inline void mean(Of<g::Chance>, Draft& d) {
  d.statement().chance = take_share(d);
}
inline void mean(Of<g::Daily>, Draft& d) {
  d.statement().schedule = {d.times_of_day.back(), 0, ticks_per_day};
}
inline void mean(Of<g::AtTime>, Draft& d) {
  d.statement().schedule = {d.times_of_day.back()};
}
inline void mean(Of<g::Every>, Draft& d) {
  d.statement().schedule = {std::nullopt, d.time, d.time};
}
inline void mean(Of<g::Later>, Draft& d) {
  d.statement().schedule = {std::nullopt, d.time};
}
inline void mean(Of<g::Unscheduled>, Draft& d) {
  if (d.statement().schedule) throw InputError("a sentence can say only once when it is for");
}
inline void mean(Of<g::Schedule>, Draft& d) {
  d.end_clause();
}
inline void mean(Of<g::Starts>, Draft& d) {
  d.statement().is_start = true;
}
inline void mean(Of<g::Title>, Draft& d) {
  if (d.name.empty()) throw InputError("a rule's name cannot be empty");
  d.statement().name = d.name;
}
inline void mean(Of<g::Parent>, Draft& d) {
  if (d.statement().is_start) throw InputError("a start rule comes under no other");
  d.statement().parent = d.name;
}
inline void mean(Of<g::NewSort>, Draft& d) {
  d.statement().sort = d.name;
}
inline void mean(Of<g::KindOf>, Draft& d) {
  d.statement().kind = d.name;
}
inline void mean(Of<g::Forget>, Draft& d) {
  d.statement().forgets = d.name;
}
inline void mean(Of<g::Statement>, Draft& d) {
  d.sentence.verb = Sentence::Verb::statement;
}

}  // namespace throng::rbbs::meaning
