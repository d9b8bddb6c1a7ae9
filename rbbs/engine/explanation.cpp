#include "rbbs/engine/explanation.h"

#include <fmt/format.h>

#include "base/text.h"

namespace throng::rbbs {
namespace {

std::string clock_at(const Engine& engine, Tick tick) {
  return format_time_of_day(engine.judge().time_of_day(tick));
}

std::string source_of(const Engine& engine, RuleId id) {
  const std::string& source = engine.citation(id).source;
  return source.empty() ? "typed" : source;
}

std::string reference_to(const Engine& engine, RuleId id) {
  const Rule* rule = engine.rule(id);
  if (rule != nullptr && !rule->name.empty()) return "rule " + rule->title();
  return engine.citation(id).source.empty() ? "what was typed" : engine.citation(id).source;
}

std::string wording_of(const Knowledge& knowledge, Topic fact) {
  constexpr std::array verbs{"is of the sort", "is", "has", "has to", "feels"};
  return fmt::format("{} {}", verbs.at(static_cast<std::size_t>(fact.kind())),
                     knowledge.vocabulary.words().spelling(fact.key()));
}

std::vector<std::string> titles_below(const Engine& engine, const Rule& rule) {
  std::vector<std::string> titles;
  titles.reserve(rule.children.size());
  for (const Rule::Index child : rule.children) {
    titles.push_back(engine.book().rules[child].title());
  }
  return titles;
}

/// Explains why one rule does not fire.
class Inquest {
 public:
  Inquest(const Engine& engine, Subject asked, Lines& lines)
      : engine_(engine),
        knowledge_(engine.knowledge()),
        judge_(engine.judge()),
        asked_(asked),
        lines_(lines) {}

  void hold(const Rule& rule) {
    tell_career(rule);
    const std::vector<Binding> candidates = candidates_for(rule);
    if (candidates.empty() && rule.above) {
      const Rule& parent = engine_.book().rules[*rule.above];
      say("It comes under rule {}, after which {} waiting.", parent.title(),
          asked_ ? title_of(knowledge_, asked_) + " is not" : "nobody is");
      if (engine_.career_of(parent).firings == 0 || asked_) hold(parent);
    } else if (candidates.empty()) {
      say("There is no {} whom it could be about.",
          rule.about == Subject::Kind::group ? "group" : "person");
    } else {
      examine(rule, *std::ranges::max_element(
                        candidates, {}, [&](const Binding& each) { return score(rule, each); }));
    }
  }

