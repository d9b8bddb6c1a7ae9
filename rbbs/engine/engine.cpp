#include "rbbs/engine/engine.h"

#include <ranges>

#include "base/text.h"
#include "rbbs/engine/timeouts.h"

namespace throng::rbbs {
namespace {

constexpr Section facts_section{"facts"};
constexpr Section spellings_section{.name = "spellings", .is_hashed = false};
constexpr Section rule_ids_section{.name = "rule ids", .is_hashed = false};
constexpr Section rule_texts_section{.name = "rule texts", .is_hashed = false};
constexpr Section one_shots_section{.name = "one shots", .is_hashed = false};

constexpr Section rules_section{"rules"};

}  // namespace

Engine::Engine(const proto::RunSpec& run, const PlaceNames& places)
    : places_(places),
      seed_(run.seed()),
      library_(run),
      fact_base_(run.seed()),
      evaluator_(fact_base_, rule_set_, run.start()),
      executor_(fact_base_, evaluator_, places, outbox_, run.seed()) {
  set_library(library_, 0);
}

void Engine::load(const proto::RuleFile& file, Tick now) {
  RuleLibrary changed = library_;
  changed.load(file);
  set_library(std::move(changed), now);
}

void Engine::apply(const Statement& statement, Tick now) {
  if (is_persistent(statement)) {
    RuleLibrary changed = library_;
    changed.apply(statement);
    return set_library(std::move(changed), now);
  }
  Rule one_shot =
      Resolver(fact_base_.vocabulary, rule_set_.glossary, &places_).resolve(statement, nullptr);
  one_shot.id = register_rule(one_shot, now);
  is_awake_ = true;
  if (Binding binding{.since = now}; passes_chance(one_shot, binding, now)) {
    jobs_.push_back({one_shot.id, 0, binding, now + group_wait_ticks});
    one_shots_.emplace(one_shot.id, std::move(one_shot));
  }
}

void Engine::apply(const proto::PeopleNews& news) {
  people_subscription_.answered_version = news.version();
  fact_base_.apply(news);
}

void Engine::apply(const proto::ObjectNews& news) {
  object_subscription_.answered_version = news.version();
  fact_base_.apply(news);
}

void Engine::apply(const proto::GroupReport& report, Tick now) {
  if (is_awake_ && !report.arrived())
    fact_base_.set(fact_base_.find(report.group()),
                   Predicate::of(Trait::Kind::state, word::stranded), true, {{}, now});
}

void Engine::set_library(RuleLibrary library, Tick now) {
  // Compile with a scratch vocabulary first, so that an error leaves no new words behind.
  Vocabulary scratch;
  const RuleSet trial(library, scratch, &places_);
  library_ = std::move(library);
  is_awake_ = is_awake_ || library_.has_user_rules();

  const std::map<std::string, RuleId> known = std::exchange(ids_, {});
  std::set<RuleId> outdated;
  std::ranges::copy(known | std::views::values, std::inserter(outdated, outdated.end()));
  for (const Rule& rule : trial.rules) {
    const auto found = known.find(rule.key);
    const RuleId id = ids_[rule.key] =
        found == known.end() ? register_rule(rule, now) : found->second;
    RuleState& rule_state = rule_states_[id];
    const Rule* before = this->rule(id);
    const bool is_reworded = fold(rule_texts_[id].text) != fold(rule.text) ||
                             (before != nullptr && !before->parent_index != !rule.parent_index);
    if (!is_reworded) outdated.erase(id);
    if (found == known.end() || is_reworded)
      rule_state.due = rule.schedule && !rule.parent_index
                           ? evaluator_.first_due_tick(*rule.schedule, now)
                           : never;
    rule_state.is_new = rule_state.is_new || is_reworded;
    rule_texts_[id] = {rule.text, rule.source};
  }
  drop_latches(outdated);
  const SortHierarchy sorts_before = fact_base_.sorts;
  rebuild_rule_set();
  for (const auto& [id, one_shot] : std::exchange(one_shots_, {})) {
    resolve_one_shot(id);
  }
  if (fact_base_.sorts == sorts_before) return;
  for (const Rule& rule : rule_set_.rules) {
    rule_states_[rule.id].is_new = true;
  }
}

void Engine::rebuild_rule_set() {
  rule_set_ = RuleSet(library_, fact_base_.vocabulary, &places_);
  fact_base_.sorts = rule_set_.glossary.sorts;
  events_ = rule_set_.events();
  index_of_.clear();
  for (Rule::Index index = 0; index < rule_set_.rules.size(); ++index) {
    rule_set_.rules[index].id = ids_.at(rule_set_.rules[index].key);
    index_of_[rule_set_.rules[index].id] = index;
  }
  evaluator_.rebuild_tallies();
}

void Engine::drop_latches(const std::set<RuleId>& rules) {
  using enum Subject::Kind;
  if (rules.empty()) return;
  for (const Subject::Kind kind : {city, person, group}) {
    fact_base_.for_each(kind, [&](Subject subject) {
      if (subject_states_[subject].latches.empty()) return;
      std::erase_if(subject_states_.edit(subject).latches,
                    [&](Latch latch) { return rules.contains(latch.rule); });
    });
  }
}

void Engine::resolve_one_shot(RuleId id) {
  const std::string& text = rule_texts_[id].text;
  try {
    Rule one_shot = Resolver(fact_base_.vocabulary, rule_set_.glossary, &places_)
                        .resolve(parse_sentence(text).statement, nullptr);
    one_shot.id = id;
    one_shots_.emplace(id, std::move(one_shot));
  } catch (const InputError& error) {
    outbox_.events.push_back({"refused", "rules", text, error.what()});
  }
}

RuleId Engine::register_rule(const Rule& rule, Tick now) {
  rule_texts_.add({rule.text, rule.source});
  return rule_states_.add({.added = now});
}

const Rule* Engine::rule(RuleId id) const {
  if (const auto found = index_of_.find(id); found != index_of_.end())
    return &rule_set_.rules[found->second];
  return one_shots_.contains(id) ? &one_shots_.at(id) : nullptr;
}

void Engine::subscribe(Subscription& subscription, auto request) {
  std::string bytes = request.SerializeAsString();
  if (subscription.requested_version > 0 && bytes == subscription.request) return;
  subscription.request = std::move(bytes);
  request.set_version(++subscription.requested_version);
  outbox_.posts.emplace_back(std::move(request));
}

void Engine::update_subscriptions() {
  if (!is_awake_) return;
  proto::Interests interests;
  for (const std::string& place : fact_base_.vocabulary.places().words()) {
    interests.add_places(place);
  }
  interests.mutable_events()->Add(events_.begin(), events_.end());
  subscribe(people_subscription_, std::move(interests));

  proto::ObjectInterests watched;
  for (const std::string& both : fact_base_.vocabulary.object_fields().words()) {
    proto::ObjectInterests::Field& field = *watched.add_fields();
    field.set_object(both.substr(0, both.find('\n')));
    field.set_name(both.substr(both.find('\n') + 1));
  }
  if (!watched.fields().empty()) subscribe(object_subscription_, std::move(watched));
}

void Engine::run_jobs() {
  for (; !jobs_.empty() && is_up_to_date(); jobs_.pop_front()) {
    Job& job = jobs_.front();
    const Rule* owner = rule(job.rule);
    // A one-shot statement has not been matched, so its partner still has to be bound.
    if (owner != nullptr && one_shots_.contains(job.rule)) evaluator_.holds(*owner, job.binding);
    if (owner != nullptr && !run_job(job, *owner)) return;
    one_shots_.erase(job.rule);
  }
}

bool Engine::run_job(Job& job, const Rule& rule) {
  for (; job.next_action < rule.actions.size(); ++job.next_action) {
    const RuleAction& action = rule.actions[job.next_action];
    if (evaluator_.now() < job.deadline && executor_.waits_for_group(action)) return false;
    for (const Subject subject : executor_.perform(action, rule, job.binding)) {
      record_firing(subject, {{rule.id, evaluator_.now()}, job.binding.subject});
    }
  }
  return true;
}

void Engine::record_firing(Subject subject, const Firing& firing) {
  constexpr std::size_t max_history = 12;
  std::vector<Firing>& history = subject_states_.edit(subject).history;
  if (!history.empty() && history.back().origin.rule == firing.origin.rule &&
      history.back().origin.tick == firing.origin.tick)
    return;
  if (history.size() == max_history) history.erase(history.begin());
  history.push_back(firing);
}

void Engine::save(StateWriter& state) const {
  state.write(facts_section, fact_base_);
  state.write(rules_section, *this);
  state.write(spellings_section, Vocabulary::spellings(fact_base_.vocabulary));
  state.write(rule_ids_section, ids_);
  state.write(rule_texts_section, rule_texts_);
  library_.save(state);
  std::vector<RuleId> waiting;
  std::ranges::copy(one_shots_ | std::views::keys, std::back_inserter(waiting));
  state.write(one_shots_section, waiting);
}

void Engine::restore(StateReader& state) {
  state.read(facts_section, fact_base_);
  state.read(rules_section, *this);
  auto spellings = Vocabulary::spellings(fact_base_.vocabulary);
  state.read(spellings_section, spellings);
  state.read(rule_ids_section, ids_);
  state.read(rule_texts_section, rule_texts_);
  library_.restore(state);
  rebuild_rule_set();
  for (const RuleId id : state.read<std::vector<RuleId>>(one_shots_section)) {
    resolve_one_shot(id);
  }
}

}  // namespace throng::rbbs
