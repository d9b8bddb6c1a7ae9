#pragma once

// Semantic actions for noun_grammar.h and rule_grammar.h.

#include "rbbs/language/order_meaning.h"
#include "rbbs/language/words.h"

namespace throng::rbbs::meaning {

// Nouns.

inline void interpret(Of<g::Group>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::group, d.name});
}
inline void interpret(Of<g::Crowd>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::crowd, d.name});
}
inline void interpret(Of<g::Person>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::person, "", d.count});
}
inline void interpret(Of<g::Pronoun>, SentenceDraft& d, std::string_view text) {
  d.nouns.push_back({Noun::Kind::it, fold(text)});
}
inline void interpret(Of<g::Partner>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::partner, d.name});
}
inline void interpret(Of<g::ThingName>, SentenceDraft& d, std::string_view text) {
  d.nouns.push_back({Noun::Kind::thing, strip_quotes(text)});
}
inline void interpret(Of<g::ObjectSubject>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::thing, d.names.back()});
}
inline void interpret(Of<g::NewOne>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::one});
}
inline void interpret(Of<g::NewAll>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::all});
}
inline void interpret(Of<g::NewNobody>, SentenceDraft& d) {
  d.nouns.push_back({Noun::Kind::nobody});
}
inline void interpret(Of<g::Groups>, SentenceDraft& d) {
  d.nouns.back().are_groups = true;
}
inline void interpret(Of<g::SortQualifier>, SentenceDraft& d) {
  d.nouns.back().qualifiers.push_back({{{Trait::Kind::sort, d.name}}});
}
inline void interpret(Of<g::SaveClaim>, SentenceDraft& d) {
  d.saved_claims.push_back(std::exchange(d.claim, {}));
}
inline void interpret(Of<g::Qualifier>, SentenceDraft& d) {
  if (d.test.other.kind != Noun::Kind::none)
    throw InputError("what follows \"who\" cannot name somebody else; say it with \"if\"");
  d.nouns.back().qualifiers.push_back(std::exchange(d.claim, std::move(d.saved_claims.back())));
  d.saved_claims.pop_back();
}
inline void interpret(Of<g::Percentage>, SentenceDraft& d) {
  d.numbers.back() /= 100;
}
inline void interpret(Of<g::Fraction>, SentenceDraft& d, std::string_view text) {
  const std::string word = fold(text);
  d.numbers.push_back(word == "half"        ? 0.5
                      : word == "a third"   ? 1.0 / 3
                      : word == "a quarter" ? 0.25
                      : word == "a fifth"   ? 0.2
                                            : 0.1);
}
inline double take_share(SentenceDraft& d) {
  const double share = d.numbers.back();
  d.numbers.pop_back();
  if (share < 0 || share > 1) throw InputError("a share or a chance must be from 0% to 100%");
  return share;
}
inline void interpret(Of<g::Share>, SentenceDraft& d) {
  d.nouns.back().share = take_share(d);
}
inline void interpret(Of<g::Subject>, SentenceDraft& d) {
  d.subject = d.take_noun();
}

// Descriptions.

using enum Trait::Kind;

inline void add_trait(SentenceDraft& d, Trait::Kind kind, std::string word = "") {
  d.claim.traits.push_back({kind, std::move(word)});
}
inline void negate(SentenceDraft& d) {
  d.claim.is_negated = !d.claim.is_negated;
}

