#include "rbbs/answers/explanation.h"

#include <fmt/format.h>

#include "base/text.h"
#include "rbbs/engine/rules/rivalry.h"

namespace throng::rbbs {
namespace {

std::string clock_at(const Engine& engine, Tick tick) {
  return format_time_of_day(engine.evaluator().time_of_day(tick));
}

std::string source_of(const Engine& engine, RuleId id) {
  return engine.rule_text(id).source.empty() ? "typed" : engine.rule_text(id).source;
}

std::string reference_to(const Engine& engine, RuleId id) {
  const Rule* rule = engine.rule(id);
  if (rule != nullptr && !rule->name.empty()) return "rule " + rule->title();
  return engine.rule_text(id).source.empty() ? "what was typed" : engine.rule_text(id).source;
}

std::string describe_wait(const Engine& engine, const Rule& last) {
  std::vector<std::string> titles;
  std::ranges::transform(last.children, std::back_inserter(titles),
                         [&](Rule::Index child) { return engine.rule_set().rules[child].title(); });
  return fmt::format("After rule {}, it waits for {}.", last.title(), fmt::join(titles, " or "));
}

/// Explains why one rule does not fire.
class NotFiredExplainer {
 public:
  NotFiredExplainer(const Engine& engine, Subject asked) : engine_(engine), asked_(asked) {
    std::ranges::sort(wanted_);
    state_.subject_states.for_each([&](Subject subject, const SubjectState& own) {
      if (!is_candidate(subject)) return;
      for (const Episode& episode : own.episodes) {
        waiting_[episode.at].push_back(episode.binding);
      }
    });
  }

  Lines explain(const Rule& asked_about) {
    if (fact_base_.has_left(asked_))
      add_line("No rule fires for {}, which has left.", title_of(fact_base_, asked_));
    for (const Rule* rule = &asked_about; rule != nullptr;) {
      rule = explain_one(*rule);
    }
    return lines_;
  }

 private:
  /// Returns the rule's parent if the reason lies there.
  const Rule* explain_one(const Rule& rule) {
    explain_firings(rule);
    const std::vector<Binding> candidates = candidates_for(rule);
    if (candidates.empty() && rule.parent_index) {
      const Rule& parent = rules_[*rule.parent_index];
      add_line("It comes under rule {}, after which {} waiting.", parent.title(),
               asked_ ? title_of(fact_base_, asked_) + " is not" : "nobody is");
      if (state_.rule_states[parent.id].firings == 0 || asked_) return &parent;
    } else if (candidates.empty()) {
      add_line("There is no {} whom it could be about.",
               rule.scope == Subject::Kind::group ? "group" : "person");
    } else {
      examine(rule, *std::ranges::max_element(
                        candidates, {}, [&](const Binding& each) { return score(rule, each); }));
    }
    return nullptr;
  }

  template <class... Arguments>
  void add_line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    lines_.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  void explain_firings(const Rule& rule) {
    const RuleState& rule_state = state_.rule_states[rule.id];
    const std::string head = fmt::format("Rule {} ({})", rule.title(), source_of(engine_, rule.id));
    const auto& [origin, subject] = rule_state.last;
    if (rule_state.firings == 0) {
      add_line("{} has not fired.", head);
    } else {
      add_line("{} has fired {}, last at {}{}.", head,
               format_count(rule_state.firings, "time", "times"), clock_at(engine_, origin.tick),
               subject ? " for " + title_of(fact_base_, subject) : "");
    }
    if (rule.parent_index || !rule.schedule) return;
    rule_state.due == never ? add_line("Its time is past.")
                            : add_line("It is next due at {}.", clock_at(engine_, rule_state.due));
  }

  bool is_candidate(Subject subject) const {
    return fact_base_.is_present(subject) &&
           (!asked_ || !subject || std::ranges::binary_search(wanted_, subject));
  }

  std::vector<Binding> candidates_for(const Rule& rule) const {
    std::vector<Binding> all;
    if (!rule.parent_index) {
      fact_base_.for_each(rule.scope, [&](Subject subject) {
        if (is_candidate(subject))
          all.push_back(bind_partner(rule, {subject, {}, state_.rule_states[rule.id].added}));
      });
    } else if (const auto found = waiting_.find(rules_[*rule.parent_index].id);
               found != waiting_.end()) {
      for (const Binding& binding : found->second) {
        if (binding.subject.kind == rule.scope) all.push_back(bind_partner(rule, binding));
      }
    }
    return all;
  }