 private:
  template <class... Arguments>
  void say(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    lines_.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  void tell_career(const Rule& rule) {
    const Engine::Career& career = engine_.career_of(rule);
    const std::string head = fmt::format("Rule {} ({})", rule.title(), source_of(engine_, rule.id));
    if (career.firings == 0) {
      say("{} has not fired.", head);
    } else {
      say("{} has fired {}, last at {}{}.", head, counted(career.firings, "time", "times"),
          clock_at(engine_, career.last.origin.tick),
          career.last.subject ? " for " + title_of(knowledge_, career.last.subject) : "");
    }
    if (rule.above || !rule.schedule) return;
    career.due == never ? say("Its time is past.")
                        : say("It is next due at {}.", clock_at(engine_, career.due));
  }

  std::vector<Binding> candidates_for(const Rule& rule) const {
    std::vector<Binding> all;
    const std::vector<Subject> wanted = knowledge_.overlapping(asked_);
    knowledge_.for_each(rule.about, [&](Subject subject) {
      if (!knowledge_.is_present(subject) ||
          (asked_ && subject && std::ranges::count(wanted, subject) == 0))
        return;
      if (!rule.above)
        all.push_back(with_a_partner(rule, {subject, {}, engine_.career_of(rule).added}));
      for (const Engine::Episode& episode : engine_.memory_of(subject).episodes) {
        if (rule.above && episode.at == engine_.book().rules[*rule.above].id)
          all.push_back(with_a_partner(rule, episode.binding));
      }
    });
    return all;
  }

  Binding with_a_partner(const Rule& rule, Binding binding) const {
    if (!rule.relation || binding.partner || judge_.holds(rule, binding)) return binding;
    const std::vector<Subject> all = judge_.partners(*rule.relation, rule, binding);
    if (!all.empty()) binding.partner = all.front();
    return binding;
  }

  /// Compares higher for a binding that is closer to matching. Earlier tests weigh more, since a
  /// rule usually begins with the test that singles out its subject.
  std::vector<bool> score(const Rule& rule, Binding binding) const {
    std::vector<bool> marks{judge_.holds(rule, binding), judge_.qualifies(rule, binding.subject)};
    for (const Test& test : rule.tests) {
      marks.push_back(judge_.passes(rule, test, binding));
    }
    return marks;
  }

  void examine(const Rule& rule, Binding binding) {
    const std::string who = title_of(knowledge_, binding.subject);
    if (!judge_.qualifies(rule, binding.subject)) {
      asked_ ? say("It is not about {}.", who) : say("Nobody is of the kind that it is about.");
      return;
    }
    if (binding.subject) say("{} {}:", asked_ ? "For" : "The nearest is", who);
    for (const Test& test : rule.tests) {
      const bool passes = judge_.passes(rule, test, binding);
      say("  \"{}\" is {}{}.", test.text, passes ? "true" : "false",
          detail_of(rule, test, binding, passes));
    }
    if (rule.above && rule.schedule && judge_.due(*rule.schedule, binding.since) > judge_.now()) {
      say("  It is due at {}.", clock_at(engine_, judge_.due(*rule.schedule, binding.since)));
    } else if (judge_.holds(rule, binding) && (rule.above || !rule.schedule)) {
      tell_outcome(rule, binding.subject);
    }
  }

  std::string detail_of(const Rule& rule, const Test& test, const Binding& binding,
                        bool passes) const {
    if (test.kind == Test::Kind::time_of_day) return ": it is " + clock_at(engine_, judge_.now());
    if (test.kind == Test::Kind::time_since)
      return fmt::format(": it counts from {}", clock_at(engine_, binding.since));
    if (test.kind == Test::Kind::object) return ": " + reading_of(test);
    if (test.who.is_collective())
      return fmt::format(": the count is {}", judge_.tally(test).matching);
    if (passes) return "";
    for (const Noun* noun : {&test.who, &test.other}) {
      if (noun->kind == Noun::Kind::partner && judge_.those(*noun, rule, binding).empty())
        return ": it has no " + noun->name;
      if (noun->is_named() && judge_.those(*noun, rule, binding).empty())
        return ": there is nobody of that name";
    }
    return test.claim.traits.front().is_a_fact() ? ": " + makers_of(test.claim) : "";
  }

  std::string reading_of(const Test& test) const {
    const Knowledge::Reading& reading = knowledge_.reading(test.key);
    if (!reading.absence.empty()) return reading.absence;
    proto::Datum value;
    value.ParseFromString(reading.value);
    return value.has_number()  ? fmt::format("it is {:g}", value.number())
           : value.has_truth() ? fmt::format("it is {}", value.truth())
           : value.has_text()  ? "it is " + value.text()
                               : "it is no single value";
  }

  std::string makers_of(const Claim& wanted) const {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> makers;
    for (const Rule& rule : engine_.book().rules) {
      if (makers.size() < most_named && std::ranges::count(rule.deeds, wanted, &Deed::claim) > 0)
        makers.push_back(reference_to(engine_, rule.id));
    }
    return makers.empty() ? "no rule makes it so"
                          : fmt::format("{} can make it so", fmt::join(makers, " or "));
  }

  void tell_outcome(const Rule& rule, Subject subject) {
    using Outcome = Engine::Latch::Outcome;
    const std::vector<Engine::Latch>& latches = engine_.memory_of(subject).latches;
    const auto latch = std::ranges::find(latches, rule.id, &Engine::Latch::rule);
    if (latch == latches.end()) {
      rule.above&& rule.chance < 1 ? say("It holds, but has missed its one chance in this episode.")
                                   : say("It holds, and is about to be tried.");
    } else if (latch->outcome == Outcome::fired) {
      say("It holds and has fired. It fires again only after it has stopped holding.");
    } else if (latch->outcome == Outcome::unlucky) {
      say("It holds, but missed its chance of {:g}%.", rule.chance * 100);
    } else {
      std::vector<std::string> betters;
      for (const Rule::Index index : rule.betters) {
        const Rule& better = engine_.book().rules[index];
        if (engine_.career_of(better).firings > 0)
          betters.push_back(reference_to(engine_, better.id));
      }
      say("It holds, but yielded to {}, which comes before it.",
          betters.empty() ? "a rule that has gone" : fmt::to_string(fmt::join(betters, " or ")));
    }
  }

  const Engine& engine_;
  const Knowledge& knowledge_;
  const Judge& judge_;
  Subject asked_;
  Lines& lines_;
};

}  // namespace

std::string title_of(const Knowledge& knowledge, Subject subject) {
  if (subject.kind == Subject::Kind::thing) return "the " + knowledge.name_of(subject);
  const bool is_named =
      subject.kind == Subject::Kind::group && knowledge.groups()[{subject.id}].name;
  return (is_named ? "group " : "") + knowledge.name_of(subject);
}

Lines list_facts(const Engine& engine, const Knowledge& knowledge, Subject subject) {
  std::map<Topic, Origin> facts;
  for (const Subject each : knowledge.overlapping(subject)) {
    for (const Fact& fact : knowledge.facts_of(each)) {
      if (fact.topic.kind() < Trait::Kind::relation) facts.emplace(fact.topic, fact.origin);
    }
  }
  Lines lines;
  for (const auto& [topic, origin] : facts) {
    const std::string since = origin.rule
                                  ? fmt::format(", since {}, by {}", clock_at(engine, origin.tick),
                                                reference_to(engine, origin.rule))
                                  : "";
    lines.push_back(fmt::format("It {}{}.", wording_of(knowledge, topic), since));
  }
  for (const Tie tie : knowledge.ties_of(subject)) {
    lines.push_back(fmt::format("Its {} is {}.",
                                knowledge.vocabulary.words().spelling(tie.relation),
                                title_of(knowledge, tie.other)));
  }
  return lines;
}

Lines explain_doings(const Engine& engine, Subject subject) {
  const Knowledge& knowledge = engine.knowledge();
  std::vector<Engine::Firing> history;
  Lines waits;
  for (const Subject each : knowledge.overlapping(subject)) {
    const Engine::Memory& memory = engine.memory_of(each);
    for (const Engine::Firing& firing : memory.history) {
      const auto is_the_same = [&](const Engine::Firing& other) {
        return Origin::fields(other.origin) == Origin::fields(firing.origin);
      };
      if (std::ranges::none_of(history, is_the_same)) history.push_back(firing);
    }
    for (const Engine::Episode& episode : memory.episodes) {
      if (const Rule* last = engine.rule(episode.at))
        waits.push_back(fmt::format("After rule {}, it waits for {}.", last->title(),
                                    fmt::join(titles_below(engine, *last), " or ")));
    }
  }
  std::ranges::stable_sort(history, {},
                           [](const Engine::Firing& firing) { return firing.origin.tick; });
  Lines lines;
  for (const auto& [origin, for_whom] : history) {
    const bool is_anothers = for_whom && for_whom != subject;
    lines.push_back(fmt::format("{} {} ({}{})", clock_at(engine, origin.tick),
                                engine.citation(origin.rule).text, source_of(engine, origin.rule),
                                is_anothers ? ", for " + title_of(knowledge, for_whom) : ""));
  }
  std::ranges::copy_if(
      list_facts(engine, knowledge, subject), std::back_inserter(lines),
      [](const std::string& line) { return !line.starts_with("It is of the sort"); });
  std::ranges::copy(waits, std::back_inserter(lines));
  return lines;
}

Lines explain_silence(const Engine& engine, const Rule& rule, Subject subject) {
  if (!engine.is_awake())
    return {fmt::format("Rule {} has not fired: nobody has been given a duty yet.", rule.title())};
  Lines lines;
  Inquest(engine, subject, lines).hold(rule);
  return lines;
}

}  // namespace throng::rbbs
