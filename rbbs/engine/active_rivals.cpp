#include "rbbs/engine/active_rivals.h"

namespace throng::rbbs {

void ActiveRivals::note(const Rule& root, Subject subject) {
  const auto index = indexes_.find(subject);
  if (index == indexes_.end() || !is_handling(root, subject)) return;
  const bool has_episode = state_.subject_states[subject].episode_of(root.id) != nullptr;
  for (const std::uint32_t set : root.rival_sets) {
    index->second.handling.emplace(set, root.root);
    if (has_episode) index->second.with_episode.emplace(set, root.root);
  }
}

ActiveRivals::Index& ActiveRivals::index_of(Subject subject) {
  const auto [index, is_new] = indexes_.try_emplace(subject);
  if (!is_new) return index->second;
  const auto note_id = [&](RuleId id) {
    const Rule* root = rule_set_.find(id);
    if (root != nullptr && !root->rival_sets.empty()) note(*root, subject);
  };
  std::ranges::for_each(state_.subject_states[subject].latches, note_id, &Latch::rule);
  std::ranges::for_each(state_.subject_states[subject].episodes, note_id, &Episode::root);
  return index->second;
}

bool ActiveRivals::is_handling(const Rule& root, Subject subject) const {
  const SubjectState& own = state_.subject_states[subject];
  const Latch* latch = own.latch_of(root.id);
  return (latch != nullptr && latch->outcome == Latch::Outcome::fired) ||
         own.episode_of(root.id) != nullptr;
}

bool ActiveRivals::any_higher(const Rule& root, Subject subject, auto&& accepts) {
  const SubjectState& own = state_.subject_states[subject];
  if (own.latches.empty() && own.episodes.empty()) return false;
  Entries& entries = index_of(subject).handling;
  for (const std::uint32_t set : root.rival_sets) {
    auto entry = entries.lower_bound({set, 0});
    while (entry != entries.end() && *entry < std::pair(set, root.root)) {
      const Rule& rival = rule_set_.rules[entry->second];
      const bool is_current = is_handling(rival, subject);
      if (is_current && accepts(rival)) return true;
      entry = is_current ? std::next(entry) : entries.erase(entry);
    }
  }
  return false;
}

bool ActiveRivals::is_outranked(const Rule& root, Subject subject) {
  if (!root.has_higher_rival) return false;
  const std::vector<Subject> own_subjects = fact_base_.overlapping(subject);
  for (const Subject each : own_subjects) {
    if (any_higher(root, each, [](const Rule&) { return true; })) return true;
  }
  // A rival that names one group has the city as its subject, so compare with its antecedent.
  const auto names_the_subject = [&](const Rule& rival) {
    if (rival.scope != Subject::Kind::city) return false;
    const std::vector<Subject> named = evaluator_.subjects_of(rival.antecedent, rival, {});
    return std::ranges::find_first_of(own_subjects, named) != own_subjects.end();
  };
  return subject && any_higher(root, {}, names_the_subject);
}

std::vector<RuleId> ActiveRivals::take_lower_episodes(const Rule& root, Subject subject) {
  std::vector<RuleId> lower;
  if (root.rival_sets.empty() || state_.subject_states[subject].episodes.empty()) return lower;
  Entries& entries = index_of(subject).with_episode;
  for (const std::uint32_t set : root.rival_sets) {
    auto entry = entries.upper_bound({set, root.root});
    for (; entry != entries.end() && entry->first == set; entry = entries.erase(entry)) {
      lower.push_back(rule_set_.rules[entry->second].id);
    }
  }
  return lower;
}

}  // namespace throng::rbbs