inline void interpret(Of<g::BareMidClausePlace>, SentenceDraft& d, std::string_view text) {
  d.place = text;
}
inline void interpret(Of<g::FactText>, SentenceDraft& d, std::string_view text) {
  if (strip_quotes(text) == text) require_plain_fact(text);
  d.name = strip_quotes(text);
}
inline void interpret(Of<g::DutyText>, SentenceDraft& d, std::string_view text) {
  d.name = strip_quotes(text);
}
inline void interpret(Of<g::NegationWord>, SentenceDraft& d) {
  negate(d);
}
inline void interpret(Of<g::DoNot>, SentenceDraft& d) {
  negate(d);
}
inline void interpret(Of<g::IsNot>, SentenceDraft& d) {
  negate(d);
}
inline void interpret(Of<g::NoneOf>, SentenceDraft& d) {
  negate(d);
}
inline void interpret(Of<g::OfGroup>, SentenceDraft& d) {
  add_trait(d, in_group, d.name);
}
inline void interpret(Of<g::OfCrowd>, SentenceDraft& d) {
  add_trait(d, in_crowd, d.name);
}
inline void interpret(Of<g::InPlace>, SentenceDraft& d) {
  add_trait(d, in, std::exchange(d.place, ""));
}
inline void interpret(Of<g::AtPlace>, SentenceDraft& d) {
  add_trait(d, at, std::exchange(d.place, ""));
}
inline void interpret(Of<g::Arrival>, SentenceDraft& d) {
  add_trait(d, at, d.place);
}
inline void interpret(Of<g::Entering>, SentenceDraft& d) {
  add_trait(d, in, d.place);
}
inline void interpret(Of<g::Towards>, SentenceDraft& d) {
  add_trait(d, going_to, d.place);
}
inline void interpret(Of<g::Source>, SentenceDraft& d) {
  add_trait(d, coming_from, d.place);
}
inline void interpret(Of<g::Indoors>, SentenceDraft& d) {
  add_trait(d, indoors, "indoors");
}
inline void interpret(Of<g::Outdoors>, SentenceDraft& d) {
  add_trait(d, indoors, "outdoors");
}
inline void interpret(Of<g::CompassDirection>, SentenceDraft& d, std::string_view text) {
  add_trait(d, heading, fold(text));
}
inline void interpret(Of<g::MannerAdverb>, SentenceDraft& d, std::string_view text) {
  add_trait(d, manner, fold(text) == "in a hurry" ? "quickly" : fold(text));
}
inline void interpret(Of<g::Walking>, SentenceDraft& d) {
  add_trait(d, doing, "walking");
}
inline void interpret(Of<g::Walks>, SentenceDraft& d) {
  add_trait(d, doing, "walking");
}
inline void interpret(Of<g::ActivityWord>, SentenceDraft& d, std::string_view text) {
  add_trait(d, doing, fold(text) == "waiting" ? "standing" : fold(text));
}
inline void interpret(Of<g::Using>, SentenceDraft& d) {
  add_trait(d, using_object, d.name);
}
inline void interpret(Of<g::OfSort>, SentenceDraft& d) {
  add_trait(d, sort, d.name);
}
inline void interpret(Of<g::State>, SentenceDraft& d) {
  add_trait(d, state, d.name);
}
inline void interpret(Of<g::Duty>, SentenceDraft& d) {
  add_trait(d, duty, d.name);
}
inline void interpret(Of<g::Possession>, SentenceDraft& d) {
  add_trait(d, possession, d.name);
}
inline void interpret(Of<g::Picked>, SentenceDraft& d) {
  add_trait(d, possession, d.name);
}
inline void interpret(Of<g::Mood>, SentenceDraft& d) {
  add_trait(d, mood, d.name);
}
inline void interpret(Of<g::RelationTrait>, SentenceDraft& d) {
  add_trait(d, relation, d.name);
}
inline void interpret(Of<g::Relation>, SentenceDraft& d) {
  d.test.other = d.take_noun();
}
inline void interpret(Of<g::With>, SentenceDraft& d) {
  add_trait(d, with);
  d.test.other = d.take_noun();
}

// Conditions.

inline void end_test(SentenceDraft& d, Test::Kind kind, std::string_view text) {
  d.test.kind = kind;
  d.test.text = trim(text);
  d.test.claim = d.claim;
  d.conditions.push_back({Condition::Kind::test, {}, d.statement().tests.size()});
  d.statement().tests.push_back(std::move(d.test));
  d.end_clause();
}
inline const Noun& subject_of(const SentenceDraft& d) {
  if (d.subject.kind == Noun::Kind::none)
    throw InputError(
        "it does not say whom it is about; begin with \"group G\", \"a person\" or the like");
  return d.subject;
}
/// After `a shopper`, later clauses get `it`, so that they mean the same shopper.
inline Noun take_subject(SentenceDraft& d) {
  return subject_of(d).kind == Noun::Kind::one ? std::exchange(d.subject, {Noun::Kind::it})
                                               : d.subject;
}