  Binding bind_partner(const Rule& rule, Binding binding) const {
    if (!rule.relation || binding.partner || evaluator_.holds(rule, binding)) return binding;
    const std::vector<Subject> all = evaluator_.partners(*rule.relation, rule, binding);
    if (!all.empty()) binding.partner = all.front();
    return binding;
  }

  /// Compares higher for a binding that is closer to matching. Earlier tests weigh more, since a
  /// rule usually begins with the test that singles out its subject.
  std::vector<bool> score(const Rule& rule, Binding binding) const {
    std::vector<bool> results{evaluator_.holds(rule, binding),
                              fact_base_.satisfies(rule.qualifiers, binding.subject)};
    for (const Test& test : rule.tests) {
      results.push_back(evaluator_.passes(rule, test, binding));
    }
    return results;
  }

  void examine(const Rule& rule, Binding binding) {
    const std::string who = title_of(fact_base_, binding.subject);
    if (!fact_base_.satisfies(rule.qualifiers, binding.subject))
      return asked_ ? add_line("It is not about {}.", who)
                    : add_line("Nobody is of the kind that it is about.");
    if (binding.subject) add_line("{} {}:", asked_ ? "For" : "The nearest is", who);
    for (const Test& test : rule.tests) {
      const bool passes = evaluator_.passes(rule, test, binding);
      add_line("  \"{}\" is {}{}.", test.text, passes ? "true" : "false",
               detail_of(rule, test, binding, passes));
    }
    if (rule.schedule && !rule.parent_index) return;
    const Tick due = rule.schedule ? evaluator_.first_due_tick(*rule.schedule, binding.since) : 0;
    if (due > evaluator_.now()) return add_line("  It is due at {}.", clock_at(engine_, due));
    if (evaluator_.holds(rule, binding)) explain_outcome(rule, binding.subject);
  }

  std::string detail_of(const Rule& rule, const Test& test, const Binding& binding,
                        bool passes) const {
    if (test.kind == Test::Kind::time_of_day)
      return ": it is " + clock_at(engine_, evaluator_.now());
    if (test.kind == Test::Kind::time_since)
      return fmt::format(": it counts from {}", clock_at(engine_, binding.since));
    if (test.kind == Test::Kind::object) return ": " + reading_of(test);
    if (test.who.is_collective())
      return fmt::format(": the count is {}", evaluator_.tally(test).matching);
    if (passes) return "";
    for (const Noun* noun : {&test.who, &test.other}) {
      if (!evaluator_.subjects_of(*noun, rule, binding).empty()) continue;
      if (noun->kind == Noun::Kind::partner) return ": it has no " + noun->name;
      if (noun->is_named()) return ": there is nobody of that name";
    }
    return test.claim.traits.front().is_fact() ? ": " + describe_setters(test.claim) : "";
  }

  std::string reading_of(const Test& test) const {
    const FactBase::Reading& reading = fact_base_.reading(test.key);
    if (!reading.missing_reason.empty()) return reading.missing_reason;
    proto::Datum value;
    value.ParseFromString(reading.value);
    return value.has_number()  ? fmt::format("it is {:g}", value.number())
           : value.has_truth() ? fmt::format("it is {}", value.truth())
           : value.has_text()  ? "it is " + value.text()
                               : "it is no single value";
  }

  std::string describe_setters(const Claim& wanted) const {
    constexpr std::size_t max_named = 3;
    std::vector<std::string> setters;
    for (const Rule& rule : rules_) {
      if (setters.size() < max_named &&
          std::ranges::count(rule.actions, wanted, &RuleAction::claim) > 0)
        setters.push_back(reference_to(engine_, rule.id));
    }
    return setters.empty() ? "no rule makes it so"
                           : fmt::format("{} can make it so", fmt::join(setters, " or "));
  }

  void explain_outcome(const Rule& rule, Subject subject) {
    using Outcome = Latch::Outcome;
    const Latch* latch = state_.subject_states[subject].latch_of(rule.id);
    if (latch == nullptr) {
      add_line("It holds, {}.", rule.parent_index.has_value() && rule.chance < 1
                                    ? "but has missed its one chance in this episode"
                                    : "and is about to be tried");
    } else if (latch->outcome == Outcome::fired) {
      add_line("It holds and has fired. It fires again only after it has stopped holding.");
    } else if (latch->outcome == Outcome::missed_chance) {
      add_line("It holds, but missed its chance of {:g}%.", rule.chance * 100);
    } else {
      std::vector<std::string> higher_rivals;
      for (const Rule& rival : std::span(rules_).first(rule.root)) {
        if (are_rivals(rule, rival) && state_.rule_states[rival.id].firings > 0)
          higher_rivals.push_back(reference_to(engine_, rival.id));
      }
      add_line("It holds, but yielded to {}, which comes before it.",
               higher_rivals.empty() ? "a rule that has gone"
                                     : fmt::to_string(fmt::join(higher_rivals, " or ")));
    }
  }

