#include "rbbs/engine/match_cycle.h"

#include <ranges>

namespace throng::rbbs {

void MatchCycle::run() {
  while (!state_.timers.empty() && state_.timers.begin()->first <= evaluator_.now()) {
    agenda_.add_episodes(state_.timers.extract(state_.timers.begin()).value().second);
  }
  for (int round = 0;; ++round) {
    agenda_.add(fact_base_.take_changes());
    const std::vector<Match> matches = find_matches(round);
    if (matches.empty() && !fact_base_.has_changes()) break;
    for (const Match& match : matches) {
      try_to_fire(match, round);
      // Update the tallies before the next match is tested again.
      agenda_.add(fact_base_.take_changes());
    }
  }
}

// Returns the matches in the order in which they fire.
std::vector<MatchCycle::Match> MatchCycle::find_matches(int round) {
  std::vector<Match> matches;
  const std::vector<Rule::Index> tested = check_city_wide_tests(matches);
  if (round == 0) find_due(matches);
  agenda_.take_roots([&](Rule::Index index, Subject subject) {
    if (!std::ranges::binary_search(tested, index)) test_root(index, subject, matches);
  });
  for (const Subject subject : agenda_.take_episode_subjects()) {
    test_episodes(subject, round, matches);
  }
  const auto order_of = [&](const Match& match) {
    return std::tuple(rule_set_.rules[match.rule].root, match.binding.subject,
                      static_cast<bool>(match.episode), match.binding.since, match.episode);
  };
  std::ranges::sort(matches, {}, order_of);
  // A root rule may have been tested for several reasons.
  matches.erase(std::ranges::unique(matches, {}, order_of).begin(), matches.end());
  return matches;
}

std::vector<Rule::Index> MatchCycle::check_city_wide_tests(std::vector<Match>& matches) {
  std::vector<Rule::Index> tested;
  std::set<Subject::Kind> scopes_of_children;
  for (const Rule::Index index : agenda_.take_city_wide_rules()) {
    const Rule& rule = rule_set_.rules[index];
    RuleState& rule_state = state_.rule_states[rule.id];
    // Until CROWD has reported on a new rule's places, the rule would see them as empty.
    if (rule_state.is_new && !state_.is_up_to_date()) continue;
    const std::uint64_t signature = evaluator_.signature_of(rule, rule_state.added);
    const bool has_changed = std::exchange(rule_state.signature, signature) != signature;
    if (!std::exchange(rule_state.is_new, false) && !has_changed) continue;
    if (rule.parent_index) scopes_of_children.insert(rule.scope);
    if (!rule.is_triggered_by_change()) continue;
    fact_base_.for_each(rule.scope, [&](Subject subject) { test_root(index, subject, matches); });
    tested.push_back(index);
  }
  for (const Subject::Kind scope : scopes_of_children) {
    fact_base_.for_each(scope, [&](Subject subject) { agenda_.add_episodes(subject); });
  }
  return tested;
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

void MatchCycle::test_root(Rule::Index index, Subject subject, std::vector<Match>& matches) {
  const Rule& rule = rule_set_.rules[index];
  const RuleState& rule_state = state_.rule_states[rule.id];
  if (rule_state.is_new) return;
  Binding binding{subject, {}, rule_state.added};
  const bool is_latched = state_of(subject).latch_of(rule.id) != nullptr;
  if (evaluator_.holds(rule, binding) == is_latched) return;
  if (is_latched) {
    erase_sorted(state_.subject_states.edit(subject).latches, rule.id, &Latch::rule);
  } else {
    matches.push_back({index, binding});
  }
}

void MatchCycle::test_episodes(Subject subject, int round, std::vector<Match>& matches) {
  const auto test = [&](const Episode& episode) {
    if (const std::optional<Match> match = next_match(episode)) matches.push_back(*match);
  };
  // Most subjects are tested in the first rounds only, and for them a record would not pay.
  constexpr int rounds_before_record = 2;
  if (const auto parents =
          round < rounds_before_record ? std::nullopt : agenda_.take_changed_parents(subject)) {
    for (const Rule::Index index : *parents) {
      const Rule& parent = rule_set_.rules[index];
      const Episode* episode = state_of(subject).episode_of(rule_set_.rules[parent.root].id);
      if (episode != nullptr && episode->at == parent.id) test(*episode);
    }
    return;
  }
  std::vector<RuleId> over;
  const bool is_present = fact_base_.is_present(subject);
  for (const Episode& episode : state_of(subject).episodes | std::views::reverse) {
    if (!is_present || rule_set_.find(episode.at) == nullptr) over.push_back(episode.root);
  }
  for (const RuleId root : over) {
    abandon_episode(subject, root);
  }
  std::ranges::for_each(state_of(subject).episodes, test);
}

// Also clears `busy` if the episode's root set it, or the subject's other duties would never start.
void MatchCycle::abandon_episode(Subject subject, RuleId root) {
  const Episode* episode = state_of(subject).episode_of(root);
  if (episode == nullptr) return;
  const Subject partner = episode->binding.partner;
  erase_sorted(state_.subject_states.edit(subject).episodes, root, &Episode::root);
  const auto word = fact_base_.vocabulary.words().find("busy");
  if (!word) return;
  const Predicate busy = Predicate::of(Trait::Kind::state, *word);
  for (const Subject participant : {subject, partner}) {
    for (const PersonId person : fact_base_.people_in(participant)) {
      const std::span<const Fact> facts = fact_base_.facts_of(Subject::of(person));
      const Fact* fact = find_sorted(facts, busy, &Fact::predicate);
      if (fact != nullptr && fact->origin.rule == root)
        fact_base_.set(Subject::of(person), busy, false, {});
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
      return Match{index, binding, episode.root};
  }
  return std::nullopt;
}

void MatchCycle::try_to_fire(Match match, int round) {
  /// Few cycles have more rounds than this, so loop detection starts only after them.
  constexpr int rounds_before_loop_check = 8;
  const Rule& rule = rule_set_.rules[match.rule];
  const Subject subject = match.binding.subject;
  if (match.episode) {
    const Episode* episode = state_of(subject).episode_of(match.episode);
    if (episode == nullptr || episode->at != rule_set_.rules[*rule.parent_index].id) return;
    agenda_.add_episodes(subject);
  } else {
    match.binding.partner = {};
  }
  // A rule that fired earlier in this round may have changed the facts.
  if (!evaluator_.holds(rule, match.binding)) {
    // Test it again: a later firing may undo that change, which no signature would reveal.
    if (rule.is_triggered_by_change()) agenda_.add_root(match.rule, subject);
    return;
  }

  using Outcome = Latch::Outcome;
  const Outcome outcome = match.episode                         ? Outcome::fired
                          : rivals_.is_outranked(rule, subject) ? Outcome::outranked
                          : evaluator_.passes_chance(rule, match.binding, evaluator_.now())
                              ? Outcome::fired
                              : Outcome::missed_chance;
  if (rule.is_triggered_by_change()) {
    put_sorted(state_.subject_states.edit(subject).latches, Latch{rule.id, outcome}, &Latch::rule);
    rivals_.note(rule, subject);
  }
  if (outcome != Outcome::fired ||
      (round >= rounds_before_loop_check && !rule.parent_index && is_looping(rule, subject)))
    return;
  fire(rule, match);
}

bool MatchCycle::is_looping(const Rule& rule, Subject subject) {
  LoopDetector::Verdict verdict = loops_.count_firing(rule, subject);
  if (!verdict.warning.empty()) executor_.report("loop", subject, rule, std::move(verdict.warning));
  return verdict.is_stopped;
}

void MatchCycle::fire(const Rule& rule, const Match& match) {
  const Binding& binding = match.binding;
  const Tick now = evaluator_.now();
  const Subject subject = binding.subject;
  ++state_.rule_states[rule.id].firings;
  state_.rule_states[rule.id].last = {{rule.id, now}, subject};
  state_.record_firing(subject, state_.rule_states[rule.id].last);
  if (!rule.is_unconditional()) executor_.report_firing(rule, subject);

  const Rule& root = rule_set_.rules[rule.root];
  for (const RuleId lower : rivals_.take_lower_episodes(root, subject)) {
    abandon_episode(subject, lower);
  }
  std::vector<Episode>& episodes = state_.subject_states.edit(subject).episodes;
  // The episode began under another root if a reload has since moved its rules.
  if (match.episode != root.id) erase_sorted(episodes, match.episode, &Episode::root);
  if (rule.children.empty()) {
    erase_sorted(episodes, root.id, &Episode::root);
  } else {
    const Tick resumes_at = rule.has_movement() ? now + round_trip_ticks : now;
    put_sorted(episodes, Episode{root.id, rule.id, {subject, binding.partner, now}, resumes_at},
               &Episode::root);
    rivals_.note(root, subject);
    agenda_.add_episodes(subject);
    agenda_.add_children(match.rule);
  }

  Job job{rule.id, 0, binding, now + group_wait_ticks};
  if (!executor_.run(job, rule)) state_.jobs.push_back(job);
}

}  // namespace throng::rbbs