inline void interpret(Of<g::ClaimTest>, SentenceDraft& d, std::string_view text) {
  d.test.who = take_subject(d);
  end_test(d, Test::Kind::claim, text);
}
inline void interpret(Of<g::ComparisonWord>, SentenceDraft& d, std::string_view text) {
  const std::string word = fold(text);
  d.is_on = true;
  d.test.comparison = word == "exactly"    ? Comparison::equal
                      : word == "at least" ? Comparison::at_least
                      : word == "at most"  ? Comparison::at_most
                      : word == "more than" || word == "over" || word == "above"
                          ? Comparison::more
                          : Comparison::fewer;
}
inline void interpret(Of<g::Quantity>, SentenceDraft& d) {
  if (!d.is_on) d.test.comparison = Comparison::at_least;
  d.test.value.set_number(d.count);
}
inline void interpret(Of<g::CountTest>, SentenceDraft& d, std::string_view text) {
  d.test.who = d.take_noun();
  end_test(d, Test::Kind::count, text);
}
inline void set_time_range(SentenceDraft& d, Tick from, Tick until) {
  std::tie(d.test.from, d.test.until) = std::pair{from, until};
}
inline void interpret(Of<g::After>, SentenceDraft& d) {
  set_time_range(d, d.times_of_day.back(), ticks_per_day);
}
inline void interpret(Of<g::Before>, SentenceDraft& d) {
  set_time_range(d, 0, d.times_of_day.back());
}
inline void interpret(Of<g::Between>, SentenceDraft& d) {
  set_time_range(d, d.times_of_day.front(), d.times_of_day.back());
}
inline void interpret(Of<g::Exactly>, SentenceDraft& d) {
  set_time_range(d, d.times_of_day.back(), d.times_of_day.back() + 60 * ticks_per_second);
}
inline void interpret(Of<g::TimeOfDayTest>, SentenceDraft& d, std::string_view text) {
  end_test(d, Test::Kind::time_of_day, text);
}
inline void interpret(Of<g::ElapsedTest>, SentenceDraft& d, std::string_view text) {
  d.test.from = d.time;
  end_test(d, Test::Kind::time_since, text);
}
inline void interpret(Of<g::ObjectTest>, SentenceDraft& d, std::string_view text) {
  d.test.name = d.names.back();
  d.test.field = d.names.size() > 1 ? d.names.front() : "state";
  d.test.value = d.datum;
  if (d.test.comparison != Comparison::equal && !d.datum.has_number())
    throw InputError("only numbers can be compared for size");
  end_test(d, Test::Kind::object, text);
}
inline void interpret(Of<g::EventOff>, SentenceDraft& d) {
  negate(d);
}
inline void interpret(Of<g::EventTest>, SentenceDraft& d, std::string_view text) {
  d.test.who = {Noun::Kind::thing, d.name};
  add_trait(d, state, "on");
  end_test(d, Test::Kind::claim, text);
}
inline void interpret(Of<g::Negation>, SentenceDraft& d) {
  d.conditions.back() = {Condition::Kind::negation, {d.conditions.back()}};
}
inline void join_conditions(SentenceDraft& d, Condition::Kind kind) {
  Condition second = std::move(d.conditions.back());
  d.conditions.pop_back();
  if (d.conditions.back().kind != kind) d.conditions.back() = {kind, {d.conditions.back()}};
  d.conditions.back().parts.push_back(std::move(second));
}
inline void interpret(Of<g::AndAlso>, SentenceDraft& d) {
  join_conditions(d, Condition::Kind::all);
}
inline void interpret(Of<g::OrElse>, SentenceDraft& d) {
  join_conditions(d, Condition::Kind::any);
}
inline void interpret(Of<g::If>, SentenceDraft& d) {
  d.statement().condition = d.conditions.back();
}

// Actions.

