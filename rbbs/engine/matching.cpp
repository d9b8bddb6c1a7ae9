// The engine's match-and-fire cycle. In each round, changes put rules on the agenda, all agenda
// rules are tested against the same facts, and then the matches fire in order of priority.

#include <fmt/format.h>

#include "rbbs/engine/engine.h"
#include "rbbs/engine/patience.h"

namespace throng::rbbs {
namespace {

void put_in_order(auto& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

// Also clears `busy` if the episode's root set it, or the subject's other duties would never start.
void Engine::abandon_episodes(Subject subject, auto&& is_abandoned) {
  std::erase_if(memories_.edit(subject).episodes, [&](const Episode& episode) {
    if (!is_abandoned(episode)) return false;
    const auto word = knowledge_.vocabulary.words().find("busy");
    if (!word) return true;
    const Topic busy = Topic::of(Trait::Kind::state, *word);
    for (const Subject party : {subject, episode.binding.partner}) {
      for (const PersonId person : knowledge_.people_in(party)) {
        const std::span<const Fact> facts = knowledge_.facts_of(Subject::of(person));
        const auto fact = std::ranges::find(facts, busy, &Fact::topic);
        if (fact != facts.end() && fact->origin.rule == episode.root)
          knowledge_.set(Subject::of(person), busy, false, {});
      }
    }
    return true;
  });
}

void Engine::run(Tick now) {
  judge_.set_time(now);
  if (!is_awake_) return;
  ask_for_news();
  deeds_.begin_cycle();
  do_jobs();
  while (!timers_.empty() && timers_.begin()->first <= now) {
    episodes_due_.push_back(timers_.extract(timers_.begin()).value().second);
  }
  for (int round = 0;; ++round) {
    std::vector<Match> matches;
    note_changes();
    note_city();
    if (round == 0) find_due(matches);
    find_matches(matches);
    if (matches.empty() && !knowledge_.has_changes()) break;
    std::ranges::stable_sort(matches, {}, [&](const Match& match) {
      return std::tuple(book_.rules[match.rule].root, match.binding.subject);
    });
    for (const Match& match : matches) {
      try_to_fire(match, round);
      // Update the tallies before the next match is tested again.
      note_changes();
    }
  }
  repeats_.clear();
}

void Engine::note_changes() {
  std::set<std::pair<GroupId, Topic>> groups_seen;
  for (const auto& [subject, topic] : knowledge_.take_changes()) {
    if (subject.kind == Subject::Kind::thing) continue;
    const Book::Readers& readers = book_.readers_of(topic);
    for (const std::uint32_t tally : readers.tallies) {
      judge_.count_again(tally, subject);
    }
    const bool is_a_person = subject.kind == Subject::Kind::person;
    const GroupId group =
        is_a_person ? knowledge_.people()[{subject.id}].group : GroupId{subject.id};
    const auto note = [&](Subject changed, const std::vector<Rule::Index>& rules) {
      for (const Rule::Index rule : rules) {
        agenda_.emplace_back(rule, changed);
      }
      if (!memories_[changed].episodes.empty()) episodes_due_.push_back(changed);
    };
    if (is_a_person) note(subject, readers.of_people);
    if (group) note(Subject::of(group), readers.of_groups);
    if (readers.of_partners.empty() && !readers.has_episodes_of_partners) continue;
    note_partners(knowledge_.whose_partner(subject), readers);
    if (book_.tests_own_group && group && groups_seen.emplace(group, topic).second)
      note_partners(knowledge_.overlapping(Subject::of(group)), readers);
  }
}

void Engine::note_partners(std::span<const Subject> concerned, const Book::Readers& readers) {
  for (const Subject subject : concerned) {
    for (const Rule::Index rule : readers.of_partners) {
      if (book_.rules[rule].about == subject.kind) agenda_.emplace_back(rule, subject);
    }
    if (!memories_[subject].episodes.empty()) episodes_due_.push_back(subject);
  }
}

void Engine::note_city() {
  for (Rule::Index index = 0; index < book_.rules.size(); ++index) {
    const Rule& rule = book_.rules[index];
    Career& career = careers_[rule.id];
    // Until CROWD has reported on a new rule's places, the rule would see them as empty.
    if (career.is_new && !is_informed()) continue;
    const std::uint64_t signature = judge_.signature_of(rule, career.added);
    const bool has_changed = std::exchange(career.signature, signature) != signature;
    if (std::exchange(career.is_new, false) || has_changed) sweep(index);
  }
}

void Engine::sweep(Rule::Index index) {
  const Rule& rule = book_.rules[index];
  if (!rule.above && rule.schedule) return;
  knowledge_.for_each(rule.about, [&](Subject subject) {
    if (rule.above) {
      if (!memories_[subject].episodes.empty()) episodes_due_.push_back(subject);
    } else if (Binding binding{subject, {}, careers_[rule.id].added};
               judge_.holds(rule, binding) || !memories_[subject].latches.empty()) {
      agenda_.emplace_back(index, subject);
    }
  });
}

void Engine::find_due(std::vector<Match>& matches) {
  for (Rule::Index index = 0; index < book_.rules.size(); ++index) {
    const Rule& rule = book_.rules[index];
    Career& career = careers_[rule.id];
    if (career.is_new || career.due > judge_.now() || !rule.schedule) continue;
    const Tick every = rule.schedule->every;
    career.due =
        every == 0 ? never : career.due + ((judge_.now() - career.due) / every + 1) * every;
    knowledge_.for_each(rule.about, [&](Subject subject) {
      if (Binding binding{subject, {}, career.added}; judge_.holds(rule, binding))
        matches.push_back({index, binding});
    });
  }
}

void Engine::find_matches(std::vector<Match>& matches) {
  put_in_order(agenda_);
  for (const auto& [index, subject] : std::exchange(agenda_, {})) {
    const Rule& rule = book_.rules[index];
    if (careers_[rule.id].is_new) continue;
    Binding binding{subject, {}, careers_[rule.id].added};
    const std::vector<Latch>& latches = memories_[subject].latches;
    const auto latch = std::ranges::find(latches, rule.id, &Latch::rule);
    if (judge_.holds(rule, binding) == (latch != latches.end())) continue;
    if (latch == latches.end()) {
      matches.push_back({index, binding});
    } else {
      memories_.edit(subject).latches.erase(latch);
    }
  }
  put_in_order(episodes_due_);
  for (const Subject subject : std::exchange(episodes_due_, {})) {
    abandon_episodes(subject, [&](const Episode& episode) {
      return rule(episode.at) == nullptr || !knowledge_.is_present(subject);
    });
    for (const Episode& episode : memories_[subject].episodes) {
      if (const std::optional<Match> match = next_in(episode)) matches.push_back(*match);
    }
  }
}

// Returns the first child rule that holds. Also sets timers for children that wait for a time.
std::optional<Engine::Match> Engine::next_in(const Episode& episode) {
  const auto is_past = [&](Tick tick) {
    if (tick > judge_.now()) timers_.emplace(tick, episode.binding.subject);
    return tick <= judge_.now();
  };
  if (!is_past(episode.goes_on_at)) return std::nullopt;
  const Tick since = episode.binding.since;
  for (const Rule::Index index : rule(episode.at)->children) {
    const Rule& child = book_.rules[index];
    if (careers_[child.id].is_new ||
        (child.schedule && !is_past(judge_.due(*child.schedule, since))))
      continue;
    for (const Test& test : child.tests) {
      if (test.kind == Test::Kind::time_since) is_past(since + test.from);
    }
    // The draw depends on `since` rather than the current tick, so a child has only one chance.
    if (Binding binding = episode.binding;
        is_lucky(child, binding, since) && judge_.holds(child, binding))
      return Match{index, binding, episode.at};
  }
  return std::nullopt;
}

void Engine::try_to_fire(Match match, int round) {
  /// Few cycles have more rounds than this, so loop detection starts only after them.
  constexpr int harmless_rounds = 8;
  const Rule& rule = book_.rules[match.rule];
  const Subject subject = match.binding.subject;
  if (match.episode) {
    const std::vector<Episode>& episodes = memories_[subject].episodes;
    if (std::ranges::find(episodes, *match.episode, &Episode::at) == episodes.end()) return;
    episodes_due_.push_back(subject);
  } else {
    match.binding.partner = {};
  }
  // A rule that fired earlier in this round may have changed the facts.
  if (!judge_.holds(rule, match.binding)) {
    // Test it again: a later firing may undo that change, which no signature would reveal.
    if (!rule.above && !rule.schedule) agenda_.emplace_back(match.rule, subject);
    return;
  }

  using Outcome = Latch::Outcome;
  const Outcome outcome = match.episode                                 ? Outcome::fired
                          : is_outranked(rule, subject)                 ? Outcome::outranked
                          : is_lucky(rule, match.binding, judge_.now()) ? Outcome::fired
                                                                        : Outcome::unlucky;
  if (!rule.above && !rule.schedule) memories_.edit(subject).latches.push_back({rule.id, outcome});
  if (outcome != Outcome::fired ||
      (round >= harmless_rounds && !rule.above && is_looping(rule, subject)))
    return;
  fire(rule, match.binding);
}

bool Engine::is_lucky(const Rule& rule, const Binding& binding, Tick tick) const {
  return rule.chance >= 1 ||
         Random(seed_ + rule.id.value, binding.subject.id, tick, "chance").uniform() < rule.chance;
}

bool Engine::is_outranked(const Rule& rule, Subject subject) const {
  for (const Rule::Index index : rule.betters) {
    const Rule& better = book_.rules[index];
    const auto has_fired_for = [&](Subject each) {
      const Memory& memory = memories_[each];
      return std::ranges::any_of(memory.latches,
                                 [&](Latch latch) {
                                   return latch.rule == better.id &&
                                          latch.outcome == Latch::Outcome::fired;
                                 }) ||
             std::ranges::find(memory.episodes, better.id, &Episode::root) != memory.episodes.end();
    };
    const std::vector<Subject> ours = knowledge_.overlapping(subject);
    if (std::ranges::any_of(ours, has_fired_for)) return true;
    // A rival that names one group has the city as its subject, so compare with its antecedent.
    if (!subject || better.about != Subject::Kind::city || !has_fired_for({})) continue;
    const std::vector<Subject> theirs = judge_.those(better.antecedent, better, {});
    if (std::ranges::find_first_of(ours, theirs) != ours.end()) return true;
  }
  return false;
}

bool Engine::is_looping(const Rule& rule, Subject subject) {
  constexpr int most_repeats = 12;
  const int repeats = ++repeats_[{subject, rule.root}];
  if (repeats != most_repeats) return repeats > most_repeats;
  std::vector<std::string> titles;
  for (auto entry = repeats_.lower_bound({subject, 0});
       entry != repeats_.end() && entry->first.first == subject; ++entry) {
    if (entry->second <= most_repeats / 2) continue;
    titles.push_back(book_.rules[entry->first.second].title());
    entry->second = most_repeats;
  }
  outbox_.events.push_back(
      {"loop", subject ? knowledge_.name_of(subject) : "rules",
       rule.name.empty() ? rule.text : rule.name,
       fmt::format("{} {} firing with no time passing, and {} stopped", fmt::join(titles, " and "),
                   titles.size() == 1 ? "keeps" : "keep", titles.size() == 1 ? "was" : "were")});
  return true;
}

void Engine::fire(const Rule& rule, const Binding& binding) {
  const Tick now = judge_.now();
  const Subject subject = binding.subject;
  const Firing firing{{rule.id, now}, subject};
  ++careers_[rule.id].firings;
  careers_[rule.id].last = firing;
  remember(subject, firing);
  if (!rule.is_a_chore()) {
    const bool is_for_one =
        rule.antecedent.kind == Noun::Kind::group || rule.antecedent.kind == Noun::Kind::crowd;
    const std::string who = subject      ? knowledge_.name_of(subject)
                            : is_for_one ? rule.antecedent.name
                            : rule.antecedent.kind == Noun::Kind::person
                                ? fmt::format("person {}", rule.antecedent.key)
                                : "city";
    outbox_.events.push_back({"rule", who, rule.name.empty() ? rule.text : rule.name});
  }

  const RuleId root = book_.rules[rule.root].id;
  abandon_episodes(subject, [&](const Episode& episode) {
    const Rule* start = this->rule(episode.root);
    return start != nullptr && std::ranges::count(start->betters, rule.root) > 0;
  });
  std::vector<Episode>& episodes = memories_.edit(subject).episodes;
  std::erase_if(episodes, [&](const Episode& episode) { return episode.root == root; });
  if (!rule.children.empty()) {
    episodes.push_back({root,
                        rule.id,
                        {subject, binding.partner, now},
                        rule.sends_anybody() ? now + round_trip : now});
    episodes_due_.push_back(subject);
  }

  Job job{rule.id, 0, binding, now + patience_for_a_group};
  if (!work_on(job, rule)) jobs_.push_back(job);
}

}  // namespace throng::rbbs
