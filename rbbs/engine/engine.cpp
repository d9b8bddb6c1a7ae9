#include "rbbs/engine/engine.h"

#include <ranges>

#include "base/text.h"
#include "rbbs/engine/match_cycle.h"

namespace throng::rbbs {
namespace {

constexpr Section facts_section{"facts"};
constexpr Section rules_section{"rules"};
constexpr Section spellings_section{.name = "spellings", .is_hashed = false};
constexpr Section rule_ids_section{.name = "rule ids", .is_hashed = false};
constexpr Section rule_texts_section{.name = "rule texts", .is_hashed = false};
constexpr Section one_shots_section{.name = "one shots", .is_hashed = false};

}  // namespace

Engine::Engine(const proto::RunSpec& run, const PlaceNames& places)
    : places_(places),
      library_(run),
      fact_base_(run.seed()),
      evaluator_(fact_base_, rule_set_, run.start()) {
  set_library(library_, 0);
}

void Engine::apply(const Statement& statement, Tick now) {
  if (is_persistent(statement)) return set_library(library_.with(statement), now);
  Rule one_shot =
      Resolver(fact_base_.vocabulary, rule_set_.glossary, &places_).resolve(statement, nullptr);
  one_shot.id = rule_texts_.add({one_shot.text, one_shot.source});
  state_.is_awake = true;
  if (Binding binding{.since = now}; evaluator_.passes_chance(one_shot, binding, now)) {
    state_.jobs.push_back({one_shot.id, 0, binding, now + group_wait_ticks});
    one_shots_.emplace(one_shot.id, std::move(one_shot));
  }
}

void Engine::apply(const proto::PeopleNews& news) {
  if (std::exchange(state_.people_subscription.answered_version, news.version()) != news.version())
    fact_base_.forget_places(std::exchange(state_.dropped_places, {}));
  fact_base_.apply(news);
}

void Engine::apply(const proto::ObjectNews& news) {
  // The answer to a new subscription has every reading.
  if (std::exchange(state_.object_subscription.answered_version, news.version()) != news.version())
    fact_base_.forget_readings();
  fact_base_.apply(news);
}

void Engine::apply(const proto::GroupReport& report, Tick now) {
  if (state_.is_awake && !report.arrived())
    fact_base_.set(fact_base_.find(report.group()),
                   Predicate::of(Trait::Kind::state, word::stranded),
                   report.wait() != proto::GroupReport::ENDS, {{}, now});
}

void Engine::set_library(RuleLibrary library, Tick now) {
  // Compile with a copy of the vocabulary, so that an error leaves no new words behind.
  Vocabulary vocabulary = fact_base_.vocabulary;
  RuleSet compiled(library, vocabulary, &places_);
  fact_base_.vocabulary = std::move(vocabulary);
  library_ = std::move(library);
  state_.is_awake = state_.is_awake || library_.has_user_rules();
  state_.collect_at = 0;

  const std::map<std::string, RuleId> known = std::exchange(ids_, {});
  std::set<RuleId> outdated;
  std::ranges::copy(known | std::views::values, std::inserter(outdated, outdated.end()));
  for (const Rule& rule : compiled.rules) {
    const auto found = known.find(rule.key);
    const RuleId id = ids_[rule.key] =
        found == known.end() ? rule_texts_.add({rule.text, rule.source}) : found->second;
    if (found == known.end()) state_.rule_states.put(id, {.added = now});
    RuleState& rule_state = state_.rule_states[id];
    const std::string& old_text = rule_texts_[id].text;
    const Rule* before = this->rule(id);
    const bool is_reworded = (old_text != rule.text && fold(old_text) != fold(rule.text)) ||
                             (before != nullptr && !before->parent_index != !rule.parent_index);
    if (!is_reworded) outdated.erase(id);
    if (found == known.end() || is_reworded)
      rule_state.due = rule.schedule && !rule.parent_index
                           ? evaluator_.first_due_tick(*rule.schedule, now)
                           : never;
    rule_state.is_new = rule_state.is_new || is_reworded;
    rule_texts_[id] = {rule.text, rule.source};
  }
  if (!outdated.empty()) {
    state_.subject_states.erase_if([&](Subject, SubjectState& own) {
      std::erase_if(own.latches, [&](Latch latch) { return outdated.contains(latch.rule); });
      return own.is_empty();
    });
  }
  const SortHierarchy sorts_before = fact_base_.sorts;
  install(std::move(compiled));
  for (const auto& [id, one_shot] : std::exchange(one_shots_, {})) {
    resolve_one_shot(id);
  }
  if (fact_base_.sorts == sorts_before) return;
  for (const Rule& rule : rule_set_.rules) {
    state_.rule_states[rule.id].is_new = true;
  }
}

void Engine::install(RuleSet rule_set) {
  rule_set_ = std::move(rule_set);
  fact_base_.sorts = rule_set_.glossary.sorts;
  events_ = rule_set_.events();
  rule_set_.assign_ids(ids_);
  evaluator_.rebuild_tallies();
}

void Engine::resolve_one_shot(RuleId id) {
  const std::string& text = rule_texts_[id].text;
  try {
    const Statement statement = parse_sentence(text).statement;
    THRONG_ASSERT(!is_persistent(statement));
    Rule one_shot =
        Resolver(fact_base_.vocabulary, rule_set_.glossary, &places_).resolve(statement, nullptr);
    one_shot.id = id;
    one_shots_.emplace(id, std::move(one_shot));
  } catch (const InputError& error) {
    outbox_.events.push_back({"refused", "rules", text, error.what()});
  }
}

const Rule* Engine::rule(RuleId id) const {
  return one_shots_.contains(id) ? &one_shots_.at(id) : rule_set_.find(id);
}

void Engine::subscribe(Subscription& subscription, auto request) {
  std::string bytes = request.SerializeAsString();
  if (subscription.requested_version > 0 && bytes == subscription.request) return;
  subscription.request = std::move(bytes);
  request.set_version(++subscription.requested_version);
  outbox_.posts.emplace_back(std::move(request));
}

void Engine::update_subscriptions() {
  if (!state_.is_awake) return;
  proto::Interests interests;
  const std::vector<std::string> places = fact_base_.vocabulary.places().words();
  interests.mutable_places()->Add(places.begin(), places.end());
  interests.mutable_events()->Add(events_.begin(), events_.end());
  subscribe(state_.people_subscription, std::move(interests));

  proto::ObjectInterests watched;
  for (const std::string& both : fact_base_.vocabulary.object_fields().words()) {
    proto::ObjectInterests::Field& field = *watched.add_fields();
    field.set_object(both.substr(0, both.find('\n')));
    field.set_name(both.substr(both.find('\n') + 1));
  }
  if (!watched.fields().empty() || state_.object_subscription.requested_version > 0)
    subscribe(state_.object_subscription, std::move(watched));
}

void Engine::run(Tick now) {
  evaluator_.set_time(now);
  if (!state_.is_awake) return;
  update_subscriptions();
  ActionExecutor executor(fact_base_, evaluator_, places_, state_, outbox_);
  run_jobs(executor);
  MatchCycle(rule_set_, fact_base_, evaluator_, executor, state_).run();
  remove_spent_orders();
  if (turnover() >= state_.collect_at) collect_garbage();
}

// The jobs run in order, until one has to wait.
void Engine::run_jobs(ActionExecutor& executor) {
  for (; !state_.jobs.empty() && state_.is_up_to_date(); state_.jobs.pop_front()) {
    Job& job = state_.jobs.front();
    const Rule* owner = rule(job.rule);
    // A one-shot statement has not been matched, so its partner still has to be bound.
    if (owner != nullptr && one_shots_.contains(job.rule)) evaluator_.holds(*owner, job.binding);
    if (owner != nullptr && !executor.run(job, *owner)) break;
    one_shots_.erase(job.rule);
  }
}

void Engine::save(StateWriter& state) const {
  state.write(facts_section, fact_base_);
  state.write(rules_section, state_);
  state.write(spellings_section, fact_base_.vocabulary.spellings());
  state.write(rule_ids_section, ids_);
  state.write(rule_texts_section, rule_texts_);
  library_.save(state);
  std::vector<RuleId> waiting;
  std::ranges::copy(one_shots_ | std::views::keys, std::back_inserter(waiting));
  state.write(one_shots_section, waiting);
}

void Engine::restore(StateReader& state, Tick now) try {
  evaluator_.set_time(now);
  read_state(state);
  // Compiling the rules reads the vocabulary and the facts, so those are checked first.
  validate_stored_state();
  library_.restore(state);
  install(RuleSet(library_, fact_base_.vocabulary, &places_));
  for (const RuleId id : state.read<std::vector<RuleId>>(one_shots_section)) {
    resolve_one_shot(id);
  }
  validate();
  for (const Job& job : state_.jobs) {
    THRONG_ASSERT(job.deadline <= now + group_wait_ticks);
  }
} catch (const AssertionFailure& failure) {
  throw InputError("the state of the rules is not valid: {}", failure.what());
}

void Engine::read_state(StateReader& state) {
  state.read(facts_section, fact_base_);
  state.read(rules_section, state_);
  fact_base_.vocabulary.restore_spellings(state.read<Vocabulary::Spellings>(spellings_section));
  state.read(rule_ids_section, ids_);
  state.read(rule_texts_section, rule_texts_);
}

void Engine::validate_stored_state() const {
  // Each typed order takes an id, and no run can have had this many.
  constexpr std::uint32_t max_rule_ids = 1U << 31;
  rule_texts_.validate();
  THRONG_ASSERT(rule_texts_.id_count() < max_rule_ids);
  for (const RuleId id : rule_texts_.ids()) {
    THRONG_ASSERT(is_valid_text(rule_texts_[id].text) && is_valid_text(rule_texts_[id].source));
  }
  const auto is_known = [this](RuleId id) { return rule_texts_.contains(id); };
  fact_base_.validate(is_known);
  state_.validate(fact_base_, is_known);
}

void Engine::validate() const {
  validate_stored_state();
  THRONG_ASSERT(ids_.size() == rule_set_.rules.size());
  for (const Rule& each : rule_set_.rules) {
    THRONG_ASSERT(state_.rule_states.contains(each.id) && rule(each.id) == &each);
  }
  state_.subject_states.for_each([&](Subject, const SubjectState& own) {
    for (const Latch& latch : own.latches) {
      THRONG_ASSERT(rule_set_.find(latch.rule) != nullptr);
    }
  });
  std::set<RuleId> waiting;
  std::ranges::transform(state_.jobs, std::inserter(waiting, waiting.end()), &Job::rule);
  THRONG_ASSERT(std::ranges::includes(waiting, one_shots_ | std::views::keys));
}

}  // namespace throng::rbbs
