#include "rbbs/engine/rules/resolver.h"

#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "rbbs/language/words.h"

namespace throng::rbbs {
namespace {

using NounKind = Noun::Kind;
using TraitKind = Trait::Kind;

/// In `it is raining`, `it` does not refer to the subject.
bool is_about_the_weather(const Claim& claim) {
  constexpr auto weathers = std::to_array<std::string_view>(
      {"raining", "snowing", "rainy", "sunny", "cloudy", "windy", "foggy", "dark"});
  return claim.traits.size() == 1 && claim.traits.front().kind == TraitKind::state &&
         std::ranges::count(weathers, fold(claim.traits.front().word)) > 0;
}

/// Gives a bare `The alarm causes ...` its implied condition, `the alarm is on`.
void add_implied_condition(Rule& rule) {
  if (!rule.tests.empty() || rule.schedule || rule.parent_index ||
      rule.actions.front().cause.kind != NounKind::thing)
    return;
  const Noun& cause = rule.actions.front().cause;
  rule.tests.push_back({.who = cause,
                        .claim = {{{TraitKind::state, "on"}}},
                        .text = fmt::format("the {} is on", cause.name)});
  rule.condition = {Condition::Kind::test};
}

/// A pronoun always means the subject, so `he` or `she` is refused if a test names someone else.
void require_clear_pronouns(const Rule& rule) {
  const auto is_another = [](const Test& test) { return test.who.kind == NounKind::one; };
  for (const RuleAction& action : rule.actions) {
    if ((action.who.name == "he" || action.who.name == "she") && action.who.kind == NounKind::it &&
        std::ranges::any_of(rule.tests, is_another))
      throw InputError(
          "it is not clear who \"{}\" is; begin with whom the rule is about, and say \"it\"",
          action.who.name);
  }
}

void require_one_movement_each(const Rule& rule) {
  for (auto action = rule.actions.begin(); action != rule.actions.end(); ++action) {
    const auto is_cancelled = [&](const RuleAction& earlier) {
      return earlier.is_movement() && earlier.who == action->who && earlier.who.share == 1;
    };
    if (action->is_movement() && std::any_of(rule.actions.begin(), action, is_cancelled))
      throw InputError(
          "the second order would cancel the first at once; join them with \"then\", as in \"goes "
          "to the cafe, then to the museum\"");
  }
}

std::string hint_for(const std::string& typed, auto&& known, const Vocabulary& vocabulary) {
  NearMatch match(typed);
  for (const std::uint32_t number : known) {
    match.consider(vocabulary.words().spelling(number));
  }
  return match.hint();
}

void update_antecedent(const Noun& noun, Rule& rule) {
  const bool is_people = noun.is_named() || noun.kind == NounKind::all;
  const bool has_people =
      rule.antecedent.kind != NounKind::none && rule.antecedent.kind != NounKind::thing;
  if (is_people || (noun.kind == NounKind::thing && !has_people)) rule.antecedent = noun;
}

}  // namespace

Rule Resolver::resolve(const Statement& statement, const Rule* parent) {
  Rule rule{statement};
  if (parent != nullptr) {
    rule.parent_index = 0;
    rule.scope = parent->scope;
    rule.antecedent = parent->antecedent;
    rule.relation = parent->relation;
    rule.subject_aliases = parent->subject_aliases;
  }
  add_implied_condition(rule);
  find_subject(rule);
  require_clear_pronouns(rule);
  // In `group G goes home if it is tired`, tests are resolved first, so note the name beforehand.
  if (rule.antecedent.kind == NounKind::none && rule.actions.front().who.kind != NounKind::thing &&
      std::ranges::none_of(rule.tests, [](const Test& test) { return test.who.is_named(); })) {
    Noun first = rule.actions.front().who;
    if (first.is_named()) resolve(first, rule);
    update_antecedent(first.is_named() ? first : Noun(), rule);
  }
  for (Test& test : rule.tests) {
    resolve(test, rule);
  }
  for (RuleAction& action : rule.actions) {
    resolve(action, rule);
  }
  require_one_movement_each(rule);
  if (rule.is_triggered_by_change() && rule.tests.empty() && rule.scope == Subject::Kind::city)
    rule.schedule = Schedule();
  rule.references = std::exchange(references_, {});
  return rule;
}

// The first phrase like `a shopper` defines the subject. A repeat of that phrase means `it`.
void Resolver::find_subject(Rule& rule) {
  std::optional<Noun> first;
  const auto consider = [&](Noun& noun) {
    if (noun.kind != NounKind::one) return;
    resolve_qualifiers(noun);
    if (!first) first = noun;
    if (noun.are_groups == first->are_groups && noun.qualifiers == first->qualifiers)
      noun = {NounKind::it};
  };
  std::ranges::for_each(rule.tests, consider, &Test::who);
  std::ranges::for_each(rule.actions, consider, &RuleAction::cause);
  std::ranges::for_each(rule.actions, consider, &RuleAction::who);
  if (!first) return;
  if (rule.parent_index && rule.scope != kind_of(*first))
    throw InputError(
        "a rule is about the same {} as the rule above it; say \"it\", or count with \"at least 1 "
        "person\"",
        rule.scope == Subject::Kind::group    ? "group"
        : rule.scope == Subject::Kind::person ? "person"
                                              : "people");
  rule.scope = kind_of(*first);
  rule.qualifiers = first->qualifiers;
  rule.subject_aliases.insert(first->are_groups ? word::group : word::person);
  for (const Claim& claim : rule.qualifiers) {
    if (claim.traits.front().kind == TraitKind::sort && !claim.is_negated)
      rule.subject_aliases.insert(claim.traits.front().key);
  }
}

void Resolver::resolve_qualifiers(Noun& noun) {
  for (Claim& claim : noun.qualifiers) {
    resolve(claim, false);
  }
}

void Resolver::resolve(Noun& noun, Rule& rule) {
  resolve_qualifiers(noun);
  switch (noun.kind) {
    case NounKind::group:
    case NounKind::crowd: noun.key = use_name(noun.name); return;
    case NounKind::person: use(Reference::Kind::person, noun.key); return;
    case NounKind::thing: return resolve_definite(noun, rule);
    case NounKind::partner: return resolve_partner(noun, rule);
    case NounKind::it:
      if (rule.scope != Subject::Kind::city) return;
      if (rule.antecedent.kind == NounKind::none)
        throw InputError(
            "it does not say who \"it\" is; name somebody first, or indent it under a rule that "
            "has a name");
      noun = rule.antecedent;
      return;
    default: return;
  }
}

void Resolver::resolve_definite(Noun& noun, Rule& rule) {
  noun.key = use_word(noun.name);
  if (rule.subject_aliases.contains(noun.key) ||
      (noun.key == word::group && rule.antecedent.kind == NounKind::group)) {
    noun = {NounKind::it};
    resolve(noun, rule);
  } else if (glossary_.relations.contains(noun.key) ||
             (noun.key == word::group && rule.scope == Subject::Kind::person)) {
    noun.kind = NounKind::partner;
    resolve_partner(noun, rule);
  } else if (glossary_.sorts.contains(noun.key) || noun.key == word::group) {
    if (stem_of(noun.name) == fold(noun.name))
      throw InputError(
          "it does not say which {0} is meant; begin with \"a {0}\", or say \"every {0}\"",
          noun.name);
    Noun all{.kind = NounKind::all, .are_groups = noun.key == word::group};
    if (!all.are_groups) all.qualifiers = {{{{TraitKind::sort, noun.name, noun.key}}}};
    noun = std::move(all);
  }
}

void Resolver::resolve_partner(Noun& noun, Rule& rule) {
  noun.key = use_word(noun.name);
  if (rule.scope == Subject::Kind::city && rule.antecedent.kind != NounKind::group &&
      rule.antecedent.kind != NounKind::person)
    throw InputError("it does not say whose {} is meant; name a group or a person first",
                     noun.name);
  if (noun.key == word::group) return;
  if (!rule.relation) rule.relation = noun.key;
  if (glossary_.relations.contains(noun.key)) return;
  // An unknown word may be a relation that is set later, but a near match is taken for a typo.
  // Every rule may get here, so each compares with a bounded number of relations.
  constexpr int max_compared = 100;
  const std::string hint =
      hint_for(noun.name, glossary_.relations | std::views::take(max_compared), vocabulary_);
  if (!hint.empty()) throw InputError("there is no relation \"{}\"{}", noun.name, hint);
}

std::uint32_t Resolver::require_sort(const std::string& name) {
  const std::uint32_t key = use_word(name);
  if (glossary_.sorts.contains(key)) return key;
  std::string hint = hint_for(name, glossary_.sorts.all(), vocabulary_);
  if (hint.empty()) hint = fmt::format("; first say \"a {} is a kind of person\"", stem_of(name));
  throw InputError("there is no sort \"{}\"{}", name, hint);
}

void Resolver::resolve(Claim& claim, bool is_about_thing) {
  for (Trait& trait : claim.traits) {
    if (is_about_thing && trait.kind == TraitKind::sort) trait.kind = TraitKind::state;
    if (is_about_thing && !trait.is_fact())
      throw InputError("only people can be somewhere or do something");
    if (trait.is_place()) {
      check_place(trait.word);
      trait.key = use(Reference::Kind::place, vocabulary_.place(trait.word));
    } else if (trait.kind == TraitKind::in_group || trait.kind == TraitKind::in_crowd) {
      trait.key = use_name(trait.word);
    } else if (trait.kind == TraitKind::sort) {
      trait.key = require_sort(trait.word);
    } else if (trait.kind == TraitKind::state && fold(trait.word) == "off") {
      trait = {TraitKind::state, "on", word::on};
      claim.is_negated = !claim.is_negated;
    } else if (trait.kind != TraitKind::with) {
      trait.key = use_word(trait.word);
    }
    if (is_about_thing) continue;
    if (trait.kind == TraitKind::state && glossary_.sorts.contains(trait.key))
      trait.kind = TraitKind::sort;
    if (trait.kind == TraitKind::possession && glossary_.relations.contains(trait.key))
      trait.kind = TraitKind::relation;
  }
}

void Resolver::resolve(Test& test, Rule& rule) {
  if (test.kind == Test::Kind::object)
    test.key = use(Reference::Kind::field, vocabulary_.field(test.name, test.field));
  if (test.who.kind == NounKind::it && is_about_the_weather(test.claim))
    test.who = {NounKind::thing, "weather"};
  resolve(test.who, rule);
  resolve(test.other, rule);
  resolve(test.claim, test.who.kind == NounKind::thing);
  if (test.other.kind != NounKind::none && test.who.is_collective())
    throw InputError(
        "\"{}\" can be asked only of one person or group; begin with \"a person\" or \"a group\"",
        test.text);
  if (test.kind != Test::Kind::count) return update_antecedent(test.who, rule);
  Noun counted = test.who;
  if (!test.claim.traits.empty()) counted.qualifiers.push_back(test.claim);
  update_antecedent(counted, rule);
}

void Resolver::resolve(RuleAction& action, Rule& rule) {
  if (action.who.kind == NounKind::it && is_about_the_weather(action.claim))
    action.who = {NounKind::thing, "weather"};
  for (Noun* noun : {&action.cause, &action.who, &action.other}) {
    if (noun->kind == NounKind::one)
      throw InputError(
          "a rule has one subject, so its actions cannot bring in another; say \"it\", \"its "
          "friend\" or \"everyone\"");
    if (noun->kind == NounKind::nobody) throw InputError("an action must be for somebody");
    resolve(*noun, rule);
  }
  const bool needs_people = action.kind == RuleAction::Kind::order ||
                            action.kind == RuleAction::Kind::meet ||
                            action.kind == RuleAction::Kind::phone;
  for (const Noun* noun : {&action.who, &action.other}) {
    if (needs_people && noun->kind == NounKind::thing)
      throw InputError("\"{0}\" is nobody who can be given orders; for a group, say \"group {0}\"",
                       noun->name);
  }
  resolve(action.claim, action.who.kind == NounKind::thing);
  const bool relates =
      !action.claim.traits.empty() && action.claim.traits.front().kind == TraitKind::relation;
  if (relates && action.other.kind == NounKind::none && !action.claim.is_negated)
    throw InputError("it does not say who the {0} is; say \"is a {0} of\" somebody",
                     stem_of(action.claim.traits.front().word));
  if (action.order.has_create() || action.order.has_add()) {
    proto::Order::Intake& intake =
        *(action.order.has_create() ? action.order.mutable_create() : action.order.mutable_add());
    const std::uint32_t sort =
        intake.sort().empty() ? std::uint32_t{word::person} : require_sort(intake.sort());
    intake.set_sort(sort == word::person ? "" : stem_of(intake.sort()));
    if (glossary_.sorts.is_a(sort, word::adult)) intake.set_physique("adult");
    if (glossary_.sorts.is_a(sort, word::senior)) intake.set_physique("senior");
    if (glossary_.sorts.is_a(sort, word::child)) intake.set_physique("child");
  }
  check_places(action.order);
  update_antecedent(action.who, rule);
}

void Resolver::check_places(const proto::Order& order) const {
  for (const proto::Plan* plan : {&order.go(), &order.set().plan()}) {
    for (const proto::Goal& goal : plan->goals()) {
      check_place(goal.at().place());
      check_place(goal.formation().facing().place());
    }
  }
  for (const std::string& name :
       {order.create().place(), order.add().place(), order.start_event().at().place()}) {
    check_place(name);
  }
}

void Resolver::check_place(const std::string& name) const {
  if (places_ == nullptr || name.empty() || !places_->find(name).empty()) return;
  const std::string typo = unquoted(name) == name ? typo_hint(name) : "";
  const std::string absence = places_->explain_not_found(name);
  throw InputError("{}{}", absence, absence.ends_with('?') ? "" : typo);
}

}  // namespace throng::rbbs