  const Engine& engine_;
  const FactBase& fact_base_ = engine_.fact_base();
  const ConditionEvaluator& evaluator_ = engine_.evaluator();
  const EngineState& state_ = engine_.state();
  const std::vector<Rule>& rules_ = engine_.rule_set().rules;
  Subject asked_;
  std::vector<Subject> wanted_ = fact_base_.overlapping(asked_);
  /// The candidates' episodes, by the rule that each has reached.
  std::map<RuleId, std::vector<Binding>> waiting_;
  Lines lines_;
};

}  // namespace

std::string title_of(const FactBase& fact_base, Subject subject) {
  if (subject.kind == Subject::Kind::thing) return "the " + fact_base.name_of(subject);
  const bool is_named =
      subject.kind == Subject::Kind::group && fact_base.groups()[{subject.id}].name;
  return (is_named ? "group " : "") + fact_base.name_of(subject);
}

Lines list_facts(const Engine& engine, const FactBase& fact_base, Subject subject) {
  constexpr std::array verbs{"is of the sort", "is", "has", "has to", "feels"};
  const StringInterner& words = fact_base.vocabulary.words();
  std::map<Predicate, Origin> facts;
  for (const Subject each : fact_base.overlapping(subject)) {
    for (const Fact& fact : fact_base.facts_of(each)) {
      if (fact.predicate.kind() < Trait::Kind::relation) facts.emplace(fact.predicate, fact.origin);
    }
  }
  Lines lines;
  for (const auto& [predicate, origin] : facts) {
    const char* verb = verbs.at(static_cast<std::size_t>(predicate.kind()));
    std::string line = fmt::format("It {} {}", verb, words.spelling(predicate.key()));
    if (origin.rule) line += ", since " + clock_at(engine, origin.tick);
    if (origin.rule) line += ", by " + reference_to(engine, origin.rule);
    lines.push_back(line + ".");
  }
  for (const RelationEdge edge : fact_base.edges_of(subject)) {
    lines.push_back("Its " + words.spelling(edge.relation) + " is " +
                    title_of(fact_base, edge.other) + ".");
  }
  return lines;
}

Lines explain_history(const Engine& engine, Subject subject) {
  const FactBase& fact_base = engine.fact_base();
  std::vector<Firing> history;
  Lines waits;
  for (const Subject each : fact_base.overlapping(subject)) {
    const SubjectState& subject_state = engine.state().subject_states[each];
    for (const Firing& firing : subject_state.history) {
      if (std::ranges::count(history, firing.origin, &Firing::origin) == 0)
        history.push_back(firing);
    }
    std::vector<Episode> episodes = subject_state.episodes;
    std::ranges::stable_sort(episodes, {}, [](const Episode& one) { return one.binding.since; });
    for (const Episode& episode : episodes) {
      if (const Rule* last = engine.rule(episode.at)) waits.push_back(describe_wait(engine, *last));
    }
  }
  std::ranges::stable_sort(history, {}, [](const Firing& firing) { return firing.origin.tick; });
  Lines lines;
  for (const auto& [origin, for_whom] : history) {
    const bool is_for_other = for_whom && for_whom != subject;
    lines.push_back(fmt::format("{} {} ({}{})", clock_at(engine, origin.tick),
                                engine.rule_text(origin.rule).text, source_of(engine, origin.rule),
                                is_for_other ? ", for " + title_of(fact_base, for_whom) : ""));
  }
  for (const std::string& line : list_facts(engine, fact_base, subject)) {
    if (!line.starts_with("It is of the sort")) lines.push_back(line);
  }
  std::ranges::copy(waits, std::back_inserter(lines));
  return lines;
}

Lines explain_not_fired(const Engine& engine, const Rule& rule, Subject subject) {
  if (!engine.is_awake())
    return {fmt::format("Rule {} has not fired: nobody has been given a duty yet.", rule.title())};
  return NotFiredExplainer(engine, subject).explain(rule);
}

}  // namespace throng::rbbs