inline void set_transfer(SentenceDraft& d, RuleAction::Kind kind) {
  d.action.kind = kind;
  d.action.claim = {{{possession, d.names.front()}}};
}
inline void interpret(Of<g::Goods>, SentenceDraft& d) {
  d.names.push_back(d.name);
}
inline void interpret(Of<g::Giver>, SentenceDraft& d) {
  d.action.other = d.take_noun();
}
inline void interpret(Of<g::Pick>, SentenceDraft& d) {
  set_transfer(d, RuleAction::Kind::pick);
}
inline void interpret(Of<g::Drop>, SentenceDraft& d) {
  set_transfer(d, RuleAction::Kind::fact);
  d.action.claim.is_negated = true;
}
inline void interpret(Of<g::Give>, SentenceDraft& d) {
  set_transfer(d, RuleAction::Kind::give);
  d.action.other = d.take_noun();
}
inline void interpret(Of<g::MeetingPlace>, SentenceDraft& d) {
  *d.order().mutable_go()->add_goals()->mutable_at() = d.spot;
}
inline void interpret(Of<g::Meet>, SentenceDraft& d) {
  d.action.kind = RuleAction::Kind::meet;
  d.action.other = d.take_noun();
}
inline void interpret(Of<g::Phone>, SentenceDraft& d) {
  d.action.kind = RuleAction::Kind::phone;
  d.action.other = d.take_noun();
}
inline void interpret(Of<g::CarryOn>, SentenceDraft& d) {
  d.order().set_release(true);
}
inline void interpret(Of<g::GoTowards>, SentenceDraft& d) {
  const float speed = d.plan.hurries() ? 1.8F : 1.3F;
  const std::string& direction = d.claim.traits.back().word;
  d.order().mutable_steer()->set_east(direction == "east"   ? speed
                                      : direction == "west" ? -speed
                                                            : 0);
  d.order().mutable_steer()->set_north(direction == "north"   ? speed
                                       : direction == "south" ? -speed
                                                              : 0);
}
inline void interpret(Of<g::SetFact>, SentenceDraft& d, std::string_view text) {
  if (d.claim.traits.size() != 1 || !d.claim.traits.front().is_fact())
    throw InputError(
        "\"{}\" can be tested, but not made so; give an order, such as \"goes to the park\"",
        trim(text));
  d.action.kind = RuleAction::Kind::fact;
  d.action.claim = d.claim;
  d.action.other = d.test.other;
}
inline void interpret(Of<g::Causes>, SentenceDraft& d) {
  d.action.cause = take_subject(d);
  d.action.who = d.take_noun();
}
inline void interpret(Of<g::ActionClause>, SentenceDraft& d) {
  if (d.action.cause.kind == Noun::Kind::none) d.action.who = take_subject(d);
}
inline void interpret(Of<g::AnyAction>, SentenceDraft& d) {
  d.statement().actions.push_back(std::move(d.action));
  d.end_clause();
}
inline void interpret(Of<g::AndThen>, SentenceDraft& d) {
  if (!d.statement().actions.back().order.go().goals().empty())
    throw InputError(
        "actions do not wait for a walk to end; put what follows \"then\" in a rule under this "
        "one");
}

// Rules.

inline void interpret(Of<g::Chance>, SentenceDraft& d) {
  d.statement().chance = take_share(d);
}
inline void interpret(Of<g::Daily>, SentenceDraft& d) {
  d.statement().schedule = {d.times_of_day.back(), 0, ticks_per_day};
}
inline void interpret(Of<g::AtTime>, SentenceDraft& d) {
  d.statement().schedule = {d.times_of_day.back()};
}
inline void interpret(Of<g::Every>, SentenceDraft& d) {
  d.statement().schedule = {std::nullopt, d.time, d.time};
}
inline void interpret(Of<g::Later>, SentenceDraft& d) {
  d.statement().schedule = {std::nullopt, d.time};
}
inline void interpret(Of<g::Unscheduled>, SentenceDraft& d) {
  if (d.statement().schedule) throw InputError("a sentence can say only once when it is for");
}
inline void interpret(Of<g::Schedule>, SentenceDraft& d) {
  d.end_clause();
}
inline void interpret(Of<g::StartRule>, SentenceDraft& d) {
  d.statement().is_start = true;
}
inline void interpret(Of<g::RuleName>, SentenceDraft& d) {
  if (d.name.empty()) throw InputError("a rule's name cannot be empty");
  d.statement().name = d.name;
}
inline void interpret(Of<g::Parent>, SentenceDraft& d) {
  if (d.statement().is_start) throw InputError("a start rule comes under no other");
  d.statement().parent = d.name;
}
inline void interpret(Of<g::NewSort>, SentenceDraft& d) {
  d.statement().sort = d.name;
}
inline void interpret(Of<g::KindOf>, SentenceDraft& d) {
  d.statement().base_sort = d.name;
}
inline void interpret(Of<g::Forget>, SentenceDraft& d) {
  d.statement().rule_to_forget = d.name;
}
inline void interpret(Of<g::Statement>, SentenceDraft& d) {
  d.sentence.verb = Sentence::Verb::statement;
}

}  // namespace throng::rbbs::meaning
