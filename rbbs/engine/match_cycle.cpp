#include "rbbs/engine/match_cycle.h"

#include <fmt/format.h>

namespace throng::rbbs {

// Also clears `busy` if the episode's root set it, or the subject's other duties would never start.
void MatchCycle::abandon_episodes(Subject subject, auto&& is_abandoned) {
  std::erase_if(state_.subject_states.edit(subject).episodes, [&](const Episode& episode) {
    if (!is_abandoned(episode)) return false;
    const auto word = fact_base_.vocabulary.words().find("busy");
    if (!word) return true;
    const Predicate busy = Predicate::of(Trait::Kind::state, *word);
    for (const Subject participant : {subject, episode.binding.partner}) {
      for (const PersonId person : fact_base_.people_in(participant)) {
        const std::span<const Fact> facts = fact_base_.facts_of(Subject::of(person));
        const auto fact = std::ranges::find(facts, busy, &Fact::predicate);
        if (fact != facts.end() && fact->origin.rule == episode.root)
          fact_base_.set(Subject::of(person), busy, false, {});
      }
    }
    return true;
  });
}

void MatchCycle::run() {
  while (!state_.timers.empty() && state_.timers.begin()->first <= evaluator_.now()) {
    episodes_due_.push_back(state_.timers.extract(state_.timers.begin()).value().second);
  }
  for (int round = 0;; ++round) {
    std::vector<Match> matches;
    propagate_changes();
    check_city_wide_tests();
    if (round == 0) find_due(matches);
    find_matches(matches);
    if (matches.empty() && !fact_base_.has_changes()) break;
    std::ranges::stable_sort(matches, {}, [&](const Match& match) {
      return std::tuple(rule_set_.rules[match.rule].root, match.binding.subject);
    });
    for (const Match& match : matches) {
      try_to_fire(match, round);
      // Update the tallies before the next match is tested again.
      propagate_changes();
    }
  }
}

void MatchCycle::propagate_changes() {
  std::set<std::pair<GroupId, Predicate>> groups_seen;
  for (const auto& [subject, predicate] : fact_base_.take_changes()) {
    if (subject.kind == Subject::Kind::thing) continue;
    const RuleSet::Dependents& dependents = rule_set_.dependents_of(predicate);
    for (const std::uint32_t tally : dependents.tallies) {
      evaluator_.update_tally(tally, subject);
    }
    const bool is_a_person = subject.kind == Subject::Kind::person;
    const GroupId group =
        is_a_person ? fact_base_.people()[{subject.id}].group : GroupId{subject.id};
    const auto enqueue = [&](Subject changed, const std::vector<Rule::Index>& rules) {
      for (const Rule::Index rule : rules) {
        agenda_.emplace_back(rule, changed);
      }
      enqueue_episodes(changed);
    };
    if (is_a_person) enqueue(subject, dependents.person_rules);
    if (group) enqueue(Subject::of(group), dependents.group_rules);
    if (dependents.partner_rules.empty() && !dependents.has_partner_child_rules) continue;
    enqueue_partners(fact_base_.possible_partners_of(subject), dependents);
    if (rule_set_.tests_own_group && group && groups_seen.emplace(group, predicate).second)
      enqueue_partners(fact_base_.overlapping(Subject::of(group)), dependents);
  }
}

void MatchCycle::enqueue_episodes(Subject subject) {
  if (!state_of(subject).episodes.empty()) episodes_due_.push_back(subject);
}

void MatchCycle::enqueue_partners(std::span<const Subject> affected,
                                  const RuleSet::Dependents& dependents) {
  for (const Subject subject : affected) {
    for (const Rule::Index rule : dependents.partner_rules) {
      if (rule_set_.rules[rule].scope == subject.kind) agenda_.emplace_back(rule, subject);
    }
    enqueue_episodes(subject);
  }
}

void MatchCycle::check_city_wide_tests() {
  for (Rule::Index index = 0; index < rule_set_.rules.size(); ++index) {
    const Rule& rule = rule_set_.rules[index];
    RuleState& rule_state = state_.rule_states[rule.id];
    // Until CROWD has reported on a new rule's places, the rule would see them as empty.
    if (rule_state.is_new && !state_.is_up_to_date()) continue;
    const std::uint64_t signature = evaluator_.signature_of(rule, rule_state.added);
    const bool has_changed = std::exchange(rule_state.signature, signature) != signature;
    if (!std::exchange(rule_state.is_new, false) && !has_changed) continue;
    if (!rule.parent_index && rule.schedule) continue;
    fact_base_.for_each(rule.scope, [&](Subject subject) {
      if (rule.parent_index) {
        enqueue_episodes(subject);
      } else if (Binding binding{subject, {}, rule_state.added};
                 evaluator_.holds(rule, binding) || !state_of(subject).latches.empty()) {
        agenda_.emplace_back(index, subject);
      }
    });
  }
}

void MatchCycle::find_due(std::vector<Match>& matches) {
  for (Rule::Index index = 0; index < rule_set_.rules.size(); ++index) {
    const Rule& rule = rule_set_.rules[index];
    RuleState& rule_state = state_.rule_states[rule.id];
    if (rule_state.is_new || rule_state.due > evaluator_.now() || !rule.schedule) continue;
    const Tick every = rule.schedule->every;
    const Tick late = evaluator_.now() - rule_state.due;
    rule_state.due = every == 0 ? never : rule_state.due + (late / every + 1) * every;
    fact_base_.for_each(rule.scope, [&](Subject subject) {
      if (Binding binding{subject, {}, rule_state.added}; evaluator_.holds(rule, binding))
        matches.push_back({index, binding});
    });
  }
}

void MatchCycle::find_matches(std::vector<Match>& matches) {
  sort_and_deduplicate(agenda_);
  for (const auto& [index, subject] : std::exchange(agenda_, {})) {
    const Rule& rule = rule_set_.rules[index];
    if (state_.rule_states[rule.id].is_new) continue;
    Binding binding{subject, {}, state_.rule_states[rule.id].added};
    const std::vector<Latch>& latches = state_of(subject).latches;
    const auto latch = std::ranges::find(latches, rule.id, &Latch::rule);
    if (evaluator_.holds(rule, binding) == (latch != latches.end())) continue;
    if (latch == latches.end()) {
      matches.push_back({index, binding});
    } else {
      state_.subject_states.edit(subject).latches.erase(latch);
    }
  }
  sort_and_deduplicate(episodes_due_);
  for (const Subject subject : std::exchange(episodes_due_, {})) {
    abandon_episodes(subject, [&](const Episode& episode) {
      return rule_set_.find(episode.at) == nullptr || !fact_base_.is_present(subject);
    });
    for (const Episode& episode : state_of(subject).episodes) {
      if (const std::optional<Match> match = next_match(episode)) matches.push_back(*match);
    }
  }
}

// Returns the first child rule that holds. Also sets timers for children that wait for a time.
std::optional<MatchCycle::Match> MatchCycle::next_match(const Episode& episode) {
  const auto is_past = [&](Tick tick) {
    if (tick > evaluator_.now()) state_.timers.emplace(tick, episode.binding.subject);
    return tick <= evaluator_.now();
  };
  if (!is_past(episode.resumes_at)) return std::nullopt;
  const Tick since = episode.binding.since;
  for (const Rule::Index index : rule_set_.find(episode.at)->children) {
    const Rule& child = rule_set_.rules[index];
    if (state_.rule_states[child.id].is_new ||
        (child.schedule && !is_past(evaluator_.first_due_tick(*child.schedule, since))))
      continue;
    for (const Test& test : child.tests) {
      if (test.kind == Test::Kind::time_since) is_past(since + test.from);
    }
    // The draw depends on `since` rather than the current tick, so a child has only one chance.
    if (Binding binding = episode.binding;
        evaluator_.passes_chance(child, binding, since) && evaluator_.holds(child, binding))
      return Match{index, binding, episode.at};
  }
  return std::nullopt;
}

void MatchCycle::try_to_fire(Match match, int round) {
  /// Few cycles have more rounds than this, so loop detection starts only after them.
  constexpr int rounds_before_loop_check = 8;
  const Rule& rule = rule_set_.rules[match.rule];
  const Subject subject = match.binding.subject;
  if (match.episode) {
    if (std::ranges::count(state_of(subject).episodes, *match.episode, &Episode::at) == 0) return;
    episodes_due_.push_back(subject);
  } else {
    match.binding.partner = {};
  }
  // A rule that fired earlier in this round may have changed the facts.
  if (!evaluator_.holds(rule, match.binding)) {
    // Test it again: a later firing may undo that change, which no signature would reveal.
    if (rule.is_triggered_by_change()) agenda_.emplace_back(match.rule, subject);
    return;
  }

  using Outcome = Latch::Outcome;
  const Outcome outcome = match.episode                 ? Outcome::fired
                          : is_outranked(rule, subject) ? Outcome::outranked
                          : evaluator_.passes_chance(rule, match.binding, evaluator_.now())
                              ? Outcome::fired
                              : Outcome::missed_chance;
  if (rule.is_triggered_by_change())
    state_.subject_states.edit(subject).latches.push_back({rule.id, outcome});
  if (outcome != Outcome::fired ||
      (round >= rounds_before_loop_check && !rule.parent_index && is_looping(rule, subject)))
    return;
  fire(rule, match.binding);
}

bool MatchCycle::is_outranked(const Rule& rule, Subject subject) const {
  for (const Rule::Index index : rule.higher_rivals) {
    const Rule& rival = rule_set_.rules[index];
    const auto has_fired_for = [&](Subject each) {
      const SubjectState& own = state_of(each);
      return std::ranges::count(own.latches, Latch{rival.id, Latch::Outcome::fired}) > 0 ||
             std::ranges::count(own.episodes, rival.id, &Episode::root) > 0;
    };
    const std::vector<Subject> own_subjects = fact_base_.overlapping(subject);
    if (std::ranges::any_of(own_subjects, has_fired_for)) return true;
    // A rival that names one group has the city as its subject, so compare with its antecedent.
    if (!subject || rival.scope != Subject::Kind::city || !has_fired_for({})) continue;
    const std::vector<Subject> rival_subjects = evaluator_.subjects_of(rival.antecedent, rival, {});
    if (std::ranges::find_first_of(own_subjects, rival_subjects) != own_subjects.end()) return true;
  }
  return false;
}

bool MatchCycle::is_looping(const Rule& rule, Subject subject) {
  constexpr int max_repeats = 12;
  const int repeats = ++repeats_[{subject, rule.root}];
  if (repeats != max_repeats) return repeats > max_repeats;
  std::vector<std::string> titles;
  for (auto entry = repeats_.lower_bound({subject, 0});
       entry != repeats_.end() && entry->first.first == subject; ++entry) {
    if (entry->second <= max_repeats / 2) continue;
    titles.push_back(rule_set_.rules[entry->first.second].title());
    entry->second = max_repeats;
  }
  executor_.report(
      "loop", subject, rule,
      fmt::format("{} {} firing with no time passing, and {} stopped", fmt::join(titles, " and "),
                  titles.size() == 1 ? "keeps" : "keep", titles.size() == 1 ? "was" : "were"));
  return true;
}

void MatchCycle::fire(const Rule& rule, const Binding& binding) {
  const Tick now = evaluator_.now();
  const Subject subject = binding.subject;
  ++state_.rule_states[rule.id].firings;
  state_.rule_states[rule.id].last = {{rule.id, now}, subject};
  state_.record_firing(subject, state_.rule_states[rule.id].last);
  if (!rule.is_unconditional()) executor_.report_firing(rule, subject);

  const RuleId root = rule_set_.rules[rule.root].id;
  abandon_episodes(subject, [&](const Episode& episode) {
    const Rule* start = rule_set_.find(episode.root);
    return start != nullptr && std::ranges::count(start->higher_rivals, rule.root) > 0;
  });
  std::vector<Episode>& episodes = state_.subject_states.edit(subject).episodes;
  std::erase_if(episodes, [&](const Episode& episode) { return episode.root == root; });
  if (!rule.children.empty()) {
    const Tick resumes_at = rule.has_movement() ? now + round_trip_ticks : now;
    episodes.push_back({root, rule.id, {subject, binding.partner, now}, resumes_at});
    episodes_due_.push_back(subject);
  }

  Job job{rule.id, 0, binding, now + group_wait_ticks};
  if (!executor_.run(job, rule)) state_.jobs.push_back(job);
}

}  // namespace throng::rbbs
